"""The widget for a panel, or a line of text."""

from collections.abc import Sequence

from rich.console import Group
from textual.geometry import Size
from textual.widget import Widget

from tui.style.text import THEME, Panel, Row
from tui.style.theme import Theme


class PanelView(Widget):
    """It asks its panel for rows that fit, and draws them only if they have changed."""

    ALLOW_SELECT = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._panel: Panel = lambda width, height: []
        self._theme = Theme()
        self._rows: Sequence[Row] = []
        self._fitted_to = Size()

    def show(self, panel: Panel, theme: Theme) -> None:
        self._panel, self._theme, before = panel, theme, self._rows
        self._fit()
        if self._rows != before:
            self.refresh()

    def render(self) -> Group:
        if self._fitted_to != self.size:
            self._fit()
        return Group(*self._rows)

    def _fit(self) -> None:
        THEME.set(self._theme)
        self._rows = self._panel(*self.size) if self.size else []
        self._fitted_to = self.size
