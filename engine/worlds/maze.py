"""A maze: a grid of cells, and nothing about rewards or learning."""

from dataclasses import dataclass, replace
from functools import cached_property
from operator import index

import numpy as np

from engine.errors import QmazeError
from engine.mdp.graph import Graph
from engine.settings import MAX_SIDE
from engine.support.arrays import Codes, Flags

Cell = tuple[int, int]  # (row, col) from the top left

WALL, FLOOR, START, GOAL, TRAP, CLIFF = SYMBOLS = "#", ".", "S", "G", "T", "C"
ACTIONS = ("up", "down", "left", "right")
MOVES = ((-1, 0), (1, 0), (0, -1), (0, 1))


@dataclass(frozen=True)
class Maze:
    """Rows of symbols. A cell's state is row · cols + col, walls included."""

    lines: tuple[str, ...]
    push: tuple[int, ...] = ()  # by column: how far the wind lifts an agent that leaves it

    def __post_init__(self) -> None:
        object.__setattr__(self, "push", tuple(map(index, self.push)))
        text = "".join(self.lines)
        if not text or any(len(line) != self.cols for line in self.lines):
            raise QmazeError("A maze needs one or more rows, all of one length.")
        if max(self.shape) > MAX_SIDE:
            raise QmazeError(
                f"The maze is {self.rows}×{self.cols}; the limit is {MAX_SIDE}×{MAX_SIDE}."
            )
        if unknown := set(text) - set(SYMBOLS):
            raise QmazeError(f"Unknown symbol {min(unknown)!r}. Use {' '.join(SYMBOLS)}.")
        if text.count(START) != 1 or GOAL not in text:
            raise QmazeError("A maze needs exactly one start and at least one goal.")
        if self.push and len(self.push) != self.cols:
            raise QmazeError(f"push has {len(self.push)} numbers for {self.cols} columns.")

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def __getitem__(self, cell: Cell) -> str:
        return self.lines[cell[0]][cell[1]]

    @property
    def rows(self) -> int:
        return len(self.lines)

    @property
    def cols(self) -> int:
        return len(self.lines[0])

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.cols

    @cached_property
    def start(self) -> Cell:
        return self.cell("".join(self.lines).index(START))

    def state(self, cell: Cell) -> int:
        return cell[0] * self.cols + cell[1]

    def cell(self, state: int) -> Cell:
        return divmod(int(state), self.cols)

    @cached_property
    def grid(self) -> Codes:
        """The symbols' character codes, as a read-only (rows, cols) array."""
        return np.frombuffer("".join(self.lines).encode(), np.uint8).reshape(self.shape)

    def where(self, *symbols: str) -> Flags:
        """Which cells hold one of these symbols."""
        found: Flags = np.logical_or.reduce([self.grid == ord(symbol) for symbol in symbols])
        return found

    def painted(self, changes: dict[Cell, str]) -> "Maze":
        """A copy with some cells changed."""
        lines = list(self.lines)
        for (row, col), symbol in changes.items():
            lines[row] = lines[row][:col] + symbol + lines[row][col + 1 :]
        return replace(self, lines=tuple(lines))

    @cached_property
    def loops(self) -> int:
        """Independent loops among the open cells joined to the start: E − V + 1."""
        opened = ~self.where(WALL)
        state = np.arange(opened.size).reshape(self.shape)
        across = state[:, :-1][opened[:, :-1] & opened[:, 1:]]
        down = state[:-1][opened[:-1] & opened[1:]]
        tails, heads = np.r_[across, down], np.r_[across + 1, down + self.cols]
        graph = Graph(opened.size, np.r_[tails, heads], np.r_[heads, tails])
        joined = graph.distances([self.state(self.start)]) >= 0
        return int(joined[tails].sum() - joined.sum() + 1)
