"""Squaring rows into a grid: deciding which blanks are cells and which are only the page.

A blank is a cell only in a maze that uses spaces for its floor. There, an editor may also have
trimmed a row short, or trimmed it to nothing.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.worlds.formats.layouts import indent, lines_text
from engine.worlds.formats.legends import Legend
from engine.worlds.formats.source import Fault, Row
from engine.worlds.tiles import FLOOR, WALL


def squared(rows: Sequence[Row], legend: Legend) -> list[Row]:
    """The rows that belong to the maze, all of one length."""
    filled = [row for row in rows if not row.blank]
    margin, width = indent(filled), max(len(row.text.rstrip()) for row in filled)
    tight = [row[margin:width] for row in filled]
    if _spaces_are_cells(filled, legend) or _has_row_of_spaces(rows, width, legend):
        if not _walled_in(tight, legend):
            return _with_blanks(rows, _full_width(filled, width))
        tight = [_padded(row, width - margin) for row in tight]
    elif len({len(row.text) for row in tight}) > 1 or " " not in legend.meaning:
        tight = [row[: len(row.text.rstrip())] for row in tight]
    _refuse_gaps(rows)
    _refuse_ragged(tight)
    return tight


def _spaces_are_cells(rows: Sequence[Row], legend: Legend) -> bool:
    if legend.meaning.get(" ") != FLOOR:
        return " " in legend.meaning
    other_floor = any(legend.meaning.get(each) == FLOOR for each in set(lines_text(rows)) - {" "})
    return not other_floor or any(" " in row.text.strip() for row in rows)


def _has_row_of_spaces(rows: Sequence[Row], width: int, legend: Legend) -> bool:
    own = [index for index, row in enumerate(rows) if not row.blank]
    return " " in legend.meaning and any(row.text == " " * width for row in rows[own[0] : own[-1]])


def _walled_in(rows: Sequence[Row], legend: Legend) -> bool:
    """Whether a wall runs all round, so that blanks beyond it can only be margin."""
    width = max(len(row.text) for row in rows)
    lines = [row.text.ljust(width) for row in rows]
    corners = {lines[row][col] for row in (0, -1) for col in (0, -1)}
    rim = set(lines[0] + lines[-1] + "".join(line[0] + line[-1] for line in lines))
    solid = all(legend.meaning.get(each) == WALL for each in corners)
    return solid and min(width, len(lines)) > 2 and FLOOR not in map(legend.meaning.get, rim)


def _full_width(rows: Sequence[Row], inked: int) -> int:
    """Spaces past the last symbol are floor if every row has them, and strays if few do."""
    lengths = {len(row.text) for row in rows}
    if len(lengths) == 1:
        return lengths.pop()
    longer = [row for row in rows if len(row.text) > inked]
    if 2 * len(longer) > len(rows):
        raise longer[0].fault(
            inked, "the rows end in uneven runs of spaces, which may or may not be floor. Use '.'."
        )
    return inked


def _with_blanks(rows: Sequence[Row], width: int) -> list[Row]:
    """Blank lines within the maze are floor. So are those around it, if they are just as wide."""
    own = [index for index, row in enumerate(rows) if not row.blank]
    if len(own) > 3 and _double_spaced(rows) and not rows[own[0] + 1].text:
        raise Fault(
            "every second line is blank, so these could be floor or only spacing.\n"
            "Delete them, or write the floor as '.'.",
            rows[own[0] + 1].line,
        )
    top, bottom = own[0], own[-1] + 1
    while top > 0 and len(rows[top - 1].text) == width:
        top -= 1
    while bottom < len(rows) and len(rows[bottom].text) == width:
        bottom += 1
    return [_padded(row[:width], width) for row in rows[top:bottom]]


def _padded(row: Row, width: int) -> Row:
    return replace(row, text=row.text.ljust(width))


def _double_spaced(rows: Sequence[Row]) -> bool:
    own = [index for index, row in enumerate(rows) if not row.blank]
    return own == list(range(own[0], own[-1] + 1, 2))


def _refuse_gaps(rows: Sequence[Row]) -> None:
    own = [index for index, row in enumerate(rows) if not row.blank]
    gaps = [row for row in rows[own[0] : own[-1]] if row.blank]
    if gaps and not (len(own) > 2 and _double_spaced(rows)):
        raise Fault(
            "a blank line splits the grid. Delete it, or fill it with floor; "
            "a file holds one maze.",
            gaps[0].line,
        )


def _refuse_ragged(rows: Sequence[Row]) -> None:
    [(usual, _)] = Counter(len(row.text) for row in rows).most_common(1)
    model = next(row for row in rows if len(row.text) == usual)
    for row in rows:
        if len(row.text) != usual:
            raise row.fault(
                min(usual, len(row.text)),
                f"this row's length is {len(row.text)}, but line {model.line}'s is {usual}. "
                "Give every row the same number of cells.",
            )
