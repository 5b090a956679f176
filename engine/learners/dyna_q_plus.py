"""Dyna-Q+. Sutton & Barto §8.3."""

import math
from typing import Any, ClassVar

from engine.learners.dyna_q import DynaQ
from engine.learners.parameters import parameter
from engine.learners.table import Table
from engine.settings import Settings
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class DynaQPlus(DynaQ):
    """Dyna-Q that grows curious about any move that it has not made for a while."""

    title: ClassVar[str] = "Dyna-Q+"
    summary: ClassVar[str] = "Dyna-Q, drawn to moves long untried."
    update_note: ClassVar[str] = "a replay of a move τ steps untried pays κ√τ more"
    saves: ClassVar[tuple[str, ...]] = ("model", "tried", "last_made", "time")
    KAPPA: ClassVar[Any] = parameter(1e-3, "κ: the weight of Dyna-Q+'s bonus.", low=0)
    kappa: float

    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.last_made: dict[tuple[int, int], int] = {}
        self.time = 0

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """Learn from the step, remember it, and plan with a bonus of κ √τ after τ steps untried."""
        self.back_up(state, action, reward, next_state, terminated)

        self.time += 1
        if (state, action) not in self.model:
            # In a new state, it supposes that each move stays put and pays nothing.
            for each in self.table.rows[state].actions:
                self.tried.append((state, each))
                self.model[state, each] = (0.0, state, False)
                self.last_made[state, each] = 0
        self.model[state, action] = reward, next_state, terminated
        self.last_made[state, action] = self.time

        for roll in self.random.take(self.planning):
            state, action = move = self.tried[roll % len(self.tried)]
            reward, next_state, terminated = self.model[move]
            bonus = self.kappa * math.sqrt(self.time - self.last_made[move])
            self.back_up(state, action, reward + bonus, next_state, terminated)
