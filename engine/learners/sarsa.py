"""SARSA. Sutton & Barto §6.4."""

from typing import ClassVar

from engine.learners.base import Learner
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class Sarsa(Learner):
    """On-policy: it learns the value of what it really does, exploring included."""

    title: ClassVar[str] = "SARSA"
    summary: ClassVar[str] = "Uses the move it really makes next."
    on_policy: ClassVar[bool] = True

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
        target = reward + self.gamma * future
        self.table.update(state, action, target, self.alpha, reward, future)
