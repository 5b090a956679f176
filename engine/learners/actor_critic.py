"""One-step actor-critic. Sutton & Barto §13.5.

The book's box also scales the actor's step by γᵗ. That is left out, as is usual: with it, all but
nothing is learned about the cells that come late in a long episode.
"""

from typing import Any, ClassVar

from engine.learners.base import Learner
from engine.learners.exploration import softmax
from engine.learners.parameters import parameter
from engine.learners.table import Table
from engine.settings import Settings
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class ActorCritic(Learner):
    """It has no Q. A critic learns V, and an actor leans toward moves that do better than V said.

    `table` holds the actor's preferences, H.
    """

    title: ClassVar[str] = "Actor-critic"
    summary: ClassVar[str] = "Learns a policy directly, and V to judge it."
    on_policy: ClassVar[bool] = True
    learns_q: ClassVar[bool] = False
    update_note: ClassVar[str] = "the same δ moves the actor's preferences, H"
    saves: ClassVar[tuple[str, ...]] = ("critic",)
    ACTOR_ALPHA: ClassVar[Any] = parameter(0.1, "The actor's step size; α is the critic's.", low=0)
    actor_alpha: float

    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.table.name = "H"
        self.critic = Table([[settings.q_init]] * len(table.q), "V")

    def policy(self, state: State) -> Any:
        """π(a | S) ∝ exp H(S, a)"""
        return softmax(self.table.rows[state], 1.0)

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """δ = R + γ V(S′) − V(S) teaches both. ∇ ln π(A | S) is 1 − π for A, and else −π."""
        future = 0.0 if terminated else self.critic.q[next_state][0]
        target = reward + self.gamma * future
        delta = target - self.critic.q[state][0]
        self.critic.update(state, 0, target, self.critic_alpha(state), reward, future)

        chances, row = softmax(self.table.rows[state], 1.0), self.table.rows[state]
        for each in row.actions:
            gradient = (1.0 if each == action else 0.0) - chances[each]
            self.table.update(state, each, row.q[each] + delta * gradient, self.actor_alpha)

    def critic_alpha(self, state: State) -> float:
        """Where α is 1/n, the critic counts visits to the state, whatever the move."""
        if (times_taken := self.times_taken) is None:
            return self.alpha
        return 1 / max(1.0, sum([times_taken(state, each) for each in self.table.actions]))

    def needs_next_action(self) -> bool:
        return False
