"""SARSA(λ). Sutton & Barto §12.7."""

from typing import Any, ClassVar

from engine.learners.traces import TraceLearner
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class SarsaLambda(TraceLearner):
    """SARSA whose every surprise also reaches back along the way it came."""

    title: ClassVar[str] = "SARSA(λ)"
    summary: ClassVar[str] = "SARSA that credits earlier moves too."
    on_policy: ClassVar[bool] = True
    # UCB gets out of a loop by itself, and long traces would credit the loop with what follows.
    defaults: ClassVar[dict[str, Any]] = {"ucb": {"lambda": 0.5}}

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
        self.share(state, action, reward, future)
