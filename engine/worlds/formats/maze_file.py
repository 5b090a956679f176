"""From lines of text to a Maze that can be played, and a sentence on how they were read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from engine.errors import QmazeError
from engine.mdp import Event
from engine.settings import MAX_SIDE, Settings
from engine.support.arrays import Flags
from engine.support.wording import printable
from engine.worlds.dynamics import maze_mdp
from engine.worlds.formats import drawing, layouts
from engine.worlds.formats.layouts import lines_text
from engine.worlds.formats.legends import EXAMPLE, LEGENDS, Legend, closest
from engine.worlds.formats.margins import squared
from engine.worlds.formats.source import LINE_END, Fault, Row
from engine.worlds.formats.titles import title_length
from engine.worlds.maze import Maze
from engine.worlds.tiles import FLOOR, GOAL, STANDARD, START, WALL, Tile

_LIMIT = f"past the limit of {MAX_SIDE}×{MAX_SIDE} cells"
_MOST_LINES = 8 * MAX_SIDE  # room for the largest maze, drawn with tall rooms
_MOST_COLUMNS = 32 * MAX_SIDE  # or written out as long decimals

Place = tuple[Row, int]  # a row, and an index into it


def numbered(text: str) -> list[Row]:
    """The lines of a text. One with far too many is refused before any is looked at."""
    lines = LINE_END.split(text.rstrip("\r\n"), maxsplit=_MOST_LINES)
    if len(lines) > _MOST_LINES:
        raise Fault(f"there are over {_MOST_LINES:,} lines, which is {_LIMIT}.")
    return [Row.of(line, number) for number, line in enumerate(lines, start=1)]


@dataclass(frozen=True)
class Reading:
    """What is known of a map before it is read."""

    legend: Legend | None = None
    push: Sequence[int] = ()
    tiles: Mapping[str, Tile] = field(default_factory=dict)  # with any, nothing is guessed
    rules: Settings = field(default_factory=Settings)  # under which a goal must be within reach
    needs_goal: bool = True


def read_maze(lines: Sequence[Row], how: Reading | None = None) -> tuple[Maze, str]:
    """The maze, by the legend given or by the one that fits the whole text; and a note of which."""
    how, lines = how or Reading(), [_checked(line) for line in lines]
    if how.tiles:
        return _with_tiles(lines, how), ""
    given = how.legend
    legends = (given,) if given else LEGENDS
    titled = title_length(lines, legends)
    rows, remarks = _rows(lines[titled:], legends)
    legend = closest(legends, lines_text(rows))
    _refuse_unknown(rows, legend)
    rows = squared(rows, legend)
    _refuse_unknown(rows, legend, spaces=True)
    text = lines_text(rows)

    rows = [
        replace(row, text=row.text.translate(str.maketrans({**legend.meaning}))) for row in rows
    ]
    if set(text) <= {"0", "1"}:
        rows = _first_to_last(rows)
        remarks.append("from the first open cell to the last")
    if titled:
        remarks.append(f"below a title that ends on line {lines[titled - 1].line}")
    if not given and {"0", "1"} <= set(text):
        _refuse_if_zero_may_be_wall(text, rows)
    maze = _playable(rows, legend, how)
    if GOAL not in maze.present:
        remarks.append("with no goal")
    form = f"Read as {legend.name} ({legend.key(text)}), {maze.rows}×{maze.cols}"
    return maze, printable(", ".join([form, *remarks]) + ".")


def _with_tiles(lines: Sequence[Row], how: Reading) -> Maze:
    legend = Legend("its tiles", {" ": FLOOR, **{each: each for each in (*STANDARD, *how.tiles)}})
    rows = layouts.split(lines, (legend,))[0] if lines_text(lines).strip() else []
    if all(row.blank for row in rows):
        raise Fault("there is no grid here. A map is rows of symbols, such as S.#.G")
    if unknown := set(lines_text(rows)) - set(legend.meaning):
        row, index = _find(rows, "".join(unknown))[0]
        symbol = row.text[index]
        raise row.fault(index, f"no tile is called {symbol!r}. Fix it, or add it to tiles.")
    rows = [replace(row, text=row.text.replace(" ", FLOOR)) for row in squared(rows, legend)]
    return _playable(rows, legend, how)


def _checked(line: Row) -> Row:
    if len(line.text) > _MOST_COLUMNS:
        raise Fault(f"this line has {len(line.text):,} characters, which is {_LIMIT}.", line.line)
    if line.text.startswith("```"):  # pasted from Markdown
        return line[:0]
    return replace(line, text=line.text.replace("\N{NO-BREAK SPACE}", " "))


def _rows(lines: Sequence[Row], legends: Sequence[Legend]) -> tuple[list[Row], list[str]]:
    """One character for each cell, and remarks on how the lines were cut."""
    if not lines_text(lines).strip(" \t,;[]").strip():
        raise Fault("there is no grid here. A maze is rows of symbols, such as S.#.G")
    if drawing.is_drawing(lines) and not any("-" in legend.meaning for legend in legends):
        drawn = drawing.rooms(lines)
        rows, remarks = drawing.with_ends(drawn), ["drawn with two moves from room to room"]
        remarks += ["with S and G placed for you"] if rows != drawn else []
    else:
        rows, between = layouts.split(lines, legends)
        remarks = [f"with {between} between cells"] if between else []
    if all(row.blank for row in rows):
        raise Fault("there is no grid here: every cell is empty.")
    return rows, remarks


def _refuse_unknown(rows: Sequence[Row], legend: Legend, *, spaces: bool = False) -> None:
    known = {*legend.meaning} if spaces else {*legend.meaning, " "}
    if not (unknown := set(lines_text(rows)) - known):
        return
    row, index = _find(rows, "".join(unknown))[0]
    symbol = row.text[index]
    what = "an empty cell" if symbol == " " else f"unknown symbol {symbol!r}"
    raise row.fault(
        index, f"{what}, reading the file as {legend.name}.\nFix it, or use a legend: {EXAMPLE}"
    )


def _first_to_last(rows: Sequence[Row]) -> list[Row]:
    """An unmarked matrix starts at its first open cell and ends at its last."""
    text, width = _with_ends(lines_text(rows)), len(rows[0].text)
    return [replace(row, text=text[at * width :][:width]) for at, row in enumerate(rows)]


def _with_ends(cells: str) -> str:
    return GOAL.join(cells.replace(FLOOR, START, 1).rsplit(FLOOR, 1))


def _refuse_if_zero_may_be_wall(text: str, rows: Sequence[Row]) -> None:
    """Some write 1 for floor. Ask, if the 1s make a way that fills the grid, or the only one."""
    width, ours = len(rows[0].text), lines_text(rows)
    swap = {"0": WALL, "1": FLOOR}
    other = "".join(swap.get(each, meant) for each, meant in zip(text, ours, strict=True))
    if set(text) <= {"0", "1"}:
        other = _with_ends(other)
    usual, swapped = _walked(ours, width), _walked(other, width)
    if swapped is None:
        return
    grid, (down, across) = np.array(list(text)).reshape(-1, width), np.nonzero(swapped)
    fills = np.ptp(down) >= len(rows) - 3 and np.ptp(across) >= width - 3
    likely = _walled_by("0", grid) or text[0] == text[-1] == "1"
    if usual is not None and (_walled_by("1", grid) or not (fills and likely)):
        return
    marks = "".join(f",goal={each}" for each in "EF" if each in text.upper())
    offer = f"If 0 is the wall, add --legend wall=0,floor=1{marks}"
    if usual is None:
        raise Fault(f"the goal cannot be reached if 1 is the wall, but the 1s lead to it.\n{offer}")
    raise Fault(
        f"either 0 or 1 could be the wall here. {offer}\n"
        f"If 1 is, add --legend wall=1,floor=0{marks}"
    )


def _walled_by(symbol: str, grid: NDArray[np.str_]) -> bool:
    """All round, but for a way in and a way out."""
    gaps = grid != symbol
    return min(grid.shape) > 2 and bool(gaps.sum() - gaps[1:-1, 1:-1].sum() <= 2)


def _walked(cells: str, width: int) -> Flags | None:
    """The cells that an agent can get to, if these make a maze whose goal is among them."""
    try:
        maze = Maze(tuple(cells[at : at + width] for at in range(0, len(cells), width)))
    except QmazeError:
        return None
    mdp = maze_mdp(maze, Settings())
    return None if mdp.shortest is None else mdp.reachable.reshape(maze.shape) | maze.where(GOAL)


def _playable(rows: Sequence[Row], legend: Legend, how: Reading) -> Maze:
    height, width, push = len(rows), len(rows[0].text), how.push
    if max(height, width) > MAX_SIDE:
        raise Fault(f"the maze is {height:,}×{width:,}, which is {_LIMIT}.")
    _check_marks(rows, legend, START, "start", only_one=True)
    if how.needs_goal or legend.one_goal:
        _check_marks(rows, legend, GOAL, "goal", only_one=legend.one_goal)
    if push and len(push) != width:
        raise Fault(f"push has {len(push)} numbers, and the map has {width} columns.")
    maze = Maze(tuple(row.text for row in rows), tuple(push), how.tiles)
    goals = "".join(symbol for symbol, tile in maze.present.items() if tile.kind == "goal")
    mdp = maze_mdp(maze, how.rules)
    # A cliff may lead on to a goal, and that is no route, so every move is looked at then.
    if goals and mdp.shortest is None and not (mdp.event[mdp.reachable] == Event.GOAL).any():
        start, (row, index) = _find(rows, START)[0], _find(rows, goals)[0]
        problem = f"the goal cannot be reached from the start at {_where(start)}. Open a way to it."
        if not how.tiles:
            problem += f"\nThe file was read as {legend.name}; if that is wrong, give a --legend."
        raise row.fault(index, problem)
    return maze


def _check_marks(
    rows: Sequence[Row], legend: Legend, mark: str, role: str, *, only_one: bool
) -> None:
    places, symbol = _find(rows, mark), legend.symbol(mark)
    if not places:
        advice = f"Mark it with {symbol!r}, or name" if symbol else "Name"
        raise Fault(f"there is no {role}. {advice} its symbol: --legend {role}=X")
    if only_one and len(places) > 1:
        row, index = places[1]
        raise row.fault(
            index, f"second {role} {symbol!r} (the first is at {_where(places[0])}). Keep one."
        )


def _find(rows: Sequence[Row], symbols: str) -> list[Place]:
    """Where any of these symbols first comes, and where one comes next."""
    wanted = set(symbols)
    places = ((row, at) for row in rows for at, each in enumerate(row.text) if each in wanted)
    return list(islice(places, 2))


def _where(place: Place) -> str:
    row, index = place
    return f"{row.line}:{row.column(index)}"
