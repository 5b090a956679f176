"""The words and numbers on a chart, in the terminal and on a slide alike."""

import math

import numpy as np

from engine.experiments.charts import Series, ValueGrid
from engine.support.wording import number
from engine.worlds.moves import MOVES
from engine.worlds.tiles import FLOOR, START

READING_ORDER = 2, 4, 6, 0, 8, 1, 5, 7, 3  # moves, from left to right


def tick_text(value: float, kind: str) -> str:
    return f"{number(100 * value)}%" if kind == "share" else number(round(value, 12), 4)


def exact_label(series: Series, kind: str) -> str:
    level = series.level
    return series.label if level is None else f"{series.label}: {tick_text(level, kind)}"


def grid_texts(grid: ValueGrid) -> list[tuple[str, str]]:
    """For each cell: its value, and its symbol and greedy moves."""
    maze, solution, texts = grid.task.maze, grid.solution, []
    assert maze is not None
    for state, symbol in enumerate("".join(maze.lines)):
        value = solution.values[state]
        figure = f"{round(value, 3) + 0.0:.3f}".rstrip("0").rstrip(".").replace("-", "−")
        tied = np.flatnonzero(solution.tied[state] & solution.mdp.live[state])
        arrows = "".join(MOVES[action].arrow for action in READING_ORDER if action in tied)
        letter = "" if symbol in (FLOOR, START) else symbol
        if maze.legend[symbol].kind == "wall":
            texts.append(("", letter))
        else:
            texts.append(
                (figure if np.isfinite(value) else number(value), f"{letter} {arrows}".strip())
            )
    return texts


def short(value: float, room: int) -> str:
    """A number in at most `room` characters, with no needless digits."""
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return "−∞" if value < 0 else "∞"
    texts = [
        f"{value:.{places}f}"
        for places in (2, 1, 0)
        if abs(value) < 10 ** (3 - places) or not places
    ]
    texts = [text.rstrip("0").rstrip(".") if "." in text else text for text in texts]
    if abs(value) < 1:
        texts = [each for text in texts for each in (text, text.replace("0.", ".", 1))]
    texts += [
        f"{value / unit:.0f}{letter}"
        for unit, letter in ((1e3, "k"), (1e6, "M"))
        if abs(value) >= unit
    ]
    text = next((text for text in texts if len(text) <= room), "…")
    return "0" if text == "-0" else text.replace("-", "−")
