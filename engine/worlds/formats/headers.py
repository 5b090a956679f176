"""What stands above or beside a grid: a title, a line with its size, and pandas' labels."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from engine.worlds.formats.legends import Legend, closest
from engine.worlds.formats.source import Row
from engine.worlds.formats.tokens import Grid, Tokens
from engine.worlds.tiles import FLOOR, WALL

_SIZE = re.compile(r"[#\s]*([1-9][0-9]{0,2})(?:[\s,;x×]+([1-9][0-9]{0,2}))?[\s,;]*")
_MOST_ABOVE = 30  # lines
_RULE = re.compile(r"\s*([=_~-])\1{2,}\s*")


def header_length(lines: Sequence[Row], legends: Sequence[Legend]) -> int:
    """How many lines at the top are a title, its underline, or the maze's size."""
    filled, length = [line for line in lines if line.text.strip(" \t,;")], 0
    for place, line in enumerate(filled[:_MOST_ABOVE]):
        rule = _RULE.fullmatch(line.text) if length else None
        underline = rule and not any(rule[1] in legend.meaning for legend in legends)
        if not (
            underline or _is_words(line.text, legends) or _is_size(line.text, filled[place + 1 :])
        ):
            break
        length = lines.index(line) + 1
    return length


def _is_size(text: str, below: Sequence[Row]) -> bool:
    """It must be that of the rows below it, and not look like one of them."""
    if not (found := _SIZE.fullmatch(text)) or len(below) < 2:
        return False
    like_a_row = len(text.strip()) == len(below[0].text.strip()) and text.strip().isdigit()
    last = below[-1].text.strip()
    fields = len(re.split(r"[\s,;]+", last))
    widths = [fields] if re.search("[,;\t]", last) else [fields, len(last), len(below[0].text)]
    sizes = [sorted(map(str, (len(below), each))) for each in widths] + [[str(len(below))]]
    return not like_a_row and sorted(filter(None, found.groups())) in sizes


def _is_words(text: str, legends: Sequence[Legend]) -> bool:
    """Rather than a first row with a slip of the finger in it, or one such as NaN,0,1."""
    if not re.search(r"[^\W\d_]{3}", text) or re.search(r"(?i)\b(true|false)\b", text):
        return False
    meaning, words = closest(legends, text).meaning, text.split()
    ground = {each for each, ours in meaning.items() if ours in (WALL, FLOOR)} - {" "}
    if ground & {*map(str.strip, re.split("[,;\t|]", text))}:
        return False
    foreign = [each for each in text if each.isalnum() and each not in meaning]
    fewest = 1 if re.fullmatch(r"[A-Z][a-z]{2,}[\s\d,;]*", text.strip()) else 2
    wordy = len(set(foreign)) >= fewest and len(foreign) > sum(each in ground for each in text)
    return text.startswith("sep=") or (wordy and 2 * sum(x in ground for x in words) <= len(words))


def without_labels(grid: Grid, known: Collection[str]) -> Grid:
    """The row and the column that only count the others."""

    def counts(cells: Sequence[str], fewest: int) -> bool:
        numbers = ([str(first + n) for n in range(len(cells))] for first in (0, 1))
        return len(cells) >= fewest and [*cells] in numbers and not {*cells} <= {*known}

    rows = [row for row in grid.rows if "".join(row.cells).strip()]
    top = [each for each in rows[0].cells if each != " "]
    cornered = len(rows) > 1 and len(top) == len(rows[1].cells) - 1 and top[:2] == ["0", "1"]
    indexed = [row.cells[0] for row in rows[1:]] == [*map(str, range(len(rows) - 1))]
    both = cornered and indexed
    headed = both or (counts(top, 4) and len(rows) > 1)
    below = grid.rows[grid.rows.index(rows[0]) + 1 :] if headed else grid.rows
    if both or counts([row.cells[0] for row in (rows[1:] if headed else rows)], 4):
        below = [Tokens(row.cells[1:], row.line, row.columns[1:]) for row in below]
    elif not headed:
        return grid
    return replace(grid, rows=below, remarks=(*grid.remarks, "without its row or column numbers"))
