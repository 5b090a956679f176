"""A grid of characters to paint a maze on, with numpy, and where in its cell each one is."""

import numpy as np

from engine.support.arrays import Flags, Ints
from engine.worlds.tiles import FLOOR, START, WALL
from tui.style.theme import Theme
from tui.widgets.maze.layout import Axis, Fit
from tui.widgets.maze.picture import Picture

SPACE = ord(" ")
BOLD, REVERSE = 1, 2


class Canvas:
    """A glyph, an ink, a paper and an effect for each character of the view."""

    def __init__(self, picture: Picture, fit: Fit, down: Axis, across: Axis, theme: Theme) -> None:
        self.picture, self.scene, self.maze = picture, picture.scene, picture.maze
        self.theme, self.down, self.across = theme, down, across
        self.wide, self.tall = fit.widths[0], fit.heights[0]
        self.inside: Flags = (down.index >= 0)[:, None] & (across.index >= 0)
        self.state: Ints = (down.index[:, None] * self.maze.cols + across.index) * self.inside
        outside = ord(WALL) * (down.near[:, None] & across.near)
        self.symbol = np.where(self.inside, self.maze.plain_grid.ravel()[self.state], outside)
        self.floor: Flags = self.of(FLOOR) | self.of(START)

        self.x, self.y, self.width = across.within, down.within[:, None], across.size
        self.middle_row: Flags = self.inside & (self.y == (self.tall - 1) // 2)
        self.middle = middle = self.middle_of(self.width)
        self.centre: Flags = self.middle_row & (self.x == middle)
        # A letter and the agent stand on either side of the arrow, where there is room.
        letter, beside = (middle - 1).clip(min=0), middle + 1
        self.letter: Flags = self.middle_row & (self.x == letter)
        self.beside: Flags = self.middle_row & (self.x == np.where(beside < self.width, beside, 0))

        self.glyph: Ints = np.full(self.state.shape, SPACE)
        self.ink, self.paper, self.effect = np.zeros((3, *self.state.shape), np.int64)

    @staticmethod
    def middle_of(width: Ints) -> Ints:
        """The column of a cell's arrow. It leaves three to its right for a number."""
        return np.minimum((width - 1) // 2, width - 4).clip(min=width > 1)

    def of(self, symbol: str) -> Flags:
        """Where the map has one of our own six symbols, or a tile of that kind."""
        found: Flags = self.symbol == ord(symbol)
        return found

    def at(self, *states: int | None) -> Flags:
        marked = np.zeros(self.maze.grid.size, bool)
        marked[[state for state in states if state is not None]] = True
        return marked[self.state] & self.inside

    def corners(self, cells: Flags) -> list[tuple[int, int, int]]:
        """The top left of each of these cells that shows, even in part, and its state."""
        first_y, first_x = (
            np.diff(axis.index, prepend=-1) != 0 for axis in (self.down, self.across)
        )
        ys, xs = np.nonzero(cells & first_y[:, None] & first_x)
        tops, lefts = ys - self.down.within[ys], xs - self.across.within[xs]
        return list(zip(tops.tolist(), lefts.tolist(), self.state[ys, xs].tolist(), strict=True))

    def put(self, where: Flags, glyph: str, ink: int | None = None, effect: int = 0) -> None:
        self.glyph[where] = ord(glyph)
        self.effect[where] |= effect
        if ink is not None:
            self.ink[where] = ink

    def fill(self, where: Flags, paper: int) -> None:
        """A new ground, under what is already written there."""
        self.paper[where], self.ink[where] = paper, self.theme.readable_on[paper]

    def write(self, y: int, x: int, text: str) -> tuple[int, slice]:
        """Returns where it went. A number that would be cut off is left out."""
        height, width = self.glyph.shape
        if not (0 <= y < height and 0 <= x <= width - len(text)):
            return 0, slice(0)
        self.glyph[y, x : x + len(text)] = list(map(ord, text))
        return y, slice(x, x + len(text))

    def codes(self) -> Ints:
        """One number for each character, as `unpack` reads it."""
        shows = (self.glyph != SPACE) | (self.effect >= REVERSE)
        return pack(self.glyph, self.ink * shows, self.paper, self.effect * shows)


def pack(glyph: Ints, ink: Ints | int, paper: Ints | int = 0, effect: Ints | int = 0) -> Ints:
    return glyph << 18 | ink << 10 | paper << 2 | effect


def unpack(code: int) -> tuple[str, int, int, int]:
    return chr(code >> 18), code >> 10 & 255, code >> 2 & 255, code & 3


def code_points(text: str) -> Ints:
    return np.array(list(map(ord, text)))
