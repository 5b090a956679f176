"""SARSA(λ). Sutton & Barto §12.7."""

from engine.learners.traces import TraceLearner
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class SarsaLambda(TraceLearner):
    """SARSA whose every surprise also reaches back along the way it came."""

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """The target is SARSA's, R + γ Q(S′, A′)."""
        future = 0.0 if terminated else self.table.q[next_state][next_action]
        self.share(state, action, reward + self.gamma * future)
