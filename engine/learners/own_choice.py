"""The choices of a learner that defines `choose` or `policy`, checked before the run uses them."""

from collections.abc import Callable
from operator import index
from typing import Any, ClassVar, Final

from engine.learners.exploration import Exploration
from engine.learners.table import Table
from engine.support.native import Action, State, Whole

NO_ROLL: Final = -1


class OwnChoice(Exploration):
    """Nothing is known to govern these choices, so its level is the share that were not greedy."""

    symbol: ClassVar[str] = "explored"
    meaning: ClassVar[str] = "the share of moves that were not greedy"
    is_chance: ClassVar[bool] = True
    saves: ClassVar[tuple[str, ...]] = ("level", "choices", "strays")

    def __init__(
        self, table: Table, choose: Callable[[int], Any], policy: Callable[[int], Any] | None
    ) -> None:
        super().__init__(table)
        self._choose = choose
        self.own_policy = policy
        self._roll: Whole = NO_ROLL
        self.choices = self.strays = 0

    def choose(self, state: State, roll: Whole) -> Action:
        self._roll = roll
        chosen, allowed = self._choose(state), self.table.rows[state].actions
        self._roll = NO_ROLL
        if (
            not hasattr(chosen, "__index__")
            or getattr(chosen, "shape", None)
            or chosen not in allowed
        ):
            raise ValueError(
                f"choose({state}) gave {chosen!r:.40}, not one of the actions {allowed}."
            )
        action = self.noted(state, index(chosen))
        self.choices += 1
        self.strays += 1 if self.strayed else 0
        self.level = self.strays / self.choices
        return action

    def take_roll(self) -> Whole:
        """The run's roll for the choice under way. It can be had once."""
        roll, self._roll = self._roll, NO_ROLL
        return roll

    def policy(self, state: State) -> list[float]:
        if self.own_policy is None:
            raise NotImplementedError(
                "this needs the chance of each action, and choose() does not tell them. "
                "Define policy(self, state) too."
            )
        given, allowed = self.own_policy(state), self.table.rows[state].actions
        listed = hasattr(given, "__len__") and not isinstance(given, dict | str)
        chances: list[float] = [float(each) for each in given] if listed else []
        if not (
            len(chances) == len(self.table.actions)
            and all(
                chances[a] >= 0 if a in allowed else chances[a] == 0 for a in self.table.actions
            )
            and abs(sum(chances) - 1) < 1e-6
        ):
            raise ValueError(
                f"policy({state}) gave {given!r:.80}, not a list of {len(self.table.actions)} "
                f"chances that sum to 1 over the actions {allowed}."
            )
        return chances

    def begin_episode(self, episode: int) -> None:
        self.choices = self.strays = 0
