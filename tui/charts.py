"""Charts made of characters."""

import numpy as np

from engine.arrays import Floats
from engine.statistics import binned

_EIGHTHS = np.array(list(" ▁▂▃▄▅▆▇█"))


def bars(values: Floats, width: int, height: int, low: float, high: float) -> list[str]:
    """A sparkline, `height` rows tall. More values than columns are averaged into them."""
    shares = (np.nan_to_num(binned(values, width)) - low) / ((high - low) or 1.0)
    levels = (1 + np.clip(shares, 0, 1) * (8 * height - 1)).round().astype(int)
    eighths = np.clip(levels - 8 * np.arange(height)[::-1, None], 0, 8)
    return ["".join(row) for row in _EIGHTHS[eighths].tolist()]


def lines(
    curves: list[Floats], width: int, height: int, low: float, high: float
) -> list[list[int]]:
    """Several curves on one grid. Each cell holds the index of the curve in it, or −1."""
    grid = np.full((height, width), -1)
    for index, curve in enumerate(curves):
        spread = np.interp(np.linspace(0, 1, width), np.linspace(0, 1, len(curve)), curve)
        rows = ((high - spread) / ((high - low) or 1.0) * (height - 1)).round().astype(int)
        for column in np.flatnonzero((rows >= 0) & (rows < height)):
            # Where curves overlap they take turns, so that none is hidden.
            if grid[rows[column], column] < 0 or column % (index + 1) == 0:
                grid[rows[column], column] = index
    return list(grid.tolist())
