"""The table of action values, Q, which every learner reads and writes."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats


class Update(NamedTuple):
    """One write to a table: new = old + alpha · (target − old)."""

    table: str
    state: int
    action: int
    old: float
    target: float
    alpha: float
    new: float


class Table:
    """Q as plain lists, which are ten times quicker than numpy for one number at a time.

    Read `q[state][action]`, `best_value[state]` and `best_actions[state]` freely.
    Write only through `update`, which keeps the three in step.
    """

    def __init__(self, values: ArrayLike, name: str = "Q") -> None:
        start = np.asarray(values, dtype=float)
        states, actions = start.shape
        self.name = name
        self.actions: list[int] = list(range(actions))
        self.q: list[list[float]] = start.tolist()
        self.best_value: list[float] = start[:, 0].tolist()
        self.best_actions: list[list[int]] = [self.actions] * states
        self.log: list[Update] | None = None  # set while a step is being explained
        self._alone = [[action] for action in self.actions]
        # No action outside best_actions is worth more than this.
        self._rival: list[float] = [-np.inf] * states
        for state in np.flatnonzero((start != start[:, :1]).any(axis=1)).tolist():
            self._rank(state)

    def update(self, state: int, action: int, target: float, alpha: float) -> None:
        """Q(S, A) ← Q(S, A) + α [target − Q(S, A)]"""
        row = self.q[state]
        old = row[action]
        row[action] = new = old + alpha * (target - old)

        if self.log is not None:
            self.log.append(Update(self.name, state, action, old, target, alpha, new))

        # The rest keeps the best up to date. Most updates leave the leader where it was.
        if self.best_actions[state] is self._alone[action]:
            if new > self._rival[state]:
                self.best_value[state] = new
                return
        elif new < self.best_value[state] and old < self.best_value[state]:
            if new > self._rival[state]:
                self._rival[state] = new
            return
        if new != new:
            row[action] = old
            raise ArithmeticError(f"the update of Q({state}, {action}) is not a number")
        self._rank(state)

    def _rank(self, state: int) -> None:
        row = self.q[state]
        best = rival = -1e999
        leaders: list[int] = []
        for action in self.actions:
            value = row[action]
            if value > best:
                best, rival, leaders = value, best, self._alone[action]
            elif value == best:
                leaders = [*leaders, action]
            elif value > rival:
                rival = value
        self.best_value[state] = best
        self.best_actions[state] = leaders
        self._rival[state] = rival

    def array(self) -> Floats:
        """A copy of Q, indexed [state, action]."""
        # In pieces, so that other threads get a turn while a large table is copied.
        pieces = (self.q[first : first + 4096] for first in range(0, len(self.q), 4096))
        flat = [np.fromiter(chain.from_iterable(piece), float) for piece in pieces]
        return np.concatenate(flat).reshape(len(self.q), -1)
