"""Double Q-learning. Sutton & Barto §6.7."""

from typing import ClassVar

from engine.learners.base import Learner
from engine.learners.table import Table
from engine.settings import Settings
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class DoubleQ(Learner):
    """The max of noisy estimates is too high, so one table picks and another judges."""

    title: ClassVar[str] = "Double Q"
    summary: ClassVar[str] = "One table picks, another judges."
    effort: ClassVar[float] = 2.0
    saves: ClassVar[tuple[str, ...]] = ("first", "second")

    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.first = Table(table.array(), "Q₁")
        self.second = Table(table.array(), "Q₂")

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """The target is R + γ Q₂(S′, argmax Q₁(S′, ·)); a coin says which table is which."""
        heads = self.random.below(2) == 0
        picker = self.first if heads else self.second
        judge = self.second if heads else self.first
        future = 0.0
        if not terminated:
            best = picker.rows[next_state].best_actions
            future = judge.q[next_state][best[self.random.below(len(best))]]
        target = reward + self.gamma * future
        picker.update(state, action, target, self.alpha, reward, future)

        # The agent acts on the mean of the two.
        mean = (picker.q[state][action] + judge.q[state][action]) / 2
        self.table.update(state, action, mean, 1.0)

    def needs_next_action(self) -> bool:
        return False
