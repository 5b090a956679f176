"""Q-learning. Sutton & Barto §6.5."""

from typing import ClassVar

from engine.learners.base import Learner
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class QLearning(Learner):
    """Off-policy: it learns the value of acting best, whatever it really does next."""

    title: ClassVar[str] = "Q-learning"
    summary: ClassVar[str] = "Assumes the best next move."

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """The target is R + γ max Q(S′, ·): assume the best next move."""
        future = 0.0 if terminated else self.table.rows[next_state].best_value
        target = reward + self.gamma * future
        self.table.update(state, action, target, self.alpha, reward, future)

    def needs_next_action(self) -> bool:
        return False
