"""Nested dissection, for the equations of states that have many links, as in an open room.

A line of states cuts the rest in two, and each half is cut again. The smallest pieces are solved
first, each as one small matrix, in terms of the lines around it. Then the lines are solved in turn.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.mdp.graph import Graph
from engine.support.arrays import Floats, Ints

PIECE = 64  # states that are not worth cutting further
_HUB = 64  # a state with more links, such as the start that a cliff leads to, would spoil every cut
_LANDMARKS = 4
_MOST_ENTRIES = 4 * 10**7  # in one matrix


class TooWideError(Exception):
    """A cut has too many states for one matrix."""


class _Front(NamedTuple):
    """A piece or a line, and the states still unsolved that its values depend on."""

    own: slice
    border: Ints
    links: Ints  # those that it is the first to meet
    cells: Ints  # where they fall in its matrix
    children: list[Ints]  # where each child's border falls in it


class Dissection:
    def __init__(self, tails: Ints, heads: Ints, size: int) -> None:
        groups = list(_groups(tails, heads, size))
        self._order = np.concatenate([states for states, _ in groups])
        place = np.argsort(self._order)
        tails, heads = place[tails], place[heads]
        earlier, later = np.minimum(tails, heads), np.maximum(tails, heads)
        by_earlier = np.argsort(earlier, kind="stable")
        ends = np.cumsum([0, *(len(states) for states, _ in groups)])
        spans = np.searchsorted(earlier[by_earlier], ends)

        self._fronts: list[_Front] = []
        borders: list[Ints] = []  # of the groups whose parent is yet to come
        for k, (_, children) in enumerate(groups):
            links = by_earlier[spans[k] : spans[k + 1]]
            below = [borders.pop() for _ in range(children)]
            touched = np.unique(np.concatenate([later[links], *below]))
            borders.append(touched[touched >= ends[k + 1]])
            states = np.concatenate([np.arange(ends[k], ends[k + 1]), borders[-1]])
            if len(states) ** 2 > _MOST_ENTRIES:
                raise TooWideError
            rows = states.searchsorted(tails[links])
            columns = states.searchsorted(heads[links])
            cells = rows * (len(states) + 2) + columns
            within = [states.searchsorted(each) for each in below]
            self._fronts.append(_Front(slice(*ends[k : k + 2]), borders[-1], links, cells, within))

    def solve(self, weights: Floats, leaks: Floats, rewards: Floats) -> Floats:
        """Each matrix has a column of weights for each state, then the leaks, then the rewards."""
        extras = np.stack([leaks, rewards], axis=1)[self._order]
        passed_up: list[Floats] = []
        solved = []
        for own, border, links, cells, children in self._fronts:
            count = own.stop - own.start
            size = count + len(border)
            matrix = np.zeros((size, size + 2), extras.dtype)
            matrix.flat[cells], matrix[:count, size:] = weights[links], extras[own]
            for at in children:
                matrix[at[:, None], np.append(at, (size, size + 1))] += passed_up.pop()
            np.fill_diagonal(matrix, 0)  # staying put is whatever the ways out leave over
            equations = np.diag(matrix[:count, :-1].sum(axis=1)) - matrix[:count, :count]
            solved.append(np.linalg.solve(equations, matrix[:count, count:]))
            passed_up.append(matrix[count:, count:] + matrix[count:, :count] @ solved[-1])

        values = np.empty(len(extras), extras.dtype)
        for front in reversed(self._fronts):
            terms = solved.pop()
            values[front.own] = terms[:, -1] + terms[:, :-2] @ values[front.border]
        result = np.empty_like(values)
        result[self._order] = values
        return result


def _groups(tails: Ints, heads: Ints, size: int) -> Iterator[tuple[Ints, int]]:
    """Groups of states in the order of solving, each with how many groups it parts."""
    if size <= PIECE:
        yield np.arange(size), 0
        return
    hubs = np.bincount(np.concatenate([tails, heads]), minlength=size) > _HUB
    near = ~(hubs[tails] | hubs[heads])
    graph = Graph(size, np.r_[tails[near], heads[near]], np.r_[heads[near], tails[near]])

    # States equally far from a landmark are a cut. Each landmark is far from those before it.
    levels = [graph.levels(range(size))]
    while len(levels) < _LANDMARKS:
        levels.append(graph.levels(np.argsort(-np.min(levels, axis=0), kind="stable").tolist()))
    yield from _cut(np.flatnonzero(~hubs), np.array(levels))
    yield np.flatnonzero(hubs), 1


def _cut(states: Ints, levels: Ints) -> Iterator[tuple[Ints, int]]:
    if len(states) <= PIECE:
        yield states, 0
        return
    own, half = levels[:, states], len(states) // 2
    sides = own - np.partition(own, half, axis=1)[:, half, None]
    side = sides[(sides == 0).sum(axis=1).argmin()]
    yield from _cut(states[side < 0], levels)
    yield from _cut(states[side > 0], levels)
    yield states[side == 0], 2
