"""Textual's footer, showing as many of a mode's keys as fit."""

from collections.abc import Sequence
from itertools import zip_longest

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Footer
from textual.widgets._footer import FooterKey

from tui.keys import Key
from tui.style.text import spelt

_GAP, _MOST = 2, 18


class KeysFooter(Footer):
    """Its keys are mounted once, and relabelled.

    As it comes, it mounts them afresh at each change of keys or of focus, and leaks them.
    """

    def __init__(self) -> None:
        super().__init__(compact=True)
        self._slots = [FooterKey("", "", "", "") for _ in range(_MOST)]

    def compose(self) -> ComposeResult:
        return iter(self._slots)

    def bindings_changed(self, screen: Screen[object]) -> None:
        pass

    def show(self, keys: Sequence[tuple[Key, str]], width: int) -> None:
        """The last two, which are the ways out, always show."""
        shown = [(key.names[0], spelt(key.brief), spelt(label)) for key, label in keys]
        while len(shown) > 2 and (
            len(shown) > _MOST or sum(_width(*each[1:]) for each in shown) > width
        ):
            del shown[-3]
        for slot, new in zip_longest(self._slots, shown):
            slot.display = new is not None
            if new and new != (slot.key, slot.key_display, slot.description):
                resized = _width(*new[1:]) != _width(slot.key_display, slot.description)
                slot.key, slot.key_display, slot.description = new
                slot.refresh(layout=resized)


def _width(key: str, label: str) -> int:
    return len(f"{key} {label}") + _GAP
