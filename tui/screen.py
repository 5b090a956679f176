"""The one Textual screen: it lays the widgets out, and hands them what the mode has to show."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical, VerticalScroll
from textual.geometry import Region
from textual.screen import Screen
from textual.widgets import OptionList, Static

from tui.controller import Controller
from tui.dialogs import Form, Page, Picker, Question
from tui.keys import Action
from tui.mode import Reading
from tui.style.text import THEME, line, wrapped
from tui.style.theme import Theme
from tui.terminal.wire import Box
from tui.widgets.dialogs.base import Answered, DialogView, plain
from tui.widgets.dialogs.form import FormView
from tui.widgets.dialogs.page import PageView, QuestionView
from tui.widgets.dialogs.picker import PickerView
from tui.widgets.footer import KeysFooter
from tui.widgets.maze.view import MazeView
from tui.widgets.panel import PanelView
from tui.widgets.panels.top_line import speed_of, titled, top_line

NARROWEST, LOWEST = 60, 18
_TOO_SMALL = f"Too small: qmaze needs {NARROWEST}×{LOWEST}, and is best from 80×24. q quits."
_VIEWS: dict[type, type[DialogView[Any]]] = {
    Page: PageView,
    Question: QuestionView,
    Picker: PickerView,
    Form: FormView,
}


class MainScreen(Screen[None], inherit_bindings=False):
    ALLOW_SELECT = False
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-cramped"), (80, "-narrow"), (120, "-wide"), (170, "-vast")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-tiny"), (23, "-low"), (34, "-tall")]  # noqa: RUF012

    def __init__(self, controller: Controller, act: Callable[[Action], None]) -> None:
        super().__init__()
        self.controller, self._act = controller, act
        self.top, self.panel, self.verdict = map(PanelView, ("top", "panel", "verdict"))
        self.foot = PanelView("foot")
        self.mazes = MazeView(), MazeView()
        self.prose = Static()
        self.page = VerticalScroll(self.prose, id="page", can_focus=False)
        self.question = Static(id="asked")
        self.answers = OptionList(id="answers", compact=True)
        self.answers.can_focus = False
        self.middle = Container(id="middle", classes="single")
        self.too_small = Static(_TOO_SMALL, id="too-small")
        self.footer = KeysFooter()
        self.dialog: DialogView[Any] | None = None
        self._dialogs: dict[type, DialogView[Any]] = {}
        self._covered = Region(), -math.inf
        self._reading: Reading | None = None

    def compose(self) -> ComposeResult:
        yield self.top
        with self.middle:
            yield Horizontal(*self.mazes, id="mazes")
            yield self.panel
            yield Vertical(self.page, self.question, self.answers, id="reading")
        yield from (self.foot, self.verdict, self.footer, self.too_small)

    def show(self, theme: Theme, eager: bool) -> None:
        THEME.set(theme)
        controller = self.controller
        mode = controller.mode
        width, height = self.app.size
        self.too_small.display = width < NARROWEST or height < LOWEST
        view = mode.view(eager)
        if not self.middle.has_class(view.layout):
            self.middle.set_classes(view.layout)
        behind = _dimmed(theme) if controller.dialog else theme
        for maze, picture in zip(self.mazes, [*view.pictures, None, None], strict=False):
            maze.show(picture, behind)
        self.panel.show(view.panel, behind)
        self.set_class(view.foot is not None, "-footed")
        self.foot.show(view.foot or (lambda width, height: []), behind)
        self._show_reading(view.reading)
        playback = controller.playback
        speed = speed_of(playback, controller.pace(playback.speed), mode.training)
        top = partial(top_line, mode.title, mode.tracked, speed, mode.training)
        self.top.show(
            lambda width, _: [top(width) if mode.shows_a_run else titled(mode.title)], theme
        )
        text, ink = controller.message or (view.verdict, view.ink)
        self.verdict.show(partial(_told, text, ink), behind)
        THEME.set(theme)
        self.footer.show(mode.footer_keys(), width)

    def _show_reading(self, reading: Reading | None) -> None:
        before, self._reading = self._reading, reading
        if reading is None:
            return
        if before is None or reading.text != before.text:
            self.prose.update(Group(*reading.text))
        if before is None or (reading.question, reading.answers) != (
            before.question,
            before.answers,
        ):
            self.page.scroll_home(animate=False, immediate=True)
            self.question.display = self.answers.display = bool(reading.answers)
            self.question.update(plain(reading.question))
            self.answers.set_options(
                plain(f" {number}  {text}").stylize("$accent bold", 1, 2)
                for number, text in enumerate(reading.answers, 1)
            )
        self.answers.highlighted = reading.chosen if reading.answers else None

    async def show_dialog(self) -> None:
        dialog = self.controller.dialog
        if dialog and type(dialog) not in self._dialogs:
            self._dialogs[type(dialog)] = _VIEWS[type(dialog)]()
            await self.mount(self._dialogs[type(dialog)], before=self.too_small)
        before, self.dialog = self.dialog, self._dialogs.get(type(dialog))
        if before and before is not self.dialog:
            self.set_focus(None)
            before.hide()
        self.footer.visible = dialog is None  # a dialog gives its own keys
        if self.dialog:
            await self.dialog.show(dialog)

    def bulk(self) -> tuple[list[Box], list[int]]:
        """The mazes, and the charts while they move; but not a dialog, or where one just was."""
        mazes = [maze for maze in self.mazes if maze.display]
        boxes = [maze.region for maze in mazes]
        if self.controller.playback.moving or self.dialog:
            boxes.append(self.panel.region.shrink((2, 0, 0, 0)))
        if self.dialog:
            self._covered = self.dialog.region, time.monotonic()
        cover, when = self._covered
        if time.monotonic() - when < 0.5:
            boxes = [
                box.intersection(side) for box in boxes for side in _around(cover, self.region)
            ]
        rows = [maze.region.y + row for maze in mazes for row in maze.focus_rows]
        return [(box.x, box.y, box.width, box.height) for box in boxes], rows

    def on_answered(self, event: Answered) -> None:
        if event.closes:
            self.controller.dialog = None
        self._act(event.action or (lambda: None))

    def on_maze_view_cell_picked(self, event: MazeView.CellPicked) -> None:
        self._act(partial(self.controller.mode.clicked, event.state, event.dragged))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._act(partial(self.controller.mode.press, str(event.option_index + 1)))


@cache
def _dimmed(theme: Theme) -> Theme:
    return replace(theme, dimmed=True)


def _told(text: str, ink: int, width: int, height: int) -> list[Text]:
    """Line by line if that fits, and otherwise run on."""
    rows = wrapped(text, width, ink)
    rows = rows if len(rows) <= height else wrapped(text.replace("\n", " "), width, ink)
    return [*rows[: height - 1], line(Text(" ").join(rows[height - 1 :]))]


def _around(hole: Region, whole: Region) -> list[Region]:
    above, rest = whole.split_horizontal(hole.y)
    beside, below = rest.split_horizontal(hole.height)
    return [above, below, beside.split_vertical(hole.x)[0], beside.split_vertical(hole.right)[1]]
