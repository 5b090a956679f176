"""Solving V = R + γPV for a sparse P, in numpy alone and without ever building P.

A state can be taken out of the equations: whatever led to it then leads on to its successors, and
collects its reward on the way. Its own value is filled in afterwards. Corridors and dead ends
vanish like this, many states at a time, and `dissection` takes what is left.

Each state has a *leak*: the chance that nothing follows it, the discount included. With it,
1 − P(stay) is the sum of the ways out and not a difference, so no digits are lost even at γ = 1
(Grassmann, Taksar and Heyman's idea).
"""

from functools import cached_property

import numpy as np

from engine.exact.dissection import PIECE, Dissection, TooWideError
from engine.exact.series import Series
from engine.support.arrays import Flags, Floats, Ints, summed

_MOST_NEW_LINKS = 16  # a state goes only if its links in × its links out are no more than this


class Links:
    """Which states can follow which: `heads[j, s]` is a successor of s wherever `used[j, s]`."""

    def __init__(self, heads: Ints, used: Flags) -> None:
        self._heads = heads
        self._size = heads.shape[1]
        self._moves = used & (heads != np.arange(self._size))

    def solve(self, weights: Floats, leaks: Floats, rewards: Floats) -> Floats:
        """V[s] = rewards[s] + Σⱼ weights[j, s] · V[heads[j, s]], where leaks = 1 − Σⱼ weights."""
        if np.count_nonzero(weights, axis=0).max() <= 1:
            only = (weights != 0).argmax(axis=0), np.arange(self._size)
            return _doubling(self._heads[only], weights[only], rewards)
        link_of, rounds, core = self._plan
        weights = summed(link_of, weights[self._moves])
        removed = []
        for each in rounds:
            solved, weights, leaks, rewards = each.remove(weights, leaks, rewards)
            removed.append(solved)
        values = core.solve(weights, leaks, rewards)
        for each in reversed(rounds):
            values = each.fill_in(values, *removed.pop())
        return values

    @cached_property
    def _plan(self) -> tuple[Ints, list[_Round], Dissection | Series]:
        """Which states go when. That depends on no policy, so it is worked out once."""
        size, rng = self._size, np.random.default_rng(0)
        tails, heads, link_of = _distinct(
            np.flatnonzero(self._moves) % size, self._heads[self._moves], size
        )
        rounds = []
        while size > PIECE and (going := _few_links(tails, heads, size, rng)).sum() > size / 30:
            rounds.append(_Round(tails, heads, going))
            tails, heads, size = rounds[-1].after
        try:
            return link_of, rounds, Dissection(tails, heads, size)
        except TooWideError:
            return link_of, rounds, Series(tails, heads, size)


class _Round:
    """Takes out some states, no two of which are linked."""

    def __init__(self, tails: Ints, heads: Ints, going: Flags) -> None:
        self._going, self._staying = np.flatnonzero(going), np.flatnonzero(~going)
        place = np.where(going, going.cumsum(), (~going).cumsum()) - 1  # among its own kind
        self._in, self._out = np.flatnonzero(going[heads]), np.flatnonzero(going[tails])
        self._kept = np.flatnonzero(~(going[heads] | going[tails]))
        self._source, self._into = place[tails[self._in]], place[heads[self._in]]
        self._out_of, self._target = place[tails[self._out]], place[heads[self._out]]

        # Pair each link into a state with each link out of it. Links are sorted by their tails.
        outs = np.bincount(self._out_of, minlength=len(self._going))
        first = np.repeat(np.arange(len(self._in)), outs[self._into])
        nth = np.arange(len(first)) - (outs[self._into].cumsum() - outs[self._into])[first]
        second = (outs.cumsum() - outs)[self._into[first]] + nth
        elsewhere = self._source[first] != self._target[second]  # staying put needs no link
        self._first = first[elsewhere].astype(np.int32)
        self._second = second[elsewhere].astype(np.int32)

        size = len(self._staying)
        tails = np.concatenate([place[tails[self._kept]], self._source[self._first]])
        heads = np.concatenate([place[heads[self._kept]], self._target[self._second]])
        tails, heads, self._link_of = _distinct(tails, heads, size)
        self.after = tails, heads, size

    def remove(
        self, weights: Floats, leaks: Floats, rewards: Floats
    ) -> tuple[tuple[Floats, Floats], Floats, Floats, Floats]:
        """What `fill_in` will need; and the weights, leaks and rewards of the states that stay."""
        going, size = self._going, len(self._staying)
        leaving = leaks[going] + summed(self._out_of, weights[self._out], len(going))
        onward, worth = weights[self._out] / leaving[self._out_of], rewards[going] / leaving
        inward, lost = weights[self._in], leaks[going] / leaving
        bypasses = inward[self._first] * onward[self._second]
        return (
            (onward, worth),
            summed(self._link_of, np.concatenate([weights[self._kept], bypasses])),
            leaks[self._staying] + summed(self._source, inward * lost[self._into], size),
            rewards[self._staying] + summed(self._source, inward * worth[self._into], size),
        )

    def fill_in(self, known: Floats, onward: Floats, worth: Floats) -> Floats:
        values = np.empty(len(known) + len(worth), worth.dtype)
        values[self._staying] = known
        values[self._going] = worth + summed(self._out_of, onward * known[self._target], len(worth))
        return values


def _few_links(tails: Ints, heads: Ints, size: int, rng: np.random.Generator) -> Flags:
    """States with few links. Of two that are linked, the one with more gives way."""
    cost = np.bincount(tails, minlength=size) * np.bincount(heads, minlength=size)
    free, going = cost <= _MOST_NEW_LINKS, np.zeros(size, bool)
    rank = cost + rng.random(size)
    for _ in range(3):
        rivals = np.flatnonzero(free[tails] & free[heads])
        one, other = tails[rivals], heads[rivals]
        first = free.copy()
        first[np.where(rank[one] > rank[other], one, other)] = False
        going |= first
        free &= ~first
        free[other[first[one]]] = free[one[first[other]]] = False
    return going


def _distinct(tails: Ints, heads: Ints, size: int) -> tuple[Ints, Ints, Ints]:
    """The links in order and without repeats, and which of them each given link became."""
    links, link_of = np.unique(tails * size + heads, return_inverse=True)
    return links // size, links % size, link_of.astype(np.int32)


def _doubling(heads: Ints, weights: Floats, rewards: Floats) -> Floats:
    """With one successor for each state, each round doubles how many steps it has summed."""
    while weights.any():
        rewards = rewards + weights * rewards[heads]
        weights, heads = weights * weights[heads], heads[heads]
    return rewards
