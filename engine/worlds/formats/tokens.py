"""Cutting lines into tokens, whether commas, tabs, spaces or nothing come between them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from engine.worlds.formats.legends import Legend, closest
from engine.worlds.formats.source import Fault, Row, indent
from engine.worlds.maze import Cell
from engine.worlds.tiles import FLOOR, WALL

NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,8})([.,][0-9]*)?([eE][-+]?[0-9]{1,2})?")
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_TRUTH = {"true": "1", "false": "0", "": " "}
# A list of cells and their walls: "(1, 1)",1,0,0,0 or x y N E S W
_CELL_LIST = re.compile(r"\W*\(\d+, *\d+\).*|\s*\d+\s+\d+(\s+[01]){4}\s*")


class Tokens(NamedTuple):
    """One row of a maze. An empty cell is a space."""

    cells: Sequence[str]
    line: int
    columns: Sequence[int]


@dataclass(frozen=True)
class Grid:
    rows: Sequence[Tokens] = ()
    remarks: tuple[str, ...] = ()  # on how it was read
    ends: Mapping[str, Cell | None] = field(default_factory=dict)  # told apart; None if unclearly
    lines: Sequence[Row] = ()  # in place of rows, until they are cut


@lru_cache(maxsize=1024)
def token(text: str) -> str:
    """1.0, +1, "1" and True are all 1."""
    text = re.sub(r"""^(["'])(.*)\1$""", r"\2", text.strip()).strip()
    if NUMBER.fullmatch(number := text.replace("−", "-")):
        return f"{float(number.replace(',', '.')) + 0:g}"
    return _TRUTH.get(text.lower(), text)


def cut(lines: Sequence[Row], legends: Sequence[Legend]) -> Grid:
    filled = [line for line in lines if not line.blank]
    listed = all(_CELL_LIST.fullmatch(line.text) for line in filled) and len(filled) > 3
    if listed and sum(bool(re.search("[2-9]", line.text)) for line in filled) > 2:
        raise Fault(
            "this is no grid, but a list of cells and their walls.\n"
            "Draw the maze with one line for each row, and one symbol for each cell.",
            filled[0].line,
        )
    symbols = {each for legend in legends for each in legend.meaning}
    if "[" not in symbols and filled[0].text.lstrip().startswith("["):  # as numpy prints
        if crowded := [line for line in filled if re.search(r"\][ ,]*\[", line.text)]:
            raise Fault("this is not valid Python or JSON.", crowded[0].line)
        lines = [replace(line, text=re.sub(r"[][]", " ", line.text)) for line in lines]
    for separator, name in _SEPARATORS.items():
        if separator not in symbols and _separates(separator, filled):
            spare = all(line.text.endswith(separator) for line in lines if line.text)
            rows = [_between(separator, line[:-1] if spare else line) for line in lines]
            return Grid(rows, (f"with {name} between cells",))
    tabs = indent(filled, "\t")  # those at a line's ends are no cells
    lines = [
        line[tabs : len(line.text.rstrip())]
        if line.text.rstrip(" ").endswith("\t")
        else line[tabs:]
        for line in lines
    ]
    if spaced := _spaced(lines, legends):
        return Grid(spaced, ("with spaces between cells",))
    return Grid([Tokens(line.text, line.line, line.columns) for line in lines])


def _is_cell(text: str) -> bool:
    return len(token(text)) == 1 or bool(NUMBER.fullmatch(token(text)))


def _separates(separator: str, lines: Sequence[Row]) -> bool:
    """Whether most lines hold it, and most of what it divides them into is single cells."""
    fields = [
        x for line in lines[:20] for x in line.text.strip("[] ").split(separator) if x.strip()
    ]
    most_lines = 2 * sum(separator in line.text for line in lines) > len(lines)
    return most_lines and 2 * sum(map(_is_cell, fields)) > len(fields)


def _between(separator: str, line: Row) -> Tokens:
    parts = line.text.split(separator)
    begins = accumulate((len(part) + 1 for part in parts), initial=line.column(0))
    columns = [at + len(x) - len(x.lstrip(" \"'")) for at, x in zip(begins, parts, strict=False)]
    return Tokens([*map(token, parts)], line.line, columns)


def _spaced(lines: Sequence[Row], legends: Sequence[Legend]) -> list[Tokens] | None:
    """The rows, if the spaces are there to separate tokens and not to be floor."""
    if not any(" " in line.text.strip() for line in lines):
        return None
    text, margin = "".join(line.text for line in lines), indent(lines)
    meaning = closest(legends, text).meaning
    meant = {meaning.get(each) for each in set(text) - {" "}}
    if not any(line.text[margin + 1 :: 2].strip() for line in lines):
        rows = [line[margin % 2 :: 2] for line in lines]
        top, *rest = (row.text.strip() for row in rows if not row.blank)
        solid_top = rest and " " not in top and len(top) >= max(map(len, rest))
        if FLOOR in meant or (WALL in meant and solid_top):
            return [Tokens(row.text, row.line, row.columns) for row in rows]
        if WALL in meant:
            raise Fault(
                "every second column is blank, so the spaces could be floor or only spacing.\n"
                "Write the floor as '.'."
            )
    words = [[*re.finditer(r"\S+", line.text)] for line in lines]
    even = len({len(row) for row in [x for x in words if x][1:]}) <= 1  # pandas' heading is shorter
    has_floor = FLOOR in meant or (None in meant and WALL not in meant)
    if has_floor and (even or " " not in meaning) and all(_is_cell(x[0]) for y in words for x in y):
        return [
            Tokens([token(x[0]) for x in row], line.line, [line.column(x.start()) for x in row])
            for line, row in zip(lines, words, strict=True)
        ]
    return None
