"""SARSA. Sutton & Barto §6.4."""

from engine.learners.base import Learner
from engine.native import mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class Sarsa(Learner):
    """On-policy: it learns the value of what it really does, exploring included."""

    def learn(
        self,
        state: int,
        action: int,
        reward: float,
        next_state: int,
        next_action: int,
        terminated: bool,
    ) -> None:
        """The target is R + γ Q(S′, A′), where A′ is the move that it will make next."""
        future = 0.0 if terminated else self.table.q[next_state][next_action]
        self.table.update(state, action, reward + self.gamma * future, self.alpha)
