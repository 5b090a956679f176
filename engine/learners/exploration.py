"""Ways to choose an action from Q: ε-greedy, softmax and UCB. Sutton & Barto, chapter 2.

Each choice is given a *roll*, a random whole number below SIDES, so that a run can be repeated.
"""

import math
from typing import ClassVar, Final

from engine.learners.table import Row, Table
from engine.settings import Settings
from engine.streams import SIDES
from engine.support.native import Action, State, Whole


class Exploration:
    """One number, its `level`, governs how much it explores. That may decay with each episode."""

    symbol: ClassVar[str] = ""
    meaning: ClassVar[str] = ""
    is_chance: ClassVar[bool] = False  # its level is from 0 to 1
    uses: ClassVar[tuple[str, ...]] = ()  # the settings for its level: first, decay and floor
    saves: ClassVar[tuple[str, ...]] = ()

    __slots__ = ("_given", "decay", "floor", "level", "rows", "since", "start", "strayed", "table")

    def __init__(self, table: Table) -> None:
        self.table, self.rows = table, table.rows
        self.level = self.start = self.floor = 0.0
        self.decay = 1.0
        self.since = 0  # the episode in which the level was `start`
        self.strayed = False  # whether the last choice was no best action
        self._given = -1.0

    def choose(self, state: State, roll: Whole) -> Action:
        return self.noted(state, draw(self.policy(state), roll))

    def policy(self, state: State) -> list[float]:
        """π(· | S): the chance of each action."""
        raise NotImplementedError

    def expected_value(self, state: State) -> float:
        """Σ π(a | S) Q(S, a)"""
        q, total = self.table.q[state], 0.0
        for action, chance in enumerate(self.policy(state)):
            total += chance * q[action]
        return total

    def withdraw(self, state: State, action: Action) -> None:
        """The last choice is not acted on: the episode was cut off, or a person overruled it."""

    def noted(self, state: State, action: Action) -> Action:
        self.strayed = action not in self.rows[state].best_actions
        return action

    def explored(self, roll: Whole) -> bool:
        """Whether the last choice, which had this roll, was made to explore."""
        return self.strayed

    @classmethod
    def schedule(cls, settings: Settings) -> tuple[float, float, float]:
        """The first level, its decay and its floor."""
        values: list[float] = [getattr(settings, name) for name in cls.uses]
        return (values[0], values[1], values[2]) if len(values) == 3 else (values[0], 1.0, 0.0)

    def follow(self, settings: Settings, episode: int) -> None:
        """Take these settings from this episode on. A new decay goes on from the present level."""
        first, decay, self.floor = self.schedule(settings)
        if first != self._given:
            self.since, self.start = episode, first
        elif decay != self.decay:
            self.since, self.start = episode, self.level
        self._given, self.decay = first, decay
        self.begin_episode(episode)

    def begin_episode(self, episode: int) -> None:
        """max(floor, start · decayᵏ)"""
        decayed = self.start * math.pow(self.decay, episode - self.since)
        level = decayed if decayed > self.floor else self.floor
        if level != self.level:
            self.set_level(level)

    def set_level(self, level: float) -> None:
        self.level = level


