"""A list to pick from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tui.dialogs.base import Dialog, moved, typed
from tui.keys import Action
from tui.style.lines import GAP, RULE, Line, Span, line, muted, spelt, strong, wrapped
from tui.style.theme import Ink


@dataclass(frozen=True)
class Choice:
    name: str
    about: str
    pick: Callable[[], object]
    tag: str = ""


class Picker(Dialog):
    """Typing narrows the list."""

    types_text = True

    def __init__(self, title: str, choices: Sequence[Choice], index: int = 0) -> None:
        super().__init__(title, "type to search   ↑↓ move   enter picks   esc closes")
        self._choices, self._index, self._search = choices, index, ""

    @property
    def _matches(self) -> list[Choice]:
        words = self._search.lower().split()

        def rank(choice: Choice) -> int:
            name = choice.name.lower()
            places = name, f"{name} {choice.about.lower()}"
            hits = (all(word in text for word in words) for text in places)
            return (
                sum(hits) + (name.startswith(self._search.lower())) + (name == self._search.lower())
            )

        return sorted(filter(rank, self._choices), key=lambda each: -rank(each))

    def body(self, width: int, height: int) -> Sequence[Line]:
        matches, column = self._matches, max(len(spelt(each.name)) for each in self._choices)
        rows = []
        for index, each in enumerate(matches):
            room = width - column - 6 - len(each.tag)
            about = spelt(each.about)
            about = about if len(about) <= room else about[: room - 3].rstrip() + "..."
            name = Span(f" {spelt(each.name):<{column}} ", click=f"pick {index}")
            if index == self._index:
                name = name._replace(ink=Ink.PAPER, bold=True, paper=Ink.ACCENT)
            rows.append(
                line(
                    name,
                    Span(f" {about}", Ink.MUTED, click=name.click),
                    GAP,
                    strong(each.tag, Ink.ACCENT),
                )
            )
        size = min(len(self._choices), height - 4)
        listed = [*self._window(rows or [line(muted(" Nothing matches."))], size, self._index)]
        told = wrapped(matches[self._index].about if matches else "", width)
        search = line(
            strong("› ", Ink.ACCENT),
            self._search[-width + 4 :],
            Span(" ", Ink.PAPER, paper=Ink.MUTED),
        )
        return [search, *listed, *[()] * (size - len(listed)), line(RULE), *[*told, ()][:2]]

    def press(self, key: str) -> Action | None:
        matches = self._matches
        if key.startswith("pick "):
            self._index, key = int(key[5:]), "enter"
        if key == "enter" and self._index < len(matches):
            self.done = True
            return matches[self._index].pick
        if (search := typed(self._search, key)) != self._search:
            self._search, self._index = search, 0
        else:
            self._index = moved(self._index, key, len(matches))
        return None
