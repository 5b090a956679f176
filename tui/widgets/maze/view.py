"""The maze in its frame, with a title above and the legend below."""

from functools import lru_cache

import numpy as np
from rich.segment import Segment
from textual import events
from textual.message import Message
from textual.strip import Strip

from engine.support.arrays import Ints
from tui.reports.scenes import Legend
from tui.style.lines import RULE, Line, Span, line, muted, strong
from tui.style.theme import Ink, Look
from tui.widgets.maze.layout import Axis, fit
from tui.widgets.maze.painter import Canvas, Picture, texture, unpack
from tui.widgets.rows import Rows, strip_of, style


class MazeView(Rows):
    class CellPicked(Message):
        def __init__(self, state: int, dragged: bool) -> None:
            super().__init__()
            self.state, self.dragged = state, dragged

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.picture: Picture | None = None
        self.focus_rows: list[int] = []  # where the agent or the cursor is, or just was
        self._scroll = 0, 0
        self._states: Ints = np.empty((0, 0), np.int64)
        self._codes: Ints = self._states
        self._picked = -1

    def show(self, picture: Picture, look: Look) -> None:
        if look != self.look:
            self._codes = self._states[:0]
        if (picture, look) != (self.picture, self.look):
            self.picture, self.look = picture, look
            self.repaint()

    def repaint(self) -> None:
        (width, height), picture, look = self.size, self.picture, self.look
        if picture is None or width < 4 or height < 5:
            self.set_rows([strip_of((), width, look)] * height)
            return
        maze = picture.maze
        room = width - 2, height - 2 - bool(maze.push)
        least = (4, 2) if picture.scene.q is not None else (3, 1) if picture.zoomed else (1, 1)
        cells = fit(*maze.shape, *room, halves=not (look.mono or look.ascii), least=least)
        (row, col), unit = maze.cell(picture.follow), 1 + cells.halves
        down = Axis.of(maze.rows, cells.heights, room[1] * unit, row, self._scroll[0], 1, unit)
        across = Axis.of(maze.cols, cells.widths, room[0], col, self._scroll[1], 2 // unit)
        self._scroll = down.scroll, across.scroll

        canvas = Canvas(picture, cells, down, across, look)
        codes = canvas.codes()
        self._states = np.where(canvas.inside, canvas.state, -1)[::unit]
        self.focus_rows = [
            *(np.flatnonzero(down.index == row) // unit + 1).tolist(),
            *self.focus_rows[:3],
        ]
        if maze.push:  # written under each column, as the book does
            middle = (across.index >= 0) & (across.within == (across.size - 1) // 2)
            pushes = np.abs(np.array(maze.push)).clip(max=9)[across.index]
            under = np.where(middle, ord("0") + pushes, ord(" ")) << 18 | Ink.ACCENT << 10
            codes = np.insert(codes, np.flatnonzero(down.near)[-1] // unit + 1, under, axis=0)

        more = "".join(
            arrow for arrow, hides in zip("↑↓←→", down.hidden + across.hidden, strict=True) if hides
        )
        if more:
            note = f" more {more} "
        elif cells.halves:
            note = " z: arrows "
        else:
            note = " push ↑ " if maze.push else ""
        top = _framed("╭", "╮", strong(f" {picture.title} "), RULE, muted(note))
        bottom = _framed("╰", "╯", *_legend(picture.scene.legend, width - 4, look), RULE)
        self.set_rows(
            [strip_of(top, width, look), *self._body(codes), strip_of(bottom, width, look)]
        )

    def _body(self, codes: Ints) -> list[Strip]:
        """Rows that are as they were keep their strip, and so are not drawn again."""
        same = self._codes.shape == codes.shape and len(self._strips) == len(codes) + 2
        kept = (codes == self._codes).all(axis=1).tolist() if same else [False] * len(codes)
        self._codes, segment = codes, _segments(self.look)
        side = Segment("│", style(self.look, Ink.FAINT, Ink.PAPER))
        return [
            self._strips[y + 1]
            if keep
            else Strip(
                [side, *map(segment.__getitem__, codes[y].tolist()), side], codes.shape[1] + 2
            )
            for y, keep in enumerate(kept)
        ]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pick(event, dragged=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not event.button:
            self._picked = -1
        elif self._picked >= 0:
            self._pick(event, dragged=True)

    def _pick(self, event: events.MouseEvent, dragged: bool) -> None:
        y, x = event.y - 1, event.x - 1
        if 0 <= y < self._states.shape[0] and 0 <= x < self._states.shape[1]:
            state = int(self._states[y, x])
            if state >= 0 and not (dragged and state == self._picked):
                self._picked = state
                self.post_message(self.CellPicked(state, dragged))


class _Segments(dict[int, Segment]):
    def __init__(self, look: Look) -> None:
        self.look = look

    def __missing__(self, code: int) -> Segment:
        glyph, ink, paper, effect = unpack(code)
        effects = bool(effect & Canvas.BOLD), bool(effect & Canvas.REVERSE)
        self[code] = Segment(glyph, style(self.look, ink, paper, *effects))
        return self[code]


_segments = lru_cache(maxsize=2)(_Segments)


def _framed(left: str, right: str, *inside: Span) -> Line:
    return line(Span(f"{left}─", Ink.FAINT), *inside, Span(f"─{right}", Ink.FAINT))


def _legend(legend: Legend | None, room: int, look: Look) -> list[Span]:
    if legend is None:
        return []

    def swatch(shade: int) -> Span:
        glyph = "·" if shade == Ink.PAPER else "✗" if shade == Ink.BAD else None
        if glyph is None and look.mono:
            glyph = texture(shade).strip() or "→"
        if glyph is None and look.ascii:
            return Span(" ", paper=shade)
        return muted(glyph) if glyph else Span("▄", shade)

    ramp = legend.ramp[1 :: 2 if room > 60 else 3]
    spans = [muted(f" {legend.low} "), *map(swatch, ramp), muted(f" {legend.high} ")]
    for shade, meaning in legend.keys:
        key = [muted(" "), swatch(shade), muted(f" {meaning} ")]
        if sum(len(span.text) for span in spans + key) < room:
            spans += key
    return spans
