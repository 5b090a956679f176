"""Eligibility traces: how much of each new surprise the earlier moves share. Sutton & Barto §12."""

from typing import Any, ClassVar, Final

from engine.learners.base import Learner
from engine.learners.parameters import parameter
from engine.learners.table import Table
from engine.settings import Settings
from engine.support.native import Action, State, mypyc_attr

FADED: Final = 1e-3  # a smaller trace is dropped, so the cost follows the live ones, not the table


@mypyc_attr(allow_interpreted_subclasses=True)
class TraceLearner(Learner):
    """What SARSA(λ) and Q(λ) share."""

    saves: ClassVar[tuple[str, ...]] = ("traces",)
    LAMBDA_: ClassVar[Any] = parameter(0.9, "λ: how far back traces reach.", low=0, high=1)

    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.traces: dict[tuple[int, int], float] = {}

    def share(self, state: State, action: Action, reward: float, future: float) -> None:
        """Q ← Q + α δ e for every live trace e, and then e ← γ λ e."""
        table, fade = self.table, self.gamma * self.lambda_
        target = reward + self.gamma * future
        delta = target - table.q[state][action]
        table.update(state, action, target, self.alpha, reward, future)

        # Replacing traces: this move's is 1 now, however recently it was made before.
        self.traces.pop((state, action), None)
        faded: dict[tuple[int, int], float] = {}
        for move, trace in self.traces.items():
            earlier, taken = move
            alpha = self.alpha if self.times_taken is None else self.alpha_for(earlier, taken)
            table.update(earlier, taken, table.q[earlier][taken] + delta, alpha * trace)
            if trace * fade >= FADED:
                faded[move] = trace * fade
        if fade >= FADED:
            faded[state, action] = fade
        self.traces = faded

    def end_episode(self) -> None:
        self.traces.clear()
