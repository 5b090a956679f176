"""The widget that shows a maze, with a title above and the legend below."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from engine.support.arrays import Ints
from tui.reports.scenes import VIEWS
from tui.style.text import THEME, style
from tui.style.theme import LIT, PALETTE, Ink, Theme
from tui.widgets.maze import captions, q_values, terrain
from tui.widgets.maze.canvas import BOLD, REVERSE, SPACE, Canvas, pack, unpack
from tui.widgets.maze.diagram import Diagram
from tui.widgets.maze.layout import Axis, Fit, fit
from tui.widgets.maze.painter import paint, paint_in_halves
from tui.widgets.maze.picture import Picture


class MazeView(Widget):
    ALLOW_SELECT = False

    class CellPicked(Message):
        def __init__(self, state: int, dragged: bool) -> None:
            super().__init__()
            self.state, self.dragged = state, dragged

    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.focus_rows: list[int] = []  # where the agent or the cursor is, or just was
        self.panned = False  # by the wheel, and so not following anything
        self._theme = Theme()
        self._scroll = [0, 0]
        self._hidden = [False, False]
        self._states: Ints = np.empty((0, 0), np.int64)
        self._rows: dict[bytes, Strip] = {}
        self._strips: list[Strip] = []
        self._picked = -1

    def show(self, picture: Picture | None, theme: Theme) -> None:
        self.display = picture is not None
        if theme != self._theme:
            self._rows = {}
        if (picture, theme) != (self.picture, self._theme):
            self.picture, self._theme = picture, theme
            self._repaint()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Skips Textual's styling and filters: every colour here is already chosen."""
        width, height = self.size
        if len(self._strips) != height or (height and self._strips[0].cell_length != width):
            self._repaint()
        rows = self._strips[crop.y : crop.bottom]
        if crop.width != width:
            rows = [row.crop_extend(crop.x, crop.right, None) for row in rows]
        return rows + [Strip.blank(crop.width)] * (crop.height - len(rows))

    def _repaint(self) -> None:
        (width, height), before = self.size, self._strips
        if self.picture is None or width < 6 or height < 5:
            self._states = self._states[:0]
            self._strips = [Strip.blank(width, style(self._theme, Ink.TEXT, Ink.PAPER))] * height
        elif self.picture.task.maze is None:
            self._strips = self._diagram(self.picture, width, height)
        else:
            self._strips = self._painted(self.picture, width, height)
        changed = (y for y, row in enumerate(self._strips) if before[y : y + 1] != [row])
        if regions := [Region(0, y, width, 1) for y in changed]:
            self.refresh(*regions)

    def _painted(self, picture: Picture, width: int, height: int) -> list[Strip]:
        maze, theme, pushes = picture.maze, self._theme, bool(picture.maze.push)
        cells = _cells_for(picture, theme, width - 2, height - 2 - pushes)
        # The captions can be set into the outer wall, unless that has scrolled out of view.
        inset = int(cells.halves or maze.rows * cells.heights[0] > height - 2 - pushes)
        (row, col), unit = maze.cell(picture.follow), 1 + cells.halves
        focus = (None, None) if self.panned else (row, col)
        room = (height - pushes - 2 * inset) * unit
        down = Axis.of(maze.rows, cells.heights, room, focus[0], self._scroll[0], unit)
        across = Axis.of(maze.cols, cells.widths, width, focus[1], self._scroll[1])
        self._scroll = [down.scroll, across.scroll]
        self._hidden = [any(down.hidden), any(across.hidden)]

        canvas = Canvas(picture, cells, down, across, theme)
        codes = paint_in_halves(canvas) if cells.halves else paint(canvas)
        top, bottom = np.flatnonzero(down.near)[[0, -1]] // unit + inset
        margin = (inset, inset), (0, 0)
        codes = np.pad(codes, margin, constant_values=pack(np.array(SPACE), 0))
        states = np.where(canvas.inside, canvas.state, -1)[::unit]
        self._states = np.pad(states, margin, constant_values=-1)
        followed = np.flatnonzero(down.index == row) // unit + inset
        self.focus_rows = [*followed.tolist(), *self.focus_rows[:3]]
        if pushes:
            codes = np.insert(codes, bottom + 1, terrain.pushes(canvas), axis=0)
            bottom = bottom + 1

        more = "".join(np.array(list("↑↓←→"))[[*down.hidden, *across.hidden]])
        note = f"more {more}" if more else "z zooms in" if cells.halves else ""
        legend = picture.scene.legend
        legend = replace(legend, keys=()) if legend and cells.halves else legend
        if top == 0 and picture.title == VIEWS["value"]:
            picture = replace(picture, title="")  # the usual view is not worth writing on a wall
        THEME.set(theme)
        along = int(across.near.sum()) if bottom == height - 1 else width
        title = captions.title(picture, note, width - 2)
        key = captions.legend(legend, along - 2)
        left, strips = int(across.near.argmax()), self._strips_of(codes)
        for y, text in (top - 1, title), (bottom + 1, key):
            paper, row = Ink.PAPER.value, min(max(y, 0), height - 1)
            if y != row and text and theme.depth >= PALETTE and not pushes:
                # With no row to spare, the wall is made to hold it.
                paper = terrain.rim_ink(picture)
                wall = pack(np.full(width, SPACE), 0, paper * across.near)
                strips[row] = Strip(map(_segments(theme).__getitem__, wall.tolist()), width)
            x = min(left + 1, width - 1 - text.cell_len)
            strips[row] = self._captioned(strips[row], text, x, paper)
        return strips

    def _diagram(self, picture: Picture, width: int, height: int) -> list[Strip]:
        drawn, legend = Diagram(picture, self._theme, width, height), picture.scene.legend
        self._states, self.focus_rows = drawn.states, [drawn.top]
        hidden = drawn.shown.start > 0, drawn.shown.stop < picture.task.mdp.states
        more = "".join(arrow for arrow, it in zip("←→", hidden, strict=True) if it)
        if legend and legend.keys:
            exact = picture.exact and legend.ramp == LIT
            legend = replace(legend, keys=(("╌", Ink.GOOD, "exact"),) if exact else ())
        THEME.set(self._theme)
        named = replace(picture, title=picture.title.replace("cell", "state"))
        title = captions.title(named, f"more {more}" if more else "", width - 2)
        strips = self._strips_of(drawn.codes)
        for y, text in (0, title), (-1, captions.legend(legend, width - 2)):
            strips[y] = self._captioned(strips[y], text, 0, Ink.PAPER.value)
        return strips

    def _strips_of(self, codes: Ints) -> list[Strip]:
        """Rows that are as they were keep their strip, and so are not drawn again."""
        segment = _segments(self._theme)
        before = self._rows
        keys = [row.tobytes() for row in codes]
        self._rows = {
            key: before.get(key) or Strip(map(segment.__getitem__, row.tolist()), len(row))
            for key, row in zip(keys, codes, strict=True)
        }
        return [self._rows[key] for key in keys]

    def _captioned(self, strip: Strip, text: Text, x: int, paper: int) -> Strip:
        base = style(self._theme, Ink.TEXT, paper)
        caption = Strip(Segment.apply_style(text.render(self.app.console), base))
        return Strip.join([strip.crop(0, x), caption, strip.crop(x + caption.cell_length)])

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pick(event, dragged=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and self._picked >= 0:
            self._pick(event, dragged=True)

    def on_mouse_up(self) -> None:
        self._picked = -1

    def _pick(self, event: events.MouseEvent, dragged: bool) -> None:
        if 0 <= event.y < self._states.shape[0] and 0 <= event.x < self._states.shape[1]:
            state = int(self._states[event.y, event.x])
            if state >= 0 and not (dragged and state == self._picked):
                self._picked = state
                self.post_message(self.CellPicked(state, dragged))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._pan(1, sideways=event.shift or event.ctrl or not self._hidden[0])

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._pan(-1, sideways=event.shift or event.ctrl or not self._hidden[0])

    def on_mouse_scroll_right(self) -> None:
        self._pan(1, sideways=True)

    def on_mouse_scroll_left(self) -> None:
        self._pan(-1, sideways=True)

    def _pan(self, way: int, sideways: bool) -> None:
        self._scroll[sideways] += way * (8 if sideways else 4)
        self.panned = True
        self._repaint()


def _cells_for(picture: Picture, theme: Theme, width: int, height: int) -> Fit:
    least = (3, 1) if picture.zoomed else (1, 1)
    if picture.scene.q is not None:
        least = q_values.least_cell(picture.scene.q.shape[1])
    return fit(
        *picture.maze.shape, width, height, halves=not (theme.mono or theme.ascii), least=least
    )


class _Segments(dict[int, Segment]):
    def __init__(self, theme: Theme) -> None:
        self.theme = theme

    def __missing__(self, code: int) -> Segment:
        glyph, ink, paper, effect = unpack(code)
        effects = bool(effect & BOLD), bool(effect & REVERSE)
        self[code] = Segment(glyph, style(self.theme, ink, paper, *effects))
        return self[code]


_segments = lru_cache(maxsize=4)(_Segments)
