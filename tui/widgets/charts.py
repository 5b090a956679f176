"""Charts made of characters."""

import numpy as np

from engine.experiments.statistics import binned
from engine.support.arrays import Floats

_EIGHTHS = np.array(list(" ▁▂▃▄▅▆▇█"))


def bars(values: Floats, width: int, height: int, low: float, high: float) -> list[str]:
    """A sparkline, `height` rows tall. More values than columns are averaged into them."""
    shares = (np.nan_to_num(binned(values, width)) - low) / ((high - low) or 1.0)
    levels = (1 + np.clip(shares, 0, 1) * (8 * height - 1)).round().astype(int)
    eighths = np.clip(levels - 8 * np.arange(height)[::-1, None], 0, 8)
    return ["".join(row) for row in _EIGHTHS[eighths].tolist()]


def lines(
    curves: list[tuple[Floats, Floats]],
    end: float,
    width: int,
    height: int,
    low: float,
    high: float,
) -> list[list[int]]:
    """Curves of (x, y) on one grid, from 0 to `end`. Each cell holds a curve's index, or −1."""
    grid, at = np.full((height, width), -1), (np.arange(width) + 0.5) * end / width
    for index, (x, y) in enumerate(curves):
        spread = np.interp(at[: max(1, round(width * (x[-1] + x[0]) / end))], x, y)
        rows = ((high - spread) / ((high - low) or 1.0) * (height - 1)).round().astype(int)
        for column in np.flatnonzero((rows >= 0) & (rows < height)):
            # Where curves overlap they take turns, so that none is hidden.
            if grid[rows[column], column] < 0 or column % (index + 1) == 0:
                grid[rows[column], column] = index
    return list(grid.tolist())
