"""Mazes drawn with posts and thin walls. Each post, wall and room becomes a cell of its own.

+--+--+      #####
|S    |      #S..#
+--+  +  →   ###.#
|G    |      #G..#
+--+--+      #####
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.support.wording import quoted
from engine.worlds.formats.source import Fault, Row
from engine.worlds.formats.tokens import Grid, Tokens
from engine.worlds.maze import Cell
from engine.worlds.tiles import FLOOR, WALL

_POSTS = "+oO"
_TOP = re.compile(r"\s*[+oO](?=.*-)[-+\w ]+[+oO]\s*")


def drawn(lines: Sequence[Row]) -> Grid | None:
    """If they are a drawing: its walls and floor, with any letters kept as they are."""
    if not _TOP.fullmatch(top := next(line.text for line in lines if not line.blank)):
        return None
    left = len(top) - len(top.lstrip())
    post = top[left]
    fences = [index for index, line in enumerate(lines) if line.text[left : left + 1] == post]
    for line in lines[fences[-1] + 1 :]:
        if not line.blank:
            raise line.fault(left, f"the drawing must end with a line of {post!r} and '-'.")
    posts = sorted(
        {at for index in fences for at, each in enumerate(lines[index].text) if each == post}
    )
    rows = [_row(lines[fences[0]], posts)]
    for above, below in pairwise(fences):
        if below == above + 1:
            raise lines[below].fault(left, "a line of rooms is missing above this line of walls.")
        rows += [_band(lines[above + 1 : below], posts), _row(lines[below], posts)]
    cells = [Tokens(row.text, row.line, row.columns) for row in rows]
    return Grid(cells, ("drawn with two moves from room to room",), _ends(rows))


def _band(lines: Sequence[Row], posts: Sequence[int]) -> Row:
    """One row of rooms, which may be drawn several lines tall."""
    rows = [_row(line, posts) for line in lines if not line.blank] or [_row(lines[0], posts)]
    marked = [row for row in rows if set(row.text) - {WALL, FLOOR}] or rows[:1]
    for row in rows:
        if (
            re.sub("[^#]", FLOOR, row.text) != re.sub("[^#]", FLOOR, rows[0].text)
            or row in marked[1:]
        ):
            raise Fault("this line differs from another in the same row of rooms.", row.line)
    return marked[0]


def _row(line: Row, posts: Sequence[int]) -> Row:
    for outside in re.finditer(r"\S", line.text):
        if not posts[0] <= outside.start() <= posts[-1]:
            raise line.fault(outside.start(), f"{outside[0]!r} is outside the drawing's walls.")
    edges = [edge for post in posts for edge in (post, post + 1)]
    symbols, columns = zip(*(_cell(line, *span) for span in pairwise(edges)), strict=True)
    return Row("".join(symbols), line.line, columns)


def _cell(line: Row, first: int, end: int) -> tuple[str, int]:
    """The symbol for one stretch of a line, and its column."""
    stretch = line.text[first:end]
    drawn = stretch.strip()
    at = first + stretch.find(drawn)
    if not drawn:
        return FLOOR, line.column(at)
    if not drawn.strip("-") or (end - first == 1 and drawn in _POSTS + "|"):
        return WALL, line.column(at)
    if len(drawn) > 1 or drawn == "|":
        raise line.fault(at, f"{quoted(drawn)} is neither a wall between posts nor one letter.")
    return drawn, line.column(at)


def _ends(rows: Sequence[Row]) -> dict[str, Cell]:
    """With no letters, two gaps in the outer wall are the ends; with no gaps, two corners are."""
    if any(set(row.text) - {WALL, FLOOR} for row in rows) or len(rows) < 3:
        return {}
    gaps = np.array([[*row.text] for row in rows]) == FLOOR
    gaps[1:-1, 1:-1] = False
    ends = [(int(row), int(col)) for row, col in np.argwhere(gaps)] or [
        (1, 1),
        (len(rows) - 2, gaps.shape[1] - 2),
    ]
    return {"start": ends[0], "goal": ends[1]} if len(ends) == 2 else {}
