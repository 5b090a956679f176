"""The Q view: each cell is a box, with a number on the side of each move."""

import numpy as np

from engine.worlds.moves import MOVES
from engine.worlds.tiles import WALL
from tui.reports.labels import short
from tui.reports.scenes import NO_ARROW
from tui.style.theme import Ink
from tui.widgets.maze import terrain
from tui.widgets.maze.canvas import BOLD, REVERSE, Canvas


def least_cell(actions: int) -> tuple[int, int]:
    """The width and height that hold every number, and a gutter."""
    return (11 if actions <= 4 else 15), 4


def draw(canvas: Canvas) -> None:
    scene, (wide, tall) = canvas.scene, (canvas.wide - 1, canvas.tall - 1)
    assert scene.q is not None and scene.tried is not None
    actions = scene.q.shape[1]
    room = min(5, (wide - 2) // 3 if actions > 4 else (wide - 2) // 2)
    live = canvas.inside & canvas.maze.live.flat[canvas.state]
    for y, x, state in canvas.corners(live):
        if not (0 <= y <= len(canvas.glyph) - tall and 0 <= x <= len(canvas.x) - wide):
            continue  # some of its numbers, with nothing to say whose they are
        for action, move in enumerate(MOVES[:actions]):
            text = short(float(scene.q[state, action]), room)
            row = y + (0, (tall - 1) // 2, tall - 1)[move.down + 1]
            column = x + (0, (wide - len(text) + 1) // 2, wide - len(text))[move.right + 1]
            place = canvas.write(row, column, text)
            canvas.ink[place] = Ink.TEXT if scene.tried[state, action] else Ink.FAINT
            if action == scene.arrows[state] != NO_ARROW:
                paper = scene.shades[state] if scene.lit[state] else Ink.CHOSEN
                canvas.paper[place] = paper
                canvas.ink[place] = canvas.theme.readable_on[paper]
                canvas.effect[place] = BOLD | REVERSE if canvas.theme.mono else BOLD
    for y, x, state in canvas.corners(canvas.inside & ~canvas.of(WALL) & ~live):
        text = terrain.prize(canvas, state, wide)
        canvas.write(y + tall - 1, x + (wide - len(text) + 1) // 2, text)


def gutters(canvas: Canvas) -> None:
    right, under = canvas.x == canvas.wide - 1, canvas.y == canvas.tall - 1
    open_ = canvas.inside & ~canvas.of(WALL)
    gutter = open_ & (right | under)
    canvas.paper[gutter], canvas.effect[gutter] = Ink.PAPER, 0
    for where, glyph in (right, "│"), (under, "─"), (right & under, "┼"):
        canvas.put(open_ & where, glyph, Ink.FAINT)

    if canvas.picture.cursor is not None:
        row, col = canvas.maze.cell(canvas.picture.cursor)
        (top, bottom), (left, last) = (
            axis.starts[at : at + 2] - 1 for axis, at in ((canvas.down, row), (canvas.across, col))
        )
        ys, xs = np.arange(len(canvas.glyph))[:, None], np.arange(canvas.glyph.shape[1])
        sides = ((xs == left) | (xs == last)) & (top <= ys) & (ys <= bottom)
        lids = ((ys == top) | (ys == bottom)) & (left <= xs) & (xs <= last)
        canvas.paper[sides | lids] = Ink.PAPER
        canvas.put(sides, "┃", Ink.GOOD)
        canvas.put(lids, "━", Ink.GOOD)
        for glyph, y, x in zip("┏┓┗┛", (top, top, bottom, bottom), (left, last) * 2, strict=True):
            canvas.write(y, x, glyph)
