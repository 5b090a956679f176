"""Expected SARSA. Sutton & Barto §6.6."""

from engine.learners.base import Learner
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class ExpectedSarsa(Learner):
    """SARSA without the luck: it averages over the next move instead of sampling it."""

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
        future = 0.0 if terminated else self.expected_value(next_state)
        self.table.update(state, action, reward + self.gamma * future, self.alpha)

    def expected_value(self, state: State) -> float:
        """π takes any action with chance ε, and otherwise a best one."""
        row = self.table.q[state]
        total = 0.0
        for value in row:  # sum() rounds differently from one Python to the next
            total += value
        return (
            self.epsilon * total / len(row) + (1 - self.epsilon) * self.table.rows[state].best_value
        )

    def needs_next_action(self) -> bool:
        return False
