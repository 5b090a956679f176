"""Names for the kinds of array that the engine passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Codes = NDArray[np.uint8]


def summed(places: Ints, values: Floats, size: int | None = None) -> Floats:
    """The sum of the values at each place. Unlike `np.bincount`, it takes complex ones too."""
    sums = np.zeros(places.max(initial=-1) + 1 if size is None else size, values.dtype)
    np.add.at(sums, places, values)
    return sums
