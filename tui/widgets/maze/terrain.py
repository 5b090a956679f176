"""Painting the world itself: walls, goals, traps, tiles, wind, ice and fog."""

from collections.abc import Iterator

import numpy as np

from engine.support.arrays import Flags, Ints
from engine.worlds.tiles import CLIFF, GOAL, STANDARD, START, TRAP, WALL
from tui.reports.labels import short
from tui.style.theme import PALETTE, Ink
from tui.widgets.maze.canvas import BOLD, REVERSE, SPACE, Canvas, pack
from tui.widgets.maze.picture import Picture

FEATURES = (GOAL, "G", Ink.GOAL), (TRAP, "×", Ink.PAPER), (CLIFF, "C", Ink.HAZARD)


def rim_ink(picture: Picture) -> int:
    """The outer wall's."""
    return Ink.ICE if picture.icy else Ink.WALL


def walls(canvas: Canvas) -> None:
    found, rim = canvas.of(WALL), rim_ink(canvas.picture)
    inks = np.where(canvas.inside, Ink.WALL, rim)[found]
    if canvas.theme.depth < PALETTE:  # there is no dark grey to be a background
        canvas.put(found, "#" if canvas.theme.ascii else "░")
        canvas.ink[found] = inks
        return
    canvas.paper[found] = inks
    if not canvas.theme.ascii:  # half a row is as thick as one column
        outer = found & (canvas.down.index < 0)[:, None]
        above = (np.arange(len(outer)) < canvas.down.starts[0])[:, None]
        canvas.paper[outer] = Ink.PAPER
        canvas.put(outer & above, "▄", rim)
        canvas.put(outer & ~above, "▀", rim)


def features(canvas: Canvas) -> None:
    for symbol, glyph, paper in FEATURES:
        cells = canvas.of(symbol)
        canvas.fill(cells, paper)
        canvas.effect[cells] = REVERSE if canvas.theme.mono and symbol == GOAL else 0
        canvas.put(cells & canvas.centre, glyph, effect=BOLD)
        if symbol == TRAP or (symbol == CLIFF and canvas.theme.depth >= PALETTE):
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
    """Marks in the top right corners of cells that the wave has not lit."""
    free = canvas.floor & (canvas.glyph == SPACE) & (canvas.paper == Ink.PAPER)
    free &= (canvas.y == 0) & ~canvas.centre
    from_right = canvas.width - 1 - canvas.x
    if canvas.picture.icy or canvas.picture.task.settings.wind:
        scattered = (canvas.down.index[:, None] * 2 + canvas.across.index) % 3 == 0
        canvas.put(
            free & scattered & (from_right == 0), "*" if canvas.picture.icy else "≈", Ink.FROST
        )
    if canvas.maze.push:
        push = np.array(canvas.maze.push)[canvas.across.index]
        pushed = free & (from_right < np.minimum(np.abs(push), canvas.width // 2))
        canvas.put(pushed & (push > 0), "^", Ink.FROST)
        canvas.put(pushed & (push < 0), "v", Ink.FROST)


def pushes(canvas: Canvas) -> Ints:
    """One more row, with the wind's strength under each column, as the book has it."""
    push, inside = np.array(canvas.maze.push)[canvas.across.index], canvas.across.index >= 0
    glyphs = np.full(len(push), SPACE)
    arrow = inside & (push != 0) & (canvas.x == canvas.middle - 1)
    glyphs[arrow] = np.where(push[arrow] > 0, ord("↑"), ord("↓"))
    digit = inside & (push != 0) & (canvas.x == canvas.middle)
    glyphs[digit] = ord("0") + np.abs(push[digit]).clip(max=9)
    return pack(glyphs, Ink.SKY)


def fogged(canvas: Canvas) -> Flags:
    seen = canvas.picture.seen
    return np.zeros_like(canvas.inside) if seen is None else canvas.inside & ~canvas.at(*seen)


def fog(canvas: Canvas) -> None:
    hidden = fogged(canvas)
    canvas.paper[hidden], canvas.effect[hidden] = Ink.PAPER, 0
    canvas.put(hidden, "?" if canvas.theme.depth < PALETTE else "░", Ink.FROST)  # not like a wall
