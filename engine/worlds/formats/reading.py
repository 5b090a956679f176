"""From a grid of tokens to a maze that can be played, and a sentence on how it was read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from string import ascii_lowercase

from engine.mdp import Event
from engine.settings import MAX_SIDE, Settings
from engine.support.wording import printable, quoted
from engine.worlds.dynamics import maze_mdp
from engine.worlds.formats.legends import LEGENDS, PAC_MAN, ROLES, Legend, closest, overlaid
from engine.worlds.formats.margins import squared
from engine.worlds.formats.source import PAST_THE_LIMIT, Fault, Row
from engine.worlds.formats.tokens import NUMBER, Grid
from engine.worlds.maze import Cell, Maze
from engine.worlds.tiles import FLOOR, STANDARD, START, WALL, Tile
from engine.worlds.world import World

_CS188 = {"step_reward": 0.0, "bump_reward": 0.0, "gamma": 0.9}


@dataclass(frozen=True)
class Reading:
    """What is known of a map before it is read."""

    legend: str | None = None
    ends: Mapping[str, Cell] = field(default_factory=dict)  # --start and --goal
    push: Sequence[int] = ()
    tiles: Mapping[str, Tile] = field(default_factory=dict)  # with any, nothing is guessed
    rules: Settings = field(default_factory=Settings)  # under which a goal must be within reach
    needs_goal: bool = True
    from_python: bool = False
    takes_flags: bool = True  # a map in a lesson, a figure or a level must say it all itself

    @property
    def flags(self) -> tuple[str, ...]:
        told = {"legend": self.legend, **{end: "{},{}".format(*x) for end, x in self.ends.items()}}
        return tuple(word for name, value in told.items() if value for word in (f"--{name}", value))

    def legends(self, tokens: Collection[str] = ()) -> Sequence[Legend]:
        own = {" ": FLOOR, **{each: each for each in (*STANDARD, *self.tiles)}}
        return [Legend("its tiles", own)] if self.tiles else overlaid(self.legend, tokens)


class Unmarked(Fault):
    def __init__(self, end: str, guess: Cell) -> None:
        super().__init__(f"there is no {end}. Mark it, or give --{end} ROW,COL.")
        self.end, self.guess = end, {end: guess}


class UnknownSymbol(Fault):
    """The legend has no meaning for it."""


def tiled(grid: Grid, how: Reading) -> World:
    used = {*chain.from_iterable(row.cells for row in grid.rows)}
    legend, settings = closest(how.legends(used), used), {}
    if not (how.legend or how.tiles) and (exits := _exits(used, grid)):
        legend = Legend("a CS188 grid, whose numbers are exits", {**LEGENDS[0].meaning, **exits})
        tiles = {
            x: Tile("goal" if float(pay) > 0 else "trap", float(pay)) for pay, x in exits.items()
        }
        how, settings = replace(how, tiles=tiles, needs_goal=False), _CS188
    drawn = _Map(_rows(grid, legend, used), [*grid.remarks])
    numeric = not how.tiles and all(map(NUMBER.fullmatch, used - {" "}))
    for end, needed in ("start", True), ("goal", how.needs_goal or numeric or legend is PAC_MAN):
        if end in how.ends:
            drawn.mark(end, how.ends[end])
        elif ROLES[end] not in drawn.text and (needed or grid.ends.get(end)):
            drawn.supply(end, grid.ends, may_guess=numeric)
        if end == "start" or legend is PAC_MAN:
            drawn.refuse_a_second(end)
    read_as = printable(f"as {legend.name} ({legend.key(used)})")
    maze = drawn.playable(how, "" if how.tiles else f"\nIt was read {read_as}.")
    note = ", ".join([f"Read {read_as}", f"{maze.rows}×{maze.cols}", *drawn.remarks]) + "."
    return World(maze, note=note if settings or not how.tiles else "", settings=settings)


def _exits(used: set[str], grid: Grid) -> dict[str, str]:
    """In a list of cells with a start, blanks and no goal: a symbol for each number."""
    numbers = sorted(filter(NUMBER.fullmatch, used))
    listed = not isinstance(grid.rows[0].cells, str)
    may_be_a_sheet = WALL not in used and {*numbers} <= {"0", "1"}
    if not listed or may_be_a_sheet or not {START, " "} <= used <= {START, WALL, " ", *numbers}:
        return {}
    return dict(zip(numbers, ascii_lowercase, strict=False))


def _rows(grid: Grid, legend: Legend, used: set[str]) -> list[Row]:
    """In our own symbols."""
    meaning, blank = {**legend.meaning, " ": " "}, legend.meaning.get(" ", "")
    reading = f"reading it as {legend.name}."
    if unknown := used - meaning.keys():
        cells, line, columns = next(row for row in grid.rows if unknown.intersection(row.cells))
        at = next(at for at, each in enumerate(cells) if each in unknown)
        if legend is PAC_MAN and cells[at] == "G":
            raise Fault(f"a ghost 'G', {reading}", line, columns[at])
        raise UnknownSymbol(f"unknown symbol {quoted(cells[at])}, {reading}", line, columns[at])
    ours = [Row("".join([meaning[x] for x in cells]), line, at) for cells, line, at in grid.rows]
    rows = squared(ours, blank)
    if not blank and (gapped := next((row for row in rows if " " in row.text), None)):
        raise gapped.fault(gapped.text.index(" "), f"an empty cell, {reading}")
    return [replace(row, text=row.text.replace(" ", blank)) for row in rows]


class _Map:
    """The cells end to end, as its start and goal are put right."""

    def __init__(self, rows: Sequence[Row], remarks: list[str]) -> None:
        self.rows, self.remarks, self.width = rows, remarks, len(rows[0].text)
        self.text = "".join(row.text for row in rows)
        self.size = f"{len(rows):,}×{self.width:,}"
        if max(len(rows), self.width) > MAX_SIDE:
            raise Fault(f"the maze is {self.size}, which is {PAST_THE_LIMIT}.")

    def mark(self, end: str, cell: Cell) -> None:
        (row, col), mark = cell, ROLES[end]
        at, advice = row * self.width + col, "Count ROW,COL from 0."
        if col >= self.width or at >= len(self.text):
            raise Fault(f"the {end}, {row},{col}, is outside this {self.size} maze. {advice}")
        if self.text[at] not in (FLOOR, mark):
            what = next((role for role, ours in ROLES.items() if ours == self.text[at]), "tile")
            raise Fault(f"the {end}, {row},{col}, is on a {what}. {advice}")
        text = self.text.replace(mark, FLOOR)
        self.text = text[:at] + mark + text[at + 1 :]

    def supply(self, end: str, beside: Mapping[str, Cell | None], *, may_guess: bool) -> None:
        """An end that is not marked: as told beside the grid, or the first or last floor."""
        if cell := beside.get(end):
            self.remarks.append(f"with the {end} at {cell[0]},{cell[1]}")
        elif end in beside or FLOOR not in self.text:
            raise Fault(
                f"there is no {end} that is plain to see. Mark it, or give --{end} ROW,COL."
            )
        else:
            which, find = ("first", str.find) if end == "start" else ("last", str.rfind)
            cell = divmod(find(self.text, FLOOR), self.width)
            if not may_guess:
                raise Unmarked(end, cell)
            self.remarks.append(f"with the {which} open cell as {end}")
        self.mark(end, cell)

    def refuse_a_second(self, end: str) -> None:
        first = self.text.find(ROLES[end])
        if (second := self.text.find(ROLES[end], first + 1)) >= 0:
            problem = "second {} (the first is at {}:{}). Keep one.".format(
                end, *self._place(first)
            )
            raise Fault(problem, *self._place(second))

    def playable(self, how: Reading, advice: str) -> Maze:
        text, width = self.text, self.width
        if how.push and len(how.push) != width:
            raise Fault(f"push has {len(how.push)} numbers, and the map has {width} columns.")
        lines = tuple(text[at : at + width] for at in range(0, len(text), width))
        maze = Maze(lines, tuple(how.push), how.tiles)
        goals = [symbol for symbol, tile in maze.present.items() if tile.kind == "goal"]
        mdp = maze_mdp(maze, how.rules)
        self.remarks += [] if goals else ["with no goal"]
        # A cliff may lead on to a goal, and that is no route, so every move is looked at then.
        if goals and mdp.shortest is None and not (mdp.event[mdp.reachable] == Event.GOAL).any():
            line, column = self._place(text.find(START))
            problem = f"the goal cannot be reached from the start at {line}:{column}.{advice}"
            raise Fault(problem, *self._place(text.find(goals[0])))
        return maze

    def _place(self, at: int) -> tuple[int, int]:
        """Its line and column in the file."""
        row = self.rows[at // self.width]
        return row.line, row.column(at % self.width)
