"""Mazes drawn with posts and thin walls. Each post, wall and room becomes a cell of its own.

+--+--+      #####
|S    |      #S..#
+--+  +  →   ###.#
|G    |      #G..#
+--+--+      #####
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from engine.support.wording import quoted
from engine.worlds.formats.source import Fault, Row
from engine.worlds.tiles import FLOOR, GOAL, START, WALL

_POSTS = "+oO"
_TOP = re.compile(r"\s*[+oO](?=.*-)[-+\w ]+[+oO]\s*")


def is_drawing(lines: Sequence[Row]) -> bool:
    top = next(line.text for line in lines if not line.blank)
    return _TOP.fullmatch(top) is not None


def rooms(lines: Sequence[Row]) -> list[Row]:
    """The drawing as rows of walls and floor, with any letters in it kept as they are."""
    top = next(line.text for line in lines if not line.blank)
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
    return rows


def _band(lines: Sequence[Row], posts: Sequence[int]) -> Row:
    """One row of rooms, which may be drawn several lines tall."""
    rows = [_row(line, posts) for line in lines if not line.blank] or [_row(lines[0], posts)]
    marked = [row for row in rows if set(row.text) - {WALL, FLOOR}] or rows[:1]
    for row in rows:
        if _walls(row) != _walls(rows[0]) or row in marked[1:]:
            raise Fault("this line differs from another in the same row of rooms.", row.line)
    return marked[0]


def _walls(row: Row) -> list[bool]:
    return [each == WALL for each in row.text]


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


def with_ends(rows: Sequence[Row]) -> list[Row]:
    """With no letters, two gaps in the outer wall are the ends; with no gaps, two corners are."""
    if any(set(row.text) - {WALL, FLOOR} for row in rows) or len(rows) < 3:
        return list(rows)
    bottom, right = len(rows) - 1, len(rows[0].text) - 1
    gaps = [
        (row, col)
        for row in range(bottom + 1)
        for col in (range(right + 1) if row in (0, bottom) else (0, right))
        if rows[row].text[col] == FLOOR
    ]
    ends, marked = gaps or [(1, 1), (bottom - 1, right - 1)], list(rows)
    if len(ends) == 2:
        for (row, col), mark in zip(ends, (START, GOAL), strict=True):
            text = marked[row].text
            marked[row] = replace(marked[row], text=text[:col] + mark + text[col + 1 :])
    return marked
