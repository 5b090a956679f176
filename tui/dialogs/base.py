"""What every dialog has: a frame, scrolling, and the keys for moving and typing."""

from collections.abc import Sequence

from tui.keys import Action
from tui.style.lines import GAP, RULE, Line, Span, line, spelt, strong
from tui.style.theme import Ink


class Dialog:
    """Its owner closes it on `esc`, and whenever it sets `done`."""

    width = 80
    types_text = False  # if not, `q` quits here as it does anywhere

    def __init__(self, title: str, hint: str) -> None:
        self.title, self.hint = title, hint
        self.done = False
        self._top = 0

    def body(self, width: int, height: int) -> Sequence[Line]:
        raise NotImplementedError

    def press(self, key: str) -> Action | None:
        raise NotImplementedError

    def card(self, width: int, height: int) -> list[Line]:
        def edge(left: str, words: Span, right: str) -> Line:
            return line(
                Span(left, Ink.ACCENT),
                words,
                RULE._replace(ink=Ink.ACCENT),
                Span(right, Ink.ACCENT),
            )

        body = self.body(width - 4, height - 2)[: height - 2]
        side = Span("│", Ink.ACCENT)
        return [
            edge("╭─", strong(f" {self.title} "), "╮"),
            *(line(side, " ", *_filled(each, width - 4), " ", side) for each in body),
            edge("╰─", Span(f" {self.hint} ", Ink.MUTED, click="escape"), "╯"),
        ]

    def _window(self, rows: Sequence[Line], height: int, focus: int) -> Sequence[Line]:
        """The rows that fit, scrolled just enough to show the one in focus."""
        self._top = max(0, min(max(self._top, focus - height + 1), focus, len(rows) - height))
        return rows[self._top : self._top + max(0, height)]


def _filled(row: Line, width: int) -> Line:
    """Cut or stretched to the width, so that the right-hand border stays in place."""
    spans, room = [], width
    for span in row:
        text = span.text if span.text[:1] == "\t" else spelt(span.text)[: max(0, room)]
        room -= len(text) if span.text[:1] != "\t" else 1
        spans.append(span._replace(text=text))
    stretches = any(span.text[:1] == "\t" for span in spans)
    return tuple(spans) if stretches or room <= 0 else (*spans, GAP)


def moved(index: int, key: str, count: int) -> int:
    steps = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "pageup": -10, "pagedown": 10}
    if key in ("home", "end"):
        return 0 if key == "home" else max(0, count - 1)
    return max(0, min(count - 1, index + steps.get(key, 0)))


def typed(text: str, key: str) -> str:
    if key in ("backspace", "ctrl+u"):
        return text[:-1] if key == "backspace" else ""
    return text + (" " if key == "space" else key if len(key) == 1 else "")
