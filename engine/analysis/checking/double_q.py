"""Following a Double Q whose two tables and whose coin cannot be seen.

It keeps every pair of tables that the student's could be, given what their `table` has shown.
"""

import numpy as np

from engine.analysis.checking.followers import Follower
from engine.analysis.checking.recording import Seen
from engine.analysis.checking.sequences import TOSSES, Experience, Transition
from engine.learners.base import Learner
from engine.settings import Options

_SHOWN = (0.5, 0.5), (1.0, 1.0), (1.0, 0.0)  # the agent acts on their mean, their sum, or the first
_BIAS = 0.15  # in so many tosses, a fair coin is further off than this about once in 10⁸ times


class TwoTables(Follower):
    picker, judge = 0, 1  # 0 is the table that is updated, and 1 is the other

    def __init__(self, rule: type[Learner], sequence: Experience, parameters: Options) -> None:
        # Each is indexed first by guess.
        self.weights = np.array(_SHOWN)
        self.tables = np.zeros((len(_SHOWN), 2, *sequence.q.shape))
        self.tosses = np.zeros((len(_SHOWN), 0), int)

    def after(self, step: Transition, theirs: Seen) -> Seen:
        # Each guess goes on in every way that it could: by either toss, and with any tied pick.
        rows = self.tables[:, :, step.next_state]
        picks = rows[:, [self.picker, 1 - self.picker]]
        guess, toss, pick = np.nonzero(picks > picks.max(axis=2, keepdims=True) - 1e-6)
        future = 0.0 if step.terminated else rows[guess, toss ^ self.judge, pick]
        tables, weights = self.tables[guess], self.weights[guess]
        cells = np.arange(len(guess)), toss, step.state, step.action
        tables[cells] += step.alpha * (step.reward + step.gamma * future - tables[cells])

        shown = np.einsum("gt,gtsa->gsa", weights, tables)
        fitting = np.flatnonzero(~theirs.differences(shown).any(axis=(1, 2)))
        if not len(fitting):
            shown = shown[(weights == weights[0]).all(axis=1)]
            return Seen(shown[abs(shown - theirs.q).sum(axis=(1, 2)).argmin()], [])
        kept = [*{weights[x].tobytes() + tables[x].tobytes(): x for x in fitting}.values()]
        self.tosses = np.column_stack([self.tosses[guess[kept]], toss[kept]])
        self.tables, self.weights = tables[kept], weights[kept]
        return Seen(theirs.q, [], "" if self._fair() else "unfair-coin")

    def _fair(self) -> bool:
        tosses = self.tosses[0]
        shares = (each.mean() for each in (tosses, np.diff(tosses) != 0))
        return len(tosses) < TOSSES or all(abs(each - 0.5) < _BIAS for each in shares)


class OwnJudge(TwoTables):
    picker, judge = 0, 0


class OtherMax(TwoTables):
    picker, judge = 1, 1


class Swapped(TwoTables):
    picker, judge = 1, 0
