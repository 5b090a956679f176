"""The table of action values, Q, which every learner reads and writes."""

from itertools import chain
from operator import index
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.support.arrays import Floats
from engine.support.native import Action, State

_LOWEST: Final = -1e999
_ROWS_AT_A_TIME: Final = 4096  # made into lists, so that other threads get a turn
_UNTOLD: Final = 1e999
BARRED: Final = -1e300  # Q of an action that is not allowed: never the max, and 0 times it is 0


class Update(NamedTuple):
    """One write to a table: new = old + alpha · (target − old)."""

    table: str
    state: int
    action: int
    old: float
    target: float
    alpha: float
    new: float
    reward: float | None = None  # target = reward + γ · future, if the learner told them
    future: float | None = None


def _told(term: float) -> float | None:
    return None if term == _UNTOLD else term


def _as_lists(values: Floats) -> list[list[float]]:
    """Most of a large table is 0 for a long time, and one float can stand for all of those."""
    zeros = [0.0] * values.shape[1]
    return [zeros.copy() if row == zeros else row for row in values.tolist()]


class Row:
    """One state's values, with the best of them kept ready."""

    __slots__ = ("actions", "best_actions", "best_value", "leader", "q", "rival")

    def __init__(self, q: list[float], actions: list[int]) -> None:
        self.q = q
        self.actions = actions  # those that are allowed here
        self.best_value: float = q[0]  # max Q(S, ·)
        self.best_actions = actions  # all that tie for it
        self.leader = -1  # the best action, where there is just one
        self.rival: float = _LOWEST  # no action outside best_actions is worth more than this


class Table:
    """Q as plain lists, which are ten times quicker than numpy for one number at a time.

    Read `q[state][action]`, `rows[state].best_value` and `rows[state].best_actions` freely.
    Write only through `update`, which keeps the three in step.
    """

    def __init__(self, values: ArrayLike, name: str = "Q") -> None:
        start = np.maximum(np.asarray(values, dtype=float), BARRED)
        self.name = name
        self.actions: list[int] = list(range(start.shape[1]))
        self.q: list[list[float]] = []
        for first in range(0, len(start), _ROWS_AT_A_TIME):
            self.q += _as_lists(start[first : first + _ROWS_AT_A_TIME])
        self.rows: list[Row] = [Row(q, self.actions) for q in self.q]
        self.log: list[Update] | None = None  # set while a step is being explained
        self._alone = [[action] for action in self.actions]
        for state in np.flatnonzero((start != start[:, :1]).any(axis=1)).tolist():
            self._rank(self.rows[state])
        for state in np.flatnonzero((start == BARRED).any(axis=1)).tolist():
            self.rows[state].actions = np.flatnonzero(start[state] > BARRED).tolist()

    def update(
        self,
        state: State,
        action: Action,
        target: float,
        alpha: float,
        reward: float = _UNTOLD,
        future: float = _UNTOLD,
    ) -> None:
        """Q(S, A) ← Q(S, A) + α [target − Q(S, A)]

        `reward` and `future` are the target's terms. They serve only to explain it.
        """
        row = self.rows[state]
        old = row.q[action]
        row.q[action] = new = old + alpha * (target - old)

        if self.log is not None:
            self.log.append(
                Update(
                    self.name, state, action, old, target, alpha, new, _told(reward), _told(future)
                )
            )

        # The rest keeps the best up to date. Most updates leave the leader where it was.
        if action == row.leader:
            if new > row.rival:
                row.best_value = new
                return
        elif new < row.best_value and old < row.best_value:
            if new > row.rival:
                row.rival = new
            return
        if new == old:
            return
        if new != new:
            row.q[action] = old
            raise ArithmeticError(f"the update of Q({state}, {action}) is not a number")
        self._rank(row)

    def _rank(self, row: Row) -> None:
        best = rival = _LOWEST
        leaders, q = self.actions, row.q
        for action in self.actions:
            value = q[action]
            if value > best:
                best, rival, leaders = value, best, self._alone[action]
            elif value == best:
                leaders = [*leaders, action]
            elif value > rival:
                rival = value
        row.best_value, row.best_actions, row.rival = best, leaders, rival
        row.leader = leaders[0] if len(leaders) == 1 else -1

    def verify(self, state: int) -> None:
        """Raise if a row was written behind `update`'s back, which would mislead the agent."""
        if self.rows[state].best_value != max(self.q[state]):
            raise RuntimeError("Q was written directly. Use self.table.update(...) instead.")

    def array(self) -> Floats:
        """A copy of Q, indexed [state, action]."""
        return np.fromiter(chain.from_iterable(self.q), float).reshape(len(self.q), -1)


class PlainTable(Table):
    """For a user's learner: numpy's numbers become Python's, or one float32 would infect all Q."""

    def update(
        self,
        state: State,
        action: Action,
        target: float,
        alpha: float,
        reward: float = _UNTOLD,
        future: float = _UNTOLD,
    ) -> None:
        Table.update(
            self,
            index(state),
            index(action),
            float(target),
            float(alpha),
            float(reward),
            float(future),
        )
