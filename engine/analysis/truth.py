"""The exact answers that a learner is held against, and what counts as solved."""

import math
from copy import copy
from functools import cached_property

import numpy as np

from engine.exact.arrival import success_chance, surest_policy
from engine.exact.dynamic_programming import Solution, evaluate, optimum
from engine.mdp import MDP, policies
from engine.settings import Settings
from engine.support.arrays import Flags, Floats, Ints
from engine.training.task import Task

AS_OFTEN = 0.8  # the share of the best chance of arriving that counts as about as often
_AMPLE = 10**8  # steps
_ROOM = 4  # a cap of so many times the mean episode seldom cuts one short


def by_value(task: Task) -> bool:
    """Whether one route says too little to judge by: under noise, or with prizes of any size."""
    mdp, plain = task.mdp, task.maze is not None and not task.world.has_tiles
    return mdp.noisy or not (plain and mdp.has_goal) or bool(np.count_nonzero(mdp.start) > 1)


class Truth:
    """The exact answers for one task, each worked out when it is first needed."""

    def __init__(self, task: Task) -> None:
        self.mdp, self.gamma, self.max_steps = self.depends_on(task)
        self.optimum: Solution = optimum(self.mdp, self.gamma)
        self.by_value = by_value(task)
        self._exploring: dict[float, Solution] = {}
        self._episodes: dict[tuple[bytes, float, bool], tuple[float, float]] = {}
        self._last: tuple[bytes, float] = b"", 0.0

    @staticmethod
    def depends_on(task: Task) -> tuple[MDP, float, int]:
        return task.mdp, task.settings.gamma, task.settings.max_steps

    def with_cap(self, max_steps: int) -> Truth:
        """The answers under another step cap, which has no bearing on the optimum."""
        other = copy(self)
        other.max_steps, other._episodes = max_steps, {}
        for stale in "best_arrival", "optimum_avoids":
            vars(other).pop(stale, None)
        return other

    @cached_property
    def margin(self) -> float:
        """10% of |V*|. Where costs and prizes nearly cancel, 2.5% of all that changes hands."""
        turnover = (self.mdp.prob * np.abs(self.mdp.reward)).sum(axis=-1)
        gross = self.mdp.at_start(evaluate(self.mdp, self.optimum.policy, self.gamma, turnover))
        return 0.1 * max(abs(self.optimum.value), gross / 4)

    @cached_property
    def best_arrival(self) -> float:
        """How often the best way of arriving reaches a goal within the step cap."""
        if not self.mdp.has_goal:
            return 0.0
        own = self.arrival(self.optimum.policy)
        return own if own == 1 else max(own, self.arrival(surest_policy(self.mdp, self.max_steps)))

    @cached_property
    def eventual_arrival(self) -> float:
        """The same with no cap to speak of."""
        if self.best_arrival == 1:
            return 1.0
        policy = surest_policy(self.mdp, _AMPLE)
        return max(self.best_arrival, success_chance(self.mdp, policy, _AMPLE))

    @cached_property
    def optimum_avoids(self) -> bool:
        """Whether the optimal policy arrives far less often than another would."""
        own = self.arrival(self.optimum.policy, enough=AS_OFTEN)
        return own < AS_OFTEN and own < AS_OFTEN * self.best_arrival

    def arrival(self, policy: Ints, enough: float = 1.0) -> float:
        """A policy's exact chance of a goal within the step cap."""
        if not self.mdp.has_goal:
            return 0.0
        if self.by_value:
            return success_chance(self.mdp, policy, self.max_steps, enough)
        route = self.mdp.route(policy)
        return float(route.outcome == "goal" and route.moves <= self.max_steps)

    def arrives(self, policy: Ints) -> bool:
        """Whether it reaches a goal about as often as the best way of arriving does."""
        chance = self.arrival(policy, enough=AS_OFTEN)
        if chance >= AS_OFTEN or not chance:
            return chance > 0
        # Under a cap that lets next to nothing arrive, being as good as the best is no success.
        return chance >= AS_OFTEN * self.best_arrival and chance >= self.eventual_arrival / 20

    def value_of(self, policy: Ints) -> float:
        """A policy's exact value at the start."""
        last = self._last
        if last[0] != policy.tobytes():
            last = policy.tobytes(), self.mdp.at_start(evaluate(self.mdp, policy, self.gamma))
            self._last = last
        return last[1]

    def near_optimal(self, policy: Ints) -> bool:
        return self.value_of(policy) >= self.optimum.value - self.margin

    def solves(self, policy: Ints) -> bool:
        """It arrives; and under noise, where luck arrives too, its value is near the optimum."""
        if not self.mdp.has_goal:
            return self.near_optimal(policy)
        return (not self.by_value or self.near_optimal(policy)) and self.arrives(policy)

    def best_exploring(self, epsilon: float) -> Solution:
        """The best of the ε-greedy policies: SARSA's fair yardstick."""
        if (known := self._exploring.get(epsilon)) is None:
            known = optimum(self.mdp, self.gamma, epsilon)
            self._exploring = {epsilon: known}
        return known

    def episode_of(self, best: Flags, epsilon: float, rules: Settings) -> tuple[float, float]:
        """The mean reward and steps of an episode that takes these actions, but for ε.

        They leave the step cap out of account. So where that would tell, there are neither.
        """
        if (key := (best.tobytes(), epsilon, rules.random_starts)) not in self._episodes:
            mdp, starts = self.mdp, self.mdp.starts(rules.random_starts)
            chances = policies.epsilon_greedy(best, epsilon, mdp.allowed)

            def mean(pay: Floats | None) -> float:
                return float(evaluate(mdp, chances, 1.0, pay)[starts > 0] @ starts[starts > 0])

            steps = mean(np.ones(best.shape))
            certain = not mdp.noisy and chances.max(axis=1).min() == 1 and starts.max() == 1
            fits = steps <= self.max_steps / (1 if certain else _ROOM)
            self._episodes[key] = (mean(None), steps) if fits else (math.nan, math.nan)
        return self._episodes[key]

    def error(self, learned: Floats) -> float:
        """The root mean square of Q − Q*, or of V − V*, wherever an agent can be."""
        places, exact = self._to_learn[learned.ndim - 1]
        errors = learned.take(places) - exact
        return math.sqrt(float(errors @ errors) / len(errors)) if len(errors) else math.nan

    @cached_property
    def _to_learn(self) -> list[tuple[Ints, Floats]]:
        """The entries of V*, and then those of Q*, that count. No learner can reach −∞."""
        best, among = self.optimum, self.mdp.reachable
        counted = (among & np.isfinite(best.values), among[:, None] & np.isfinite(best.q))
        pairs = zip(counted, (best.values, best.q), strict=True)
        return [(np.flatnonzero(flags), exact[flags]) for flags, exact in pairs]

    @cached_property
    def allowed_at_start(self) -> list[tuple[int, int]]:
        start = self.mdp.first_state
        return [(start, action) for action in np.flatnonzero(self.mdp.allowed[start]).tolist()]

    @cached_property
    def wrong_at_start(self) -> list[tuple[int, int]]:
        return [move for move in self.allowed_at_start if not self.optimum.tied[move]]
