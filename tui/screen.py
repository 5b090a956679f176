"""The one Textual screen: it lays the widgets out, and hands them what the mode has to show."""

from collections.abc import Callable, Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from tui.controller import Controller
from tui.keys import Action
from tui.mode import View
from tui.style.lines import Line, fixed, wrapped
from tui.style.theme import Ink, Look
from tui.terminal.wire import Box
from tui.widgets.lines import Lines
from tui.widgets.maze.view import MazeView
from tui.widgets.panels import bars

NARROWEST, LOWEST = 60, 18
_LAYOUTS = ("page", "single", "pair")  # by the number of mazes


class MainScreen(Screen[None], inherit_bindings=False):
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide"), (170, "-vast")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (32, "-tall")]  # noqa: RUF012

    def __init__(self, controller: Controller, act: Callable[[Action], None]) -> None:
        super().__init__()
        self.controller, self._act = controller, act
        self.top, self.keys = Lines("top", Ink.BAR), Lines("keys", Ink.BAR)
        self.mazes = MazeView("first"), MazeView("second")
        self.panels = Lines("panel"), Lines("other-panel")
        self.verdict, self.overlay = Lines("verdict"), Lines("overlay", margin=0)
        self.middle = Container(*self.mazes, *self.panels, id="middle", classes="single")
        self._view: View | None = None
        self._overlay_size = 0, 0

    def compose(self) -> ComposeResult:
        yield from (self.top, self.middle, self.verdict, self.keys, self.overlay)

    def show(self, look: Look, eager: bool) -> None:
        controller, mode = self.controller, self.controller.mode
        self._view = view = mode.view(eager)
        self.middle.set_classes(_LAYOUTS[len(view.pictures)])
        for maze, picture in zip(self.mazes, view.pictures, strict=False):
            maze.show(picture, look)
        # A hidden panel is emptied, or its card would keep old runs alive.
        for panel, card in zip(self.panels, [*view.panels, fixed([])], strict=False):
            panel.show(card, look)
        keys = mode.footer_keys()
        self.keys.show(lambda width, _: [bars.footer(keys, width)], look)
        title, tracked, training = mode.title, mode.tracked, mode.training
        self.top.show(
            lambda width, _: [bars.top_line(title, tracked, controller.playback, training, width)],
            look,
        )
        told = (self._view.verdict, self._view.ink) if self._view else ("", Ink.TEXT)
        text, ink = controller.message or told
        self.verdict.show(lambda width, _: wrapped(text, width, ink), look)
        self._show_overlay(look)

    def _show_overlay(self, look: Look) -> None:
        (width, height), dialog = self.app.size, self.controller.dialog
        rows: Sequence[Line] = []
        if width < NARROWEST or height < LOWEST:
            notice = (
                f"Too small: qmaze needs {NARROWEST}×{LOWEST}, and is best from 80×24. q quits."
            )
            rows = [*wrapped(notice, width, Ink.WARN), *[()] * height][:height]
        elif dialog:
            width = width if width < dialog.width + 10 else dialog.width
            rows = dialog.card(width, height - 2)
        if (size := (width, len(rows))) != self._overlay_size:
            self._overlay_size = self.overlay.styles.width, self.overlay.styles.height = size
            self.overlay.display = bool(rows)
        self.overlay.show(fixed(rows), look)

    def bulk(self) -> tuple[list[Box], list[int]]:
        if self._view is None or self.overlay.display:
            return [], []
        mazes = self.mazes[: len(self._view.pictures)]
        boxes = [maze.region.shrink((1, 1, 1, 1)) for maze in mazes]
        rows = [maze.region.y + row for maze in mazes for row in maze.focus_rows]
        return [(box.x, box.y, box.width, box.height) for box in boxes], rows

    def on_maze_view_cell_picked(self, event: MazeView.CellPicked) -> None:
        controller, states = self.controller, self.controller.mode.tracked.run.mdp.states
        if not controller.dialog and event.state < states:
            self._act(partial(controller.mode.clicked, event.state, event.dragged))

    def on_lines_pressed(self, event: Lines.Pressed) -> None:
        if (event.source is self.overlay) == bool(self.controller.dialog):
            self._act(partial(self.controller.press, event.key))

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        if self.controller.dialog:
            self._act(partial(self.controller.press, "down"))

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        if self.controller.dialog:
            self._act(partial(self.controller.press, "up"))
