"""Solving V = R + γPV for a sparse P, in numpy alone and without ever building P.

With one successor for each state, pointer doubling does it. Otherwise, states are ordered by
breadth-first level, which makes I − γP block tridiagonal, and it is solved block by block.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.errors import QmazeError
from engine.mdp.graph import Graph
from engine.support.arrays import Flags, Floats, Ints

_BLOCK = 40  # thin levels are merged up to this many states, to make fewer calls
_MOST_ENTRIES = 10**8


class Links:
    """Which states can follow which: `heads[j, s]` is a successor of s wherever `used[j, s]`.

    The `far` links all lead to one state, as cliffs lead to the start. They would ruin the
    ordering, so that state's value is treated as one more unknown.
    """

    def __init__(self, heads: Ints, used: Flags, far: Flags) -> None:
        self.heads = heads
        self._near = used & ~far
        self._far = used & far

    def solve(self, weights: Floats, rewards: Floats) -> Floats:
        """V such that V[s] = rewards[s] + Σⱼ weights[j, s] · V[heads[j, s]]."""
        if np.count_nonzero(weights, axis=0).max() <= 1:
            only = (weights != 0).argmax(axis=0), np.arange(len(rewards))
            return _doubling(self.heads[only], weights[only], rewards)
        sent_far = (weights * self._far).sum(axis=0)
        own, share = self._bands.solve(weights[self._near], np.c_[rewards, sent_far]).T
        hub = self.heads[self._far][0] if sent_far.any() else 0
        values: Floats = own + share * own[hub] / (1 - share[hub])
        return values

    @cached_property
    def _bands(self) -> "_Bands":
        return _Bands(self.heads.shape[1], np.nonzero(self._near)[1], self.heads[self._near])


def _doubling(heads: Ints, weights: Floats, rewards: Floats) -> Floats:
    """Each round doubles how many steps ahead every state has summed."""
    while weights.any():
        rewards = rewards + weights * rewards[heads]
        weights, heads = weights * weights[heads], heads[heads]
    return rewards


class _Bands:
    """Where each link falls in the block tridiagonal matrix."""

    def __init__(self, size: int, tails: Ints, heads: Ints) -> None:
        levels = Graph(size, np.r_[tails, heads], np.r_[heads, tails]).levels()
        self.order = np.argsort(levels, kind="stable")
        place = np.argsort(self.order)

        # For each block: its rows, then its columns, which take in one level on either side.
        edges = [0, *np.bincount(levels).cumsum().tolist()]
        cuts = [0]
        for level, edge in enumerate(edges):
            if edge - edges[cuts[-1]] >= _BLOCK or edge == size:
                cuts.append(level)
        self.blocks = [
            (edges[top], edges[end], edges[max(top - 1, 0)], edges[min(end + 1, len(edges) - 1)])
            for top, end in pairwise(cuts)
        ]
        first, last, left, right = np.array(self.blocks).T
        if ((last - first) * np.maximum(right - last, last - first)).sum() > _MOST_ENTRIES:
            raise QmazeError("This world branches too widely to be solved exactly within 1 GB.")

        block = np.repeat(np.arange(len(first)), last - first)[place[tails]]
        entry = (place[tails] - first[block]) * (right - left)[block] + place[heads] - left[block]
        self.sorter = np.argsort(block, kind="stable")
        self.entries = entry[self.sorter]
        self.spans = list(pairwise([0, *np.bincount(block, minlength=len(first)).cumsum()]))

    def solve(self, weights: Floats, rewards: Floats) -> Floats:
        """Eliminate each block from the next, and then substitute backwards."""
        weights, values = weights[self.sorter], rewards[self.order]
        couplings = [np.empty((0, 0))]
        for (first, last, left, right), (begin, end) in zip(self.blocks, self.spans, strict=True):
            rows, columns = last - first, right - left
            band = np.zeros(rows * columns, weights.dtype)
            np.add.at(band, self.entries[begin:end], weights[begin:end])
            band = band.reshape(rows, columns)
            behind, ahead = band[:, : first - left], band[:, last - left :]
            own = np.eye(rows) - band[:, first - left : last - left]
            coupling = couplings[-1][len(couplings[-1]) - (first - left) :]
            own[:, : coupling.shape[1]] -= behind @ coupling
            known = values[first:last] + behind @ values[left:first]
            solved = np.linalg.solve(own, np.concatenate([ahead, known], axis=1))
            couplings.append(solved[:, : right - last])
            values[first:last] = solved[:, right - last :]
        for first, last, _, right in reversed(self.blocks):
            values[first:last] += couplings.pop() @ values[last:right]
        result = np.empty_like(values)
        result[self.order] = values
        return result
