"""Fitting a maze into a rectangle of characters: how big its cells are, and which part shows."""

from dataclasses import dataclass

import numpy as np

from engine.support.arrays import Flags, Ints

MOST_HEIGHT = 7


@dataclass(frozen=True, eq=False)
class Axis:
    """For each character along one side: its row or column of the maze, or −1 in the margin."""

    index: Ints
    within: Ints  # how far into its cell the character is
    size: Ints  # of that cell
    near: Flags  # within the maze, or the outer wall drawn round it
    starts: Ints  # the first character of each row or column of the maze, in view or not
    scroll: int
    hidden: tuple[bool, bool]  # whether there is more maze before, and after

    @classmethod
    def of(
        cls,
        count: int,
        sizes: tuple[int, int],
        room: int,
        focus: int | None,
        scroll: int,
        unit: int = 1,
    ) -> Axis:
        """`sizes` are of the even and the odd cells. It scrolls in jumps, which sends less."""
        each = np.resize(sizes, count)
        starts = np.r_[0, each.cumsum()]
        total = int(starts[-1])
        if total <= room:
            scroll = -((room - total) // (2 * unit) * unit)
        else:
            if focus is not None:
                before, after = starts[focus] - scroll, scroll + room - starts[focus + 1]
                if min(before, after) < room // 8:
                    scroll = int(starts[focus] + each[focus] // 2) - room // 2
                    scroll = int(starts[np.abs(starts - scroll).argmin()]) if scroll > 0 else -1
            scroll = min(max(scroll, -1), total + 1 - room)
        at = np.arange(room) + scroll
        index = np.where((at >= 0) & (at < total), np.searchsorted(starts, at, "right") - 1, -1)
        return cls(
            index,
            within=at - starts[index],
            size=each[index],
            near=(at >= -1) & (at <= total),
            starts=starts - scroll,
            scroll=scroll,
            hidden=(scroll > 0, scroll + room < total),
        )


@dataclass(frozen=True)
class Fit:
    widths: tuple[int, int]
    heights: tuple[int, int]
    halves: bool = False  # heights are in half-rows, drawn with ▀


def fit(
    rows: int, cols: int, width: int, height: int, *, halves: bool, least: tuple[int, int]
) -> Fit:
    """The largest cells that fit. Below `least`, or below the smallest there are, it scrolls."""
    wide, tall = width // cols, height // rows
    tall = min(tall, (wide + 1) // 2, MOST_HEIGHT)
    tall -= tall % 2 if least[1] > 1 else 0  # less its gutter, a box needs a middle row
    wide = min(wide, max(2 * tall + 1, least[0] + tall if least[1] > 1 else least[0]))
    if wide >= max(2, least[0]) and tall >= least[1]:
        return Fit((wide, wide), (tall, tall))
    if least > (1, 1):
        return Fit((least[0],) * 2, (least[1],) * 2)
    # Generated mazes have their walls in the odd rows and columns, which can well be thinner.
    thin_columns = cols + (cols + 1) // 2 <= width
    if rows <= height or not halves:
        return Fit((2, 2) if 2 * cols <= width else (2, 1) if thin_columns else (1, 1), (1, 1))
    if thin_columns and rows + (rows + 1) // 2 <= 2 * height:
        return Fit((2, 1), (2, 1), halves=True)
    return Fit((1, 1), (1, 1), halves=True)
