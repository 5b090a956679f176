"""n-step SARSA. Sutton & Barto §7.2."""

from typing import Any, ClassVar

from engine.learners.base import Learner
from engine.learners.parameters import parameter
from engine.learners.table import Table
from engine.settings import Settings
from engine.support.native import Action, State, mypyc_attr
from engine.support.wording import number


@mypyc_attr(allow_interpreted_subclasses=True)
class NStepSarsa(Learner):
    """It waits for n real rewards before it falls back on Q. With n = 1, it is SARSA."""

    title: ClassVar[str] = "n-step SARSA"
    summary: ClassVar[str] = "Waits for n real rewards, then uses Q."
    on_policy: ClassVar[bool] = True
    defaults: ClassVar[dict[str, Any]] = {"ucb": {"n": 1}}  # as with long traces, in SARSA(λ)
    saves: ClassVar[tuple[str, ...]] = ("waiting", "rest")
    N: ClassVar[Any] = parameter(4, "How many real rewards a target has.", low=1, high=1000)
    n: int

    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.waiting: list[tuple[int, int, float]] = []  # S, A and R of moves not yet learned from
        self.rest = 0.0  # Q(S′, A′) after the latest of them

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        self.waiting.append((state, action, reward))
        self.rest = 0.0 if terminated else self.table.q[next_state][next_action]
        while len(self.waiting) >= self.n:
            self.update_earliest()

    def end_episode(self) -> None:
        """The last few moves make do with fewer rewards."""
        while self.waiting:
            self.update_earliest()

    def note_on_step(self, updated: bool) -> str:
        if not updated:
            return f"it has {len(self.waiting)} of the {self.n} rewards that it waits for"
        if not self.waiting:
            return "" if self.n == 1 else "the episode is over, so no move waits any longer"
        rewards = ", ".join(number(reward) for _, _, reward in self.waiting[:5])
        more = ", …" if len(self.waiting) > 5 else ""
        return f"γ multiplies the rewards since ({rewards}{more}), and then Q = {number(self.rest)}"

    def update_earliest(self) -> None:
        """The target is G = R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ Q(Sₙ, Aₙ)."""
        state, action, reward = self.waiting.pop(0)
        future, repeats = self.rest, 0
        for later_state, later_action, later_reward in reversed(self.waiting):
            future = later_reward + self.gamma * future
            repeats += later_state == state and later_action == action
        target = reward + self.gamma * future
        alpha = self.alpha_for(state, action, later=repeats)
        self.table.update(state, action, target, alpha, reward, future)
