"""Expected SARSA. Sutton & Barto §6.6."""

from typing import ClassVar

from engine.learners.base import Learner
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class ExpectedSarsa(Learner):
    """SARSA without the luck: it averages over the next move instead of sampling it."""

    title: ClassVar[str] = "Expected SARSA"
    summary: ClassVar[str] = "Averages over its next moves."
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
        """The target is R + γ Σ π(a | S′) Q(S′, a)."""
        future = 0.0 if terminated else self.chooser.expected_value(next_state)
        target = reward + self.gamma * future
        self.table.update(state, action, target, self.alpha, reward, future)

    def needs_next_action(self) -> bool:
        return False
