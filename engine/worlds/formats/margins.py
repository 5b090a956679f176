"""Squaring rows into a grid: deciding which blanks are cells and which are only the page.

A blank is a cell only in a maze that uses spaces for its floor. There, an editor may also have
trimmed a row short, or trimmed it to nothing.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.worlds.formats.source import Fault, Row, indent
from engine.worlds.tiles import FLOOR, WALL


def squared(rows: Sequence[Row], blank: str) -> list[Row]:
    """The rows of the maze, all of one length. `blank` is what a space stands for, if anything."""
    own = [index for index, row in enumerate(rows) if not row.blank]
    filled = [rows[x] for x in own]
    gaps = [row for row in rows[own[0] : own[-1]] if row.blank]
    double_spaced = len(own) > 2 and own == list(range(own[0], own[-1] + 1, 2))
    margin, width = indent(filled), max(len(row.text.rstrip()) for row in filled)
    tight = [row[margin:width] for row in filled]
    only_floor = blank != FLOOR or not any(FLOOR in row.text for row in filled)
    inside = any(" " in row.text.strip() for row in filled) or " " * width in (x.text for x in gaps)
    if blank and (only_floor or inside):
        tight = [replace(row, text=row.text.ljust(width - margin)) for row in tight]
        if not _walled_in([row.text.replace(" ", blank) for row in tight]):
            if double_spaced and len(own) > 3 and not gaps[0].text:
                raise Fault(
                    "every second line is blank, so these could be floor or only spacing.\n"
                    "Delete them, or write the floor as '.'.",
                    gaps[0].line,
                )
            return _with_blanks(rows, own[0], own[-1] + 1, _full_width(filled, width))
    elif len({len(row.text) for row in tight}) > 1 or not blank:
        tight = [row[: len(row.text.rstrip())] for row in tight]
    if gaps and not double_spaced:
        advice = "Delete it, or fill it with floor; a file holds one maze."
        raise Fault(f"a blank line splits the grid. {advice}", gaps[0].line)
    [(usual, _)] = Counter(len(row.text) for row in tight).most_common(1)
    if row := next((row for row in tight if len(row.text) != usual), None):
        problem = f"this row's length is {len(row.text)}, where most are {usual}."
        raise row.fault(min(usual, len(row.text)), f"{problem} Give every row the same length.")
    return tight


def _walled_in(lines: Sequence[str]) -> bool:
    """Whether a wall runs all round, so that blanks beyond it can only be margin."""
    rim = lines[0] + lines[-1] + "".join(line[0] + line[-1] for line in lines)
    corners = {lines[row][col] for row in (0, -1) for col in (0, -1)}
    return corners == {WALL} and min(len(lines[0]), len(lines)) > 2 and FLOOR not in rim


def _full_width(rows: Sequence[Row], inked: int) -> int:
    """Spaces past the last symbol are floor if every row has them, and strays if few do."""
    lengths = {len(row.text) for row in rows}
    longer = [x for x in rows if len(x.text) > inked]
    if len(lengths) > 1 and 2 * len(longer) > len(rows):
        problem = "the rows end in uneven runs of spaces, which may or may not be floor. Use '.'."
        raise longer[0].fault(inked, problem)
    return lengths.pop() if len(lengths) == 1 else inked


def _with_blanks(rows: Sequence[Row], top: int, bottom: int, width: int) -> list[Row]:
    """Blank lines within the maze are floor. So are those around it, if they are just as wide."""
    while top > 0 and len(rows[top - 1].text) == width:
        top -= 1
    while bottom < len(rows) and len(rows[bottom].text) == width:
        bottom += 1
    return [replace(row[:width], text=row.text[:width].ljust(width)) for row in rows[top:bottom]]