class EpsilonGreedy(Exploration):
    """Any action with chance ε, and otherwise a best one. §2.2."""

    symbol: ClassVar[str] = "ε"
    meaning: ClassVar[str] = "the chance of exploring"
    is_chance: ClassVar[bool] = True
    uses: ClassVar[tuple[str, ...]] = ("epsilon", "epsilon_decay", "epsilon_min")

    __slots__ = ("_explore_below",)

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._explore_below: Whole = 0

    def choose(self, state: State, roll: Whole) -> Action:
        if roll < self._explore_below:
            actions = self.rows[state].actions
            return actions[roll % len(actions)]
        if (leader := self.rows[state].leader) >= 0:
            return leader
        # argmax would pick "up" at every tie, and a fresh table is all ties.
        ties = self.rows[state].best_actions
        return ties[roll % len(ties)]

    def policy(self, state: State) -> list[float]:
        row, chances = self.rows[state], [0.0] * len(self.table.actions)
        for action in row.actions:
            chances[action] += self.level / len(row.actions)
        for action in row.best_actions:
            chances[action] += (1 - self.level) / len(row.best_actions)
        return chances

    def expected_value(self, state: State) -> float:
        """The sum comes to ε · mean Q + (1 − ε) · max Q."""
        row, total = self.rows[state], 0.0
        q = row.q
        for action in row.actions:  # sum() rounds differently from one Python to the next
            total += q[action]
        return self.level * total / len(row.actions) + (1 - self.level) * row.best_value

    def explored(self, roll: Whole) -> bool:
        return roll < self._explore_below

    def set_level(self, level: float) -> None:
        self.level = level
        self._explore_below = int(level * SIDES)


class Softmax(Exploration):
    """Better actions are likelier, and a very bad one is all but never tried again. §2.8."""

    symbol: ClassVar[str] = "τ"
    meaning: ClassVar[str] = "the temperature"
    uses: ClassVar[tuple[str, ...]] = ("temperature", "temperature_decay", "temperature_min")

    def policy(self, state: State) -> list[float]:
        return softmax(self.rows[state], self.level)


class Ucb(Exploration):
    """Upper confidence bounds: it gives a seldom tried action the benefit of the doubt. §2.7."""

    symbol: ClassVar[str] = "c"
    meaning: ClassVar[str] = "the weight of UCB's bonus"
    uses: ClassVar[tuple[str, ...]] = ("ucb_c",)
    saves: ClassVar[tuple[str, ...]] = ("counts",)

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.counts: dict[int, list[int]] = {}  # N(S, ·), for the states that it has chosen in

    def choose(self, state: State, roll: Whole) -> Action:
        best = self.most_hopeful(state)
        action = best[roll % len(best)]
        if state not in self.counts:
            self.counts[state] = [0] * len(self.table.actions)
        self.counts[state][action] += 1
        return self.noted(state, action)

    def policy(self, state: State) -> list[float]:
        best = self.most_hopeful(state)
        return [1 / len(best) if action in best else 0.0 for action in self.table.actions]

    def withdraw(self, state: State, action: Action) -> None:
        if (counts := self.counts.get(state)) and counts[action]:
            counts[action] -= 1

    def most_hopeful(self, state: State) -> list[int]:
        """argmax Q(S, a) + c √(ln N(S) / N(S, a)), where an untried action beats any other."""
        row, counts = self.rows[state], self.counts.get(state)
        if counts is None or not any(counts):
            return row.actions
        doubt, highest, best = math.log(sum(counts)), -math.inf, row.actions
        for action in row.actions:
            count = counts[action]
            bound = row.q[action] + self.level * math.sqrt(doubt / count) if count else math.inf
            if bound > highest:
                highest, best = bound, [action]
            elif bound == highest:
                best = [*best, action]
        return best


EXPLORATIONS: Final[dict[str, type[Exploration]]] = {
    "epsilon-greedy": EpsilonGreedy,
    "softmax": Softmax,
    "ucb": Ucb,
}


def softmax(row: Row, temperature: float) -> list[float]:
    """π(a) ∝ exp(Q(S, a) / τ). Taking the best value off first keeps exp from overflowing."""
    weights = [math.exp((value - row.best_value) / temperature) for value in row.q]
    total = 0.0
    for weight in weights:
        total += weight
    return [weight / total for weight in weights]


def draw(chances: list[float], roll: Whole) -> Action:
    """The action in whose share of the rolls this one falls."""
    left, drawn = (float(roll) + 0.5) / SIDES, 0
    for action, chance in enumerate(chances):
        if chance > 0:
            left, drawn = left - chance, action
            if left < 0:
                break
    return drawn
