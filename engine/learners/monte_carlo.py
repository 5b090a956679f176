"""On-policy Monte Carlo control. Sutton & Barto §5.4, and §6.1 for a constant α."""

from typing import Any, ClassVar, Final

from engine.learners.base import Learner
from engine.learners.parameters import parameter
from engine.learners.table import Table
from engine.settings import Settings
from engine.support.native import Action, State, mypyc_attr

LONGEST: Final = 1 << 20  # steps in one return; a longer episode is learned from in pieces


@mypyc_attr(allow_interpreted_subclasses=True)
class MonteCarlo(Learner):
    """It waits for the episode to end, and averages the returns that really followed."""

    title: ClassVar[str] = "Monte Carlo"
    summary: ClassVar[str] = "Averages whole episodes' returns."
    on_policy: ClassVar[bool] = True
    effort: ClassVar[float] = 10.0
    defaults: ClassVar[dict[str, Any]] = {
        "epsilon_decay": 0.999,
        "softmax": {"temperature": 100, "temperature_decay": 0.999},
        # Its first returns are never forgotten, so UCB must all but take the actions in turn.
        "ucb": {"ucb_c": 1e5},
    }
    saves: ClassVar[tuple[str, ...]] = ("episode", "seen", "samples", "rest")
    EVERY_VISIT: ClassVar[Any] = parameter(
        False, "Monte Carlo learns from every visit, not the first."
    )
    CONSTANT_ALPHA: ClassVar[Any] = parameter(False, "Monte Carlo steps by α, not by 1/n.")
    every_visit: bool
    constant_alpha: bool

    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.episode: list[tuple[int, int, float, bool]] = []
        self.seen: set[tuple[int, int]] = set()
        self.samples: dict[tuple[int, int], int] = {}
        self.rest = 0.0

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """Only take notes."""
        self.episode.append((state, action, reward, (state, action) not in self.seen))
        self.seen.add((state, action))
        # If the episode is cut off here, Q stands in for the part that was never played.
        self.rest = 0.0 if terminated else self.table.q[next_state][next_action]
        if len(self.episode) >= LONGEST:
            self.end_episode()

    def end_episode(self) -> None:
        """The target is the return, G = R + γ G′, and α = 1/n makes Q its running mean."""
        return_ = self.rest
        for state, action, reward, first_visit in reversed(self.episode):
            future, return_ = return_, reward + self.gamma * return_
            if first_visit or self.every_visit:
                count = self.samples[state, action] = self.samples.get((state, action), 0) + 1
                alpha = self.alpha if self.constant_alpha and not self.times_taken else 1 / count
                self.table.update(state, action, return_, alpha, reward, future)
        self.episode.clear()
        self.seen.clear()

    def note_on_step(self, updated: bool) -> str:
        return (
            "γ multiplies the whole return that followed"
            if updated
            else "it waits for the episode's end"
        )
