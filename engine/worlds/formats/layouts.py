"""Cutting lines into cells, whether commas, tabs, spaces or nothing come between them.

Whatever the layout, a row comes out as one character for each cell, with a space for an empty one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from engine.support.wording import quoted
from engine.worlds.formats.legends import Legend, closest
from engine.worlds.formats.source import Fault, Row
from engine.worlds.tiles import FLOOR, WALL

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_CELL = re.compile(r".?|[01]([.,]0*)?([eE]\+00)?")  # a symbol, or 1.0 for 1
_CELL_LISTS = (
    re.compile(r"\W*\(\d+, *\d+\).*"),  # "(1, 1)",1,0,0,0
    re.compile(r"\s*\d+\s+\d+(\s+[01]){4}\s*"),  # x y N E S W
)

Field = tuple[int, str]  # where in its line a cell begins, and its text


def split(lines: Sequence[Row], legends: Sequence[Legend]) -> tuple[list[Row], str]:
    """The rows of cells, and what came between the cells, if anything did."""
    _refuse_cell_list(lines)
    symbols = {each for legend in legends for each in legend.meaning}
    if "[" not in symbols and lines_text(lines).lstrip().startswith("["):
        lines = [replace(line, text=re.sub(r"[][]", " ", line.text)) for line in lines]
    for separator, name in _SEPARATORS.items():
        if separator not in symbols and _separates(separator, lines):
            lines = _without_spare_column(lines, separator)
            return [_cells(line, list(_between(separator, line.text))) for line in lines], name
    lines = _without_edge_tabs(lines)
    spaced = _spaced(lines, closest(legends, lines_text(lines)))
    return (spaced, "spaces") if spaced else (lines, "")


def lines_text(lines: Sequence[Row]) -> str:
    return "".join(line.text for line in lines)


def indent(lines: Sequence[Row]) -> int:
    """How many spaces all the lines begin with."""
    return min(len(line.text) - len(line.text.lstrip(" ")) for line in lines if not line.blank)


def _refuse_cell_list(lines: Sequence[Row]) -> None:
    filled = [line for line in lines if not line.blank]
    listed = any(all(form.fullmatch(line.text) for line in filled) for form in _CELL_LISTS)
    if listed and len(filled) > 3 and re.search("[2-9]", lines_text(filled)):
        raise Fault(
            "this is no grid, but a list of cells and their walls.\n"
            "Draw the maze with one line for each row, and one symbol for each cell.",
            filled[0].line,
        )


def _separates(separator: str, lines: Sequence[Row]) -> bool:
    """Whether most lines hold it, and most of what it divides them into is single cells."""
    filled = [line.text for line in lines if not line.blank]
    if 2 * sum(separator in text for text in filled) <= len(filled):
        return False
    fields = [field for text in filled[:20] for _, field in _between(separator, text) if field]
    return 2 * sum(bool(_CELL.fullmatch(field)) for field in fields) > len(fields)


def _between(separator: str, text: str) -> Iterator[Field]:
    parts = text.split(separator)
    begins = accumulate((len(part) + 1 for part in parts[:-1]), initial=0)
    for at, part in zip(begins, parts, strict=True):
        field = part.strip()
        at += part.find(field)
        if len(field) > 1 and field[0] == field[-1] and field[0] in "\"'":
            at, field = at + 1, field[1:-1].strip()
        yield at, field


def _words(text: str) -> list[Field]:
    return [(word.start(), word[0]) for word in re.finditer(r"\S+", text)]


def _cells(line: Row, fields: Sequence[Field]) -> Row:
    for at, field in fields:
        if len(field) > 1 and not _CELL.fullmatch(field):
            raise line.fault(at, f"{quoted(field)} is no cell of a grid. Use one symbol for each.")
    text = "".join(field[:1] or " " for _, field in fields)
    return Row(text, line.line, [line.column(at) for at, _ in fields])


def _without_edge_tabs(lines: Sequence[Row]) -> list[Row]:
    """Tabs that indent every line, or that trail after one, are not cells."""
    tabs = min(len(line.text) - len(line.text.lstrip("\t")) for line in lines if not line.blank)
    kept = (
        line.text.rstrip() if line.text.rstrip(" ").endswith("\t") else line.text for line in lines
    )
    return [line[tabs : len(text)] for line, text in zip(lines, kept, strict=True)]


def _without_spare_column(lines: Sequence[Row], separator: str) -> Sequence[Row]:
    """A separator that ends every line has no cell after it."""
    spare = all(line.text.endswith(separator) for line in lines if line.text)
    return [line[:-1] for line in lines] if spare else lines


def _has_solid_top(rows: Sequence[Row]) -> bool:
    texts = [row.text.strip() for row in rows if not row.blank]
    return len(texts) > 1 and " " not in texts[0] and len(texts[0]) == max(map(len, texts))


def _spaced(lines: Sequence[Row], legend: Legend) -> list[Row] | None:
    """The rows of cells, if the spaces are there to separate symbols and not to be floor."""
    text = lines_text(lines)
    if not any(" " in line.text.strip() for line in lines):
        return None
    meanings = {legend.meaning.get(each) for each in set(text) - {" "}}
    margin = indent(lines)
    if not any(line.text[margin + 1 :: 2].strip() for line in lines):
        rows = [line[margin % 2 :: 2] for line in lines]
        if FLOOR in meanings or (WALL in meanings and _has_solid_top(rows)):
            return rows
        if WALL in meanings:
            raise Fault(
                "every second column is blank, so the spaces could be floor or only spacing.\n"
                "Write the floor as '.'."
            )
    words = [_words(line.text) for line in lines]
    even = len({len(row) for row in words if row}) == 1
    single = all(_CELL.fullmatch(word) for row in words for _, word in row)
    if FLOOR in meanings and single and (even or " " not in legend.meaning):
        return [_cells(line, row) for line, row in zip(lines, words, strict=True)]
    return None
