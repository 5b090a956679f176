"""The episode under way, and the record of one step in it."""

from typing import Final, NamedTuple

from engine.learners.table import Update
from engine.mdp import Event
from engine.training.environment import Outcome

NONE: Final = -1  # no action


class Episode:
    """All that a run needs to pause anywhere, and to go on as if it never had."""

    __slots__ = (
        "action",
        "discount",
        "explored",
        "falls",
        "length",
        "return_",
        "reward",
        "state",
        "waiting",
    )

    def __init__(self, state: int) -> None:
        self.state = state
        self.action: int = NONE  # once chosen it is kept, across any pause, until it is taken
        self.explored = False  # whether that action was chosen to explore
        self.waiting: tuple[int, int, float] | None = None  # S, A and R, until A′ is known
        self.length = self.falls = 0
        self.reward = self.return_ = 0.0
        self.discount = 1.0

    def add(self, outcome: Outcome, gamma: float) -> None:
        """Count one step that was taken outside the loop."""
        self.state, self.action, self.length = outcome.next_state, NONE, self.length + 1
        self.reward += outcome.reward
        self.return_ += self.discount * outcome.reward
        self.discount *= gamma


class Step(NamedTuple):
    """Everything that happened in one step."""

    state: int
    action: int
    chosen_by: str  # "exploring", "exploiting" or "hand"
    outcome: int  # which of the action's outcomes came; 0 is the intended one
    event: Event
    reward: float
    next_state: int
    next_action: int  # NONE if it is not chosen yet
    updates: list[Update]  # none, one or many
    ended: bool
