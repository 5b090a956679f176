"""A maze: a grid of symbols, and the tiles that they stand for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import index

import numpy as np

from engine.errors import QmazeError, TileError
from engine.mdp.graph import Graph
from engine.settings import MAX_SIDE
from engine.support.arrays import Codes, Flags
from engine.worlds.tiles import FLOOR, KINDS, STANDARD, START, Tile, check_symbol
lazy from engine.support.html import captioned

Cell = tuple[int, int]  # (row, col) from the top left


@dataclass(frozen=True)
class Maze:
    """Rows of symbols. A cell's state is row · cols + col, walls included."""

    lines: tuple[str, ...]
    push: tuple[int, ...] = ()  # by column: how far the wind lifts an agent that leaves it
    tiles: Mapping[str, Tile] = field(default_factory=dict, hash=False)  # besides our own

    def __post_init__(self) -> None:
        object.__setattr__(self, "push", tuple(map(index, self.push)))
        object.__setattr__(self, "lines", tuple(self.lines))
        object.__setattr__(self, "tiles", dict(self.tiles))
        text = "".join(self.lines)
        if not text or any(len(line) != self.cols for line in self.lines):
            raise QmazeError("A maze needs one or more rows, all of one length.")
        if max(self.shape) > MAX_SIDE:
            raise QmazeError(
                f"The maze is {self.rows}×{self.cols}; the limit is {MAX_SIDE}×{MAX_SIDE}."
            )
        if unknown := set(text) - set(self.legend):
            raise QmazeError(f"Unknown symbol {min(unknown)!r}. Use {' '.join(self.legend)}.")
        if text.count(START) != 1:
            raise QmazeError("A maze needs exactly one start.")
        if self.push and len(self.push) != self.cols:
            raise QmazeError(f"push has {len(self.push)} numbers for {self.cols} columns.")
        for symbol, tile in self.tiles.items():
            check_symbol(symbol, tile)
            if symbol in text and tile.to:
                self._check_landing(symbol, tile.to, text.count(tile.to))

    def _check_landing(self, symbol: str, to: str, places: int) -> None:
        if to not in self.legend or places != 1:
            found = f"the map has {places:,} of" if to in self.legend else "no tile is called"
            raise TileError(symbol, "to", f"{found} {to!r:.12}. It must mark exactly one cell.")
        if self.legend[to].kind == "wall":
            raise TileError(symbol, "to", f"{to!r} is a wall, where nothing can land.")

    def magnified(self, times: int) -> Maze:
        """With each cell made a square of so many to a side. The start is the first of its own."""
        text = "".join(
            ("".join(symbol * times for symbol in line) + "\n") * times for line in self.lines
        )
        before, start, after = text.partition(START)
        lines = f"{before}{start}{after.replace(START, FLOOR)}".splitlines()
        return Maze(tuple(lines), tuple(np.repeat(self.push, times).tolist()), self.tiles)

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def __repr__(self) -> str:
        return f"<Maze: {self.rows}×{self.cols}>"

    def _repr_html_(self) -> str:
        return captioned(str(self), "")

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
    def legend(self) -> dict[str, Tile]:
        """What each symbol does."""
        return {**STANDARD, **self.tiles}

    @cached_property
    def present(self) -> dict[str, Tile]:
        """The same, for the symbols that are on the map."""
        text = "".join(self.lines)
        return {symbol: tile for symbol, tile in self.legend.items() if symbol in text}

    @cached_property
    def start(self) -> Cell:
        return self.find(START)

    def find(self, symbol: str) -> Cell:
        return self.cell("".join(self.lines).index(symbol))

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
        wanted = np.zeros(128, bool)
        wanted[list(map(ord, symbols))] = True
        return wanted[self.grid]

    def of_kind(self, *kinds: str) -> Flags:
        return self.where(*(symbol for symbol, tile in self.legend.items() if tile.kind in kinds))

    @cached_property
    def plain_grid(self) -> Codes:
        """Like `grid`, with each declared tile as our own symbol for its kind."""
        plain = np.arange(128, dtype=np.uint8)
        for symbol in self.tiles.keys() - {START}:
            plain[ord(symbol)] = ord(KINDS[self.tiles[symbol].kind])
        return plain[self.grid]

    @cached_property
    def live(self) -> Flags:
        """The cells in which an agent can have a move to make."""
        stood_on = (x for x, tile in self.present.items() if tile.kind == "floor" or tile.leaving)
        return self.where(*stood_on, *(tile.to for tile in self.present.values() if tile.to))

    def painted(self, changes: dict[Cell, str]) -> Maze:
        """A copy with some cells changed."""
        lines = list(self.lines)
        for (row, col), symbol in changes.items():
            lines[row] = lines[row][:col] + symbol + lines[row][col + 1 :]
        return replace(self, lines=tuple(lines))

    @cached_property
    def loops(self) -> int:
        """Independent loops among the open cells joined to the start: E − V + 1."""
        opened = ~self.of_kind("wall")
        state = np.arange(opened.size).reshape(self.shape)
        across = state[:, :-1][opened[:, :-1] & opened[:, 1:]]
        down = state[:-1][opened[:-1] & opened[1:]]
        tails, heads = np.r_[across, down], np.r_[across + 1, down + self.cols]
        graph = Graph(opened.size, np.r_[tails, heads], np.r_[heads, tails])
        joined = graph.distances([self.state(self.start)]) >= 0
        return int(joined[tails].sum() - joined.sum() + 1)
