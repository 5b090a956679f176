"""Dyna-Q. Sutton & Barto §8.2."""

from typing import Any, ClassVar

from engine.learners.base import Learner
from engine.learners.parameters import parameter
from engine.learners.table import Table
from engine.settings import Settings
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class DynaQ(Learner):
    """Q-learning that remembers what each move did, and replays its memories between steps."""

    title: ClassVar[str] = "Dyna-Q"
    summary: ClassVar[str] = "Replays its memories between steps."
    saves: ClassVar[tuple[str, ...]] = ("model", "tried")
    PLANNING: ClassVar[Any] = parameter(5, "Replays for each step.", low=0, high=1000)
    planning: int

    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.model: dict[tuple[int, int], tuple[float, int, bool]] = {}
        self.tried: list[tuple[int, int]] = []

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """Learn from the step, remember it, plan."""
        self.back_up(state, action, reward, next_state, terminated)

        if (state, action) not in self.model:
            self.tried.append((state, action))
        self.model[state, action] = reward, next_state, terminated

        for roll in self.random.take(self.planning):
            state, action = move = self.tried[roll % len(self.tried)]
            reward, next_state, terminated = self.model[move]
            self.back_up(state, action, reward, next_state, terminated)

    def back_up(
        self, state: State, action: Action, reward: float, next_state: State, terminated: bool
    ) -> None:
        """Q-learning's target, R + γ max Q(S′, ·), for real and remembered steps alike."""
        future = 0.0 if terminated else self.table.rows[next_state].best_value
        target = reward + self.gamma * future
        alpha = self.alpha if self.times_taken is None else self.alpha_for(state, action)
        self.table.update(state, action, target, alpha, reward, future)

    def needs_next_action(self) -> bool:
        return False
