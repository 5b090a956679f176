"""The widget for all text."""

from textual import events
from textual.message import Message

from tui.style.lines import ASCII, Card, Line, Span, fixed
from tui.style.theme import Ink, Look
from tui.widgets.rows import Rows, laid_out, strip_of


class Lines(Rows):
    class Pressed(Message):
        """Something that stands for a key was clicked."""

        def __init__(self, source: "Lines", key: str) -> None:
            super().__init__()
            self.source, self.key = source, key

    def __init__(self, id: str, paper: int = Ink.PAPER, margin: int = 1) -> None:
        super().__init__(id)
        self._paper, self._margin = paper, margin
        self._card: Card = fixed([])
        self._lines: list[Line] = []

    def show(self, card: Card, look: Look) -> None:
        self._card, self.look = card, look
        self.repaint()

    def repaint(self) -> None:
        width, height = self.size
        if not (width and height):
            self._strips = []  # it is hidden, and must not come back with what it showed before
        else:
            margin = Span(" " * self._margin)
            ASCII.set(self.look.ascii)
            lines = self._card(max(1, width - 2 * self._margin), height)[:height]
            self._lines = [(margin, *each, margin) for each in lines]
            padded = self._lines + [()] * (height - len(lines))
            self.set_rows([strip_of(each, width, self.look, self._paper) for each in padded])

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for line in self._lines[event.y : event.y + 1]:
            for span in laid_out(line, self.size.width, self.look):
                if 0 <= x < len(span.text) and span.click:
                    self.post_message(self.Pressed(self, span.click))
                x -= len(span.text)
