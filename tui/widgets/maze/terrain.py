"""Painting the world itself: walls, goals, traps, tiles, wind, ice and fog."""

from collections.abc import Iterator

import numpy as np

from engine.support.arrays import Flags
from engine.worlds.tiles import CLIFF, GOAL, STANDARD, START, TRAP, WALL
from tui.reports.scenes import short
from tui.style.theme import LIT, PALETTE, Ink
from tui.widgets.maze.canvas import BOLD, REVERSE, SPACE, Canvas

FEATURES = (GOAL, "G", Ink.GOAL), (TRAP, "×", Ink.HAZARD), (CLIFF, "C", Ink.HAZARD)


def wall_ink(canvas: Canvas) -> int:
    return Ink.ICE if canvas.picture.icy else Ink.WALL


def walls(canvas: Canvas) -> None:
    found, ink = canvas.of(WALL), wall_ink(canvas)
    if canvas.look.ascii and canvas.look.depth < PALETTE:
        canvas.put(found, "#", ink)
    elif canvas.look.depth < PALETTE:  # there is no dark grey to be a background
        canvas.put(found, "░" if canvas.look.mono else "▒", ink)
    else:
        canvas.paper[found] = ink
        if not canvas.look.ascii:  # half a row is as thick as one column
            outer = found & (canvas.down.index < 0)[:, None]
            above = (np.arange(len(outer)) < canvas.down.starts[0])[:, None]
            canvas.paper[outer] = Ink.PAPER
            canvas.put(outer & above, "▄", ink)
            canvas.put(outer & ~above, "▀", ink)


def features(canvas: Canvas) -> None:
    for symbol, glyph, paper in FEATURES:
        cells = canvas.of(symbol)
        canvas.fill(cells, paper)
        canvas.effect[cells] = REVERSE * (canvas.look.mono and symbol == GOAL)
        canvas.put(cells & canvas.centre, glyph, effect=BOLD)
        if symbol != GOAL and canvas.look.depth >= PALETTE:
            canvas.ink[cells] = Ink.BAD
    for symbol, ink, cells in tiles(canvas):
        if canvas.maze.tiles[symbol].kind in ("floor", "wall"):
            canvas.fill(cells & canvas.letter, ink)
            canvas.put(cells & canvas.letter, symbol, effect=BOLD)
        else:
            canvas.put(cells & canvas.centre, symbol)
    start = canvas.of(START) & canvas.letter
    canvas.put(start, "S", effect=BOLD)
    canvas.ink[start & (canvas.paper == Ink.PAPER)] = Ink.GOOD


def prize(canvas: Canvas, state: int, room: int) -> str:
    """What a goal or a trap pays, if that is more than any move does, and there is room."""
    task, maze = canvas.picture.task, canvas.maze
    pays = maze.legend[maze[maze.cell(state)]].pays(task.settings)
    text = f"+{short(pays, 4)}" if pays > 0 else short(pays, 5)
    ordinary = task.world.table is not None or pays == task.settings.step_reward
    return "" if ordinary or len(text) > room else text


def tiles(canvas: Canvas) -> Iterator[tuple[str, int, Flags]]:
    """Each tile that the world declares, its colour, and the characters that show it."""
    maze = canvas.maze
    for symbol in sorted(maze.tiles.keys() - STANDARD.keys()):
        reward = maze.tiles[symbol].reward
        ink = Ink.SKY if not reward else Ink.GOOD if reward > 0 else Ink.BAD
        yield symbol, ink, canvas.inside & (maze.grid.flat[canvas.state] == ord(symbol))


def weather(canvas: Canvas) -> None:
    """Marks in the top right corners of cells, where nothing else is written."""
    free = canvas.floor & (canvas.glyph == SPACE) & (canvas.y == 0) & ~canvas.centre
    from_right, marks = canvas.width - 1 - canvas.x, np.zeros_like(free)
    scattered = (
        free & (from_right == 0) & ((canvas.down.index[:, None] * 2 + canvas.across.index) % 3 == 0)
    )
    if canvas.picture.icy or canvas.picture.task.settings.wind:
        canvas.put(marks := scattered, "*" if canvas.picture.icy else "≈")
    if canvas.maze.push:
        push = np.array(canvas.maze.push)[canvas.across.index]
        pushed = free & (from_right < np.minimum(np.abs(push), canvas.width // 2))
        canvas.put(pushed & (push > 0), "^")
        canvas.put(pushed & (push < 0), "v")
        marks = marks | pushed
    shades = canvas.paper[marks]
    near = np.where(shades < LIT[len(LIT) // 2], shades + 9, shades - 9)  # so as not to shout
    canvas.ink[marks] = np.where(np.isin(shades, LIT), near, Ink.FROST)


def fogged(canvas: Canvas) -> Flags:
    seen = canvas.picture.seen
    return np.zeros_like(canvas.inside) if seen is None else canvas.inside & ~canvas.at(*seen)


def fog(canvas: Canvas) -> None:
    hidden = fogged(canvas)
    canvas.paper[hidden], canvas.effect[hidden] = Ink.PAPER, 0
    canvas.put(hidden, "?" if canvas.look.depth < PALETTE else "░", Ink.FROST)  # not like a wall
