"""SARSA. Sutton & Barto §6.4."""

from engine.learners.base import Learner
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class Sarsa(Learner):
    """On-policy: it learns the value of what it really does, exploring included."""

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """The target is R + γ Q(S′, A′), where A′ is the move that it will make next."""
        future = 0.0 if terminated else self.table.q[next_state][next_action]
        self.table.update(state, action, reward + self.gamma * future, self.alpha)
