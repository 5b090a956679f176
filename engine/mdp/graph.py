"""Breadth-first search, for shortest routes, reachability and the solver's ordering."""

from collections.abc import Iterable

import numpy as np

from engine.support.arrays import Ints

UNREACHED = -1


class Graph:
    """Directed edges `tails[i] → heads[i]` between the nodes 0 … size − 1."""

    def __init__(self, size: int, tails: Ints, heads: Ints) -> None:
        edges = tails * size + heads
        edges.sort()
        edges = np.concatenate([edges[:1], edges[1:][edges[1:] != edges[:-1]]])
        self._first: list[int] = np.searchsorted(edges, np.arange(size + 1) * size).tolist()
        self._heads: list[int] = (edges % size).tolist()
        self._size = size

    def distances(self, roots: Iterable[int]) -> Ints:
        """Edges from the nearest root to each node, or UNREACHED."""
        depth = [UNREACHED] * self._size
        self._spread(list(roots), 0, depth)
        return np.array(depth)

    def levels(self, roots: Iterable[int]) -> Ints:
        """A level for every node, so that no edge of an undirected graph skips a level.

        Each part of the graph is measured from the first of the `roots` that lies in it.
        """
        depth = [UNREACHED] * self._size
        level = 0
        for node in roots:
            if depth[node] == UNREACHED:
                level = self._spread([node], level, depth)
        return np.array(depth)

    def _spread(self, queue: list[int], level: int, depth: list[int]) -> int:
        """Fill in `depth` outwards from the nodes in `queue`; return the next free level."""
        first, heads = self._first, self._heads
        for node in queue:
            depth[node] = level
        for node in queue:
            level = depth[node] + 1
            for head in heads[first[node] : first[node + 1]]:
                if depth[head] == UNREACHED:
                    depth[head] = level
                    queue.append(head)
        return level
