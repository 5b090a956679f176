"""V = R + PR + P²R + …, for states so widely linked that no cut would part them.

There, a few steps are enough to forget where the agent began. The terms then shrink all alike, and
the rest of the series can be summed at once (MacQueen's bounds).
"""

import numpy as np

from engine.errors import QmazeError
from engine.support.arrays import Floats, Ints, summed

_MOST_TERMS = 3000


class Series:
    def __init__(self, tails: Ints, heads: Ints, size: int) -> None:
        self._tails, self._heads, self._size = tails, heads, size

    def solve(self, weights: Floats, leaks: Floats, rewards: Floats) -> Floats:
        leaving = leaks + summed(self._tails, weights, self._size)
        weights = weights / leaving[self._tails]
        term = rewards / leaving
        ending = leaks / leaving
        values, going_on = np.zeros_like(term), np.ones_like(ending)
        for _ in range(_MOST_TERMS):
            values, going_on = values + term, going_on - ending
            term, ending = (
                summed(self._tails, weights * each[self._heads], self._size)
                for each in (term, ending)
            )
            # The endings to come sum to `going_on`, so each bound on this ratio bounds the rest.
            may_end = ending != 0
            if not term[~may_end].any():
                ratios = term[may_end] / ending[may_end]
                ratio = ratios.mean() if len(ratios) else 0.0
                whole: Floats = values + ratio * going_on
                doubt = np.abs(ratios - ratio).max(initial=0) * np.abs(going_on).max()
                if doubt <= 1e-13 * np.abs(whole).max():
                    return whole
        raise QmazeError(
            "This world branches too widely to be solved directly within 1 GB, and its values "
            f"had not settled after {_MOST_TERMS:,} sweeps. Use a lower γ."
        )
