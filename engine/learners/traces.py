"""Eligibility traces: how much of each new surprise the earlier moves share. Sutton & Barto §12."""

from typing import Final

from engine.learners.base import Learner
from engine.learners.table import Table
from engine.settings import Settings
from engine.support.native import Action, State, mypyc_attr

FADED: Final = 1e-3  # a smaller trace is dropped, so the cost follows the live ones, not the table


@mypyc_attr(allow_interpreted_subclasses=True)
class TraceLearner(Learner):
    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.traces: dict[tuple[int, int], float] = {}

    def share(self, state: State, action: Action, target: float) -> None:
        """Q ← Q + α δ e for every live trace e, and then e ← γ λ e."""
        table, fade = self.table, self.gamma * self.lambda_
        delta = target - table.q[state][action]
        table.update(state, action, target, self.alpha)

        # Replacing traces: this move's is 1 now, however recently it was made before.
        self.traces.pop((state, action), None)
        faded: dict[tuple[int, int], float] = {}
        for move, trace in self.traces.items():
            earlier, taken = move
            table.update(earlier, taken, table.q[earlier][taken] + delta, self.alpha * trace)
            if trace * fade >= FADED:
                faded[move] = trace * fade
        if fade >= FADED:
            faded[state, action] = fade
        self.traces = faded

    def end_episode(self) -> None:
        self.traces.clear()
