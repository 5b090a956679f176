"""Watkins's Q(λ). Sutton & Barto §12.10."""

from typing import ClassVar

from engine.learners.traces import TraceLearner
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class QLambda(TraceLearner):
    """Q-learning with traces, which last only as long as it keeps acting greedily."""

    title: ClassVar[str] = "Q(λ)"
    summary: ClassVar[str] = "Q-learning that credits earlier moves too."

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """The target is Q-learning's, R + γ max Q(S′, ·)."""
        future = 0.0 if terminated else self.table.rows[next_state].best_value
        stays_greedy = next_action in self.table.rows[next_state].best_actions
        self.share(state, action, reward, future)
        if not stays_greedy:
            self.traces.clear()  # what follows says nothing about the greedy policy
