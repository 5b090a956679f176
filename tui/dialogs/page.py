"""Dialogs that are only read, or answered with one key."""

from collections.abc import Callable, Sequence

from tui.dialogs.base import Dialog, moved
from tui.keys import Action
from tui.style.lines import Card, Line, Span, line, wrapped
from tui.style.theme import Ink


class Page(Dialog):
    def __init__(self, title: str, content: Card) -> None:
        super().__init__(title, "esc closes")
        self._content, self._room = content, 0

    def body(self, width: int, height: int) -> Sequence[Line]:
        rows = self._content(width, height)
        self._room = max(0, len(rows) - height)
        self._top = min(self._top, self._room)
        self.hint = "↑↓ more   esc closes" if self._room else "esc closes"
        return rows[self._top : self._top + height]

    def press(self, key: str) -> None:
        self._top = moved(self._top, "pagedown" if key == "space" else key, self._room + 1)
        self.done = key in ("enter", "?", "f1")


class Question(Dialog):
    def __init__(self, title: str, text: str, yes: Callable[[], object]) -> None:
        super().__init__(title, "y yes   n no")
        self._text, self._yes = text, yes

    def body(self, width: int, height: int) -> Sequence[Line]:
        answers = [
            Span(f" {word} ", Ink.PAPER, True, Ink.ACCENT, word[0]) for word in ("yes", "no")
        ]
        return [*wrapped(self._text, width)[: height - 2], (), line(answers[0], "  ", answers[1])]

    def press(self, key: str) -> Action | None:
        self.done = key.lower() in ("y", "n", "enter")
        return self._yes if key.lower() == "y" else None
