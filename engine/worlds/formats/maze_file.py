"""Reading a maze. Where that fails or is in doubt, the message offers flags that work."""

import re
import shlex
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from engine.errors import QmazeError
from engine.settings import MAX_SIDE
from engine.support.wording import count
from engine.worlds.formats import drawing, headers, literals, tokens
from engine.worlds.formats.guesses import ONE_IS_WALL, ZERO_IS_WALL, in_doubt, legends_to_try
from engine.worlds.formats.legends import ROLES
from engine.worlds.formats.reading import Reading, UnknownSymbol, Unmarked, tiled
from engine.worlds.formats.source import PAST_THE_LIMIT, Fault, numbered
from engine.worlds.formats.tokens import Grid
from engine.worlds.world import World

_MOST_COLUMNS = 32 * MAX_SIDE  # room for the largest maze, written out as long decimals
_AS_TYPED = str.maketrans("\N{NO-BREAK SPACE}“”‘’", " \"\"''")
_MOST_TRIED = 300_000  # cells, over all the guesses, so that a refusal is quick


def pasted(text: str) -> Grid:
    text = re.sub(r"(?m)^```[^\r\n]*", "", text.translate(_AS_TYPED))
    return literals.in_code(text) or Grid(lines=numbered(text))


def read_maze(source: Grid, how: Reading) -> World:
    grid = _cut(source, how)
    counts = Counter(chain.from_iterable(row.cells for row in grid.rows))
    try:
        world = tiled(grid, how)
    except Fault as fault:
        if not how.takes_flags:
            if isinstance(fault, Unmarked):
                raise Fault(f"there is no {fault.end}. Mark it with {ROLES[fault.end]}.") from None
            raise
        guesses = islice(legends_to_try(counts, how), 1 + _MOST_TRIED // counts.total())
        found = filter(None, (_tried(source, how, each) for each in guesses))
        offers = "\nor with ".join(_spelt(each) for each, _ in islice(found, 2))
        more = f"\nIt can be read with {offers}" if offers else ""
        if isinstance(fault, UnknownSymbol) and not (offers or how.tiles):
            more = "\nFix it, or say what it is, as in --legend wall=w,floor=-,start=a,goal=g"
        raise Fault(f"{fault}{more}", fault.line, fault.column) from None
    unsaid = {"0", "1"} <= counts.keys() and not re.search("(?i)wall|floor", how.legend or "")
    swapped = _tried(source, how, ZERO_IS_WALL) if unsaid and not how.tiles else None
    if swapped and in_doubt(world, swapped[1]) and (usual := _tried(source, how, ONE_IS_WALL)):
        raise Fault(
            f"either 0 or 1 could be the wall here.\nIf 0 is, use {_spelt(swapped[0])}\n"
            f"If 1 is, use {_spelt(usual[0])}"
        )
    return world


def _cut(source: Grid, how: Reading) -> Grid:
    legends, grid = how.legends(), source
    for line in source.lines:
        if (length := len(line.text)) > _MOST_COLUMNS:
            raise Fault(f"this line has {length:,} characters, {PAST_THE_LIMIT}.", line.line)
    above = 0 if how.tiles else headers.header_length(source.lines, legends)
    if any(line.text.strip(" \t,;[]").strip() for line in source.lines[above:]):
        lines, dashes = source.lines[above:], any("-" in each.meaning for each in legends)
        grid = (not (dashes or how.tiles) and drawing.drawn(lines)) or tokens.cut(lines, legends)
        grid = grid if how.tiles else headers.without_labels(grid, legends[-1].meaning)
        remarks = (
            (*grid.remarks, f"below {count(above, 'line')} of heading") if above else grid.remarks
        )
        grid = replace(grid, remarks=remarks, ends={**grid.ends, **source.ends})
    if not any("".join(row.cells).strip() for row in grid.rows):
        raise Fault("there is no grid here. A maze is rows of symbols, such as S.#.G")
    return grid


def _tried(source: Grid, how: Reading, more: str) -> tuple[Reading, World] | None:
    """With more of a legend, and with any ends that it then needs; if that can be read."""
    how = replace(how, legend=",".join(filter(None, (how.legend, more))) or None)
    with suppress(Fault, QmazeError):
        grid = _cut(source, how)
        while True:
            try:
                return how, tiled(grid, how)
            except Unmarked as lack:
                how = replace(how, ends={**how.ends, **lack.guess})
    return None


def _spelt(how: Reading) -> str:
    told = {"legend": how.legend, **how.ends}
    keywords = "".join(f", {name}={value!r}" for name, value in told.items() if value)
    return f"engine.load_world(…{keywords})" if how.from_python else shlex.join(how.flags)
