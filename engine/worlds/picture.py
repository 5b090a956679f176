"""A maze in colour: as pixels for Gymnasium, and as a table for a notebook."""

from html import escape

import numpy as np
from numpy.typing import NDArray

from engine.support.arrays import Flags, Floats
from engine.support.wording import number
from engine.worlds.maze import Maze
from engine.worlds.moves import MOVES
from engine.worlds.tiles import FLOOR, WALL

AGENT, GROUND = (0, 215, 255), (18, 18, 28)
_KINDS = {"wall": (68, 68, 68), "goal": (0, 175, 95), "trap": (135, 0, 0), "cliff": (135, 0, 0)}
_EMBER = np.array([(95, 0, 95), (215, 0, 135), (255, 135, 95), (255, 255, 175)])  # the app's wave
_MOST_LETTERED, _MOST_SHOWN = 26, 101  # cells to a side


def colours(maze: Maze, values: Floats | None = None) -> NDArray[np.uint8]:
    """Indexed [row, col, red green blue]. Values are shaded by their rank."""
    image = np.full((*maze.shape, 3), GROUND, np.uint8)
    if values is not None:
        levels, ranks = np.unique(values[maze.live.ravel()], return_inverse=True)
        shades = np.linspace(0, max(1, len(levels) - 1), len(_EMBER))
        image[maze.live] = np.transpose([np.interp(ranks, shades, each) for each in _EMBER.T])
    for kind, colour in _KINDS.items():
        image[maze.of_kind(kind)] = colour
    return image


def as_html(maze: Maze, values: Floats | None = None, best: Flags | None = None) -> str:
    """Nothing, if it is so large that it would weigh a notebook down."""
    if (side := max(maze.shape)) > _MOST_SHOWN:
        return ""
    image, size = colours(maze, values), min(40, 800 // side)

    def cell(row: int, col: int) -> str:
        state, symbol, text = maze.state((row, col)), maze[row, col], ""
        if side <= _MOST_LETTERED and symbol != WALL:
            text = "" if symbol == FLOOR else f"<b>{escape(symbol)}</b>"
            if values is not None and best is not None and maze.live[row, col]:
                text += "".join(MOVES[each].arrow for each in np.flatnonzero(best[state]))
                text += f"<br>{number(round(values[state], 9), 2)}"
        ink = "black" if image[row, col].mean() > 140 else "white"
        shape = f"padding:0;width:{size}px;height:{size}px;text-align:center;font-size:11px"
        return (
            f'<td style="background:#{image[row, col].tobytes().hex()};color:{ink};{shape}">{text}'
        )

    rows = (
        "<tr>" + "".join(cell(row, col) for col in range(maze.cols)) for row in range(maze.rows)
    )
    return f'<table style="border-collapse:collapse;line-height:1.2">{"".join(rows)}</table>'
