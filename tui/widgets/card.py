"""The widget for a panel, or a line of text."""

from collections.abc import Sequence

from rich.console import Group
from textual.geometry import Size
from textual.widget import Widget

from tui.style.text import LOOK, Card, Row
from tui.style.theme import Look


class CardView(Widget):
    """It asks its card for rows that fit, and draws them only if they have changed."""

    ALLOW_SELECT = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._card: Card = lambda width, height: []
        self._look = Look()
        self._rows: Sequence[Row] = []
        self._fitted_to = Size()

    def show(self, card: Card, look: Look) -> None:
        self._card, self._look, before = card, look, self._rows
        self._fit()
        if self._rows != before:
            self.refresh()

    def render(self) -> Group:
        if self._fitted_to != self.size:
            self._fit()
        return Group(*self._rows)

    def _fit(self) -> None:
        LOOK.set(self._look)
        self._rows, self._fitted_to = self._card(*self.size) if self.size else [], self.size
