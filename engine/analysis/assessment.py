"""Holding a learner against the truth."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.exact.arrival import success_chance, surest_policy
from engine.exact.dynamic_programming import Solution, evaluate, optimum
from engine.learners import Algorithm
from engine.mdp import MDP, Event, Route, policies
from engine.support.arrays import Flags, Floats, Ints
from engine.training.run import Run
from engine.training.task import Task

AS_OFTEN = 0.8  # the share of the best chance of arriving that counts as about as often
_AMPLE = 10**8  # steps


@dataclass(frozen=True, eq=False)
class Progress:
    """What a run has learned, copied at one moment, so that it can be studied at leisure."""

    task: Task
    algorithm: Algorithm
    q: Floats
    visits: Ints
    episodes: int
    steps: int
    goals: int
    epsilon: float
    cut_off: float  # the share of recent episodes that ran into the step cap

    @classmethod
    def of(cls, run: Run) -> "Progress":
        task, lengths = run.task, lately(run, "steps")
        cut_off = float((lengths >= task.settings.max_steps).mean()) if len(lengths) else 0.0
        counts = run.episodes, run.steps, run.goals
        return cls(task, run.algorithm, run.q, run.visits, *counts, run.learner.epsilon, cut_off)

    @cached_property
    def policy(self) -> Ints:
        """The greedy action in each state; at a tie, the first."""
        return np.asarray(self.q.argmax(axis=1))

    @cached_property
    def values(self) -> Floats:
        return self.q[np.arange(len(self.q)), self.policy]

    @cached_property
    def decided(self) -> Flags:
        """States with one best action, and so with an arrow."""
        alone: Flags = (self.q == self.values[:, None]) @ np.ones(self.q.shape[1], np.uint8) == 1
        return alone

    @cached_property
    def visited(self) -> Flags:
        seen: Flags = self.visits @ np.ones(self.q.shape[1], np.int64) > 0
        return seen & self.task.mdp.live

    @cached_property
    def route(self) -> Route:
        return self.task.mdp.route(self.policy)

    @cached_property
    def lit(self) -> Flags:
        """The wave: states from which the learned arrows already lead to a goal."""
        tried = self.visits[np.arange(len(self.q)), self.policy] > 0
        knows = self.visited & (tried | self.decided)
        return leads_to_goal(self.task.mdp, self.policy, self.values, knows)

    @cached_property
    def reach(self) -> int:
        """How many moves the wave has come from the goal, at most those of the shortest route."""
        mdp = self.task.mdp
        return min(int(mdp.distance[self.lit].max(initial=0)), mdp.shortest or 0)

    @property
    def front(self) -> int:
        """The lit state farthest from a goal; or the start, before the wave and after it."""
        mdp = self.task.mdp
        crossing = 0 < self.reach < (mdp.shortest or 0)
        return int((mdp.distance * self.lit).argmax()) if crossing else mdp.first_state


def lately(run: Run, column: str) -> Floats:
    """The last 100 episodes' figures, but none from before a setting or the maze was changed."""
    since = run.marks[-1][0] if run.marks else 0
    return run.history.recent(column)[run.history.recent("episode") >= since]


def leads_to_goal(mdp: MDP, policy: Ints, values: Floats, among: Flags) -> Flags:
    """Whether following `policy` reaches a goal, without leaving the states `among`."""
    states = np.arange(mdp.states)
    outcome = np.zeros(mdp.states, np.int64)
    if mdp.noisy:
        # Under noise, the best move may point at a wall. Then follow its best slip.
        prob, heads = mdp.prob[states, policy], mdp.next_state[states, policy]
        moves = (prob > 0) & (heads != states[:, None])
        likely = moves & (prob >= 0.25)
        worth = np.where(mdp.terminated[states, policy], -1e300, values[heads])
        worth[mdp.event[states, policy] == Event.GOAL] = np.inf
        usable = np.where(likely.any(axis=1, keepdims=True), likely, moves)
        outcome = np.where(usable, worth, -np.inf).argmax(axis=1)
    event = mdp.event[states, policy, outcome]
    ahead = np.where(among & (event == Event.MOVE), mdp.next_state[states, policy, outcome], states)
    for _ in range(mdp.states.bit_length()):
        ahead = ahead[ahead]
    arrives: Flags = (among & (event == Event.GOAL))[ahead]
    return arrives


class Truth:
    """The exact answers for one task, each worked out when it is first needed."""

    def __init__(self, task: Task) -> None:
        self.mdp, self.gamma, self.max_steps = self.depends_on(task)
        self.optimum: Solution = optimum(self.mdp, self.gamma)
        self._exploring: dict[float, float] = {}
        self._last: tuple[bytes, float] = b"", 0.0

    @staticmethod
    def depends_on(task: Task) -> tuple[MDP, float, int]:
        return task.mdp, task.settings.gamma, task.settings.max_steps

    def with_cap(self, max_steps: int) -> "Truth":
        """The answers under another step cap, which has no bearing on the optimum."""
        other = copy(self)
        other.max_steps = max_steps
        for stale in "best_arrival", "optimum_avoids":
            vars(other).pop(stale, None)
        return other

    @property
    def by_value(self) -> bool:
        """Whether one route says too little, so that verdicts go by exact value."""
        return self.mdp.noisy or bool(np.count_nonzero(self.mdp.start) > 1)

    @cached_property
    def margin(self) -> float:
        """10% of |V*|. Where costs and prizes nearly cancel, 2.5% of all that changes hands."""
        turnover = (self.mdp.prob * np.abs(self.mdp.reward)).sum(axis=-1)
        gross = self.mdp.at_start(evaluate(self.mdp, self.optimum.policy, self.gamma, turnover))
        return 0.1 * max(abs(self.optimum.value), gross / 4)

    @cached_property
    def best_arrival(self) -> float:
        """How often the best way of arriving reaches a goal within the step cap."""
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
        return (not self.by_value or self.near_optimal(policy)) and self.arrives(policy)

    def best_exploring(self, epsilon: float) -> float:
        """The most that any ε-greedy policy is worth at the start: SARSA's fair yardstick."""
        if epsilon not in self._exploring:
            self._exploring = {epsilon: optimum(self.mdp, self.gamma, epsilon).value}
        return self._exploring[epsilon]


@dataclass(frozen=True)
class Agreement:
    """How a learner compares with Q* over some states."""

    right: float  # the share of states in which it would act as the optimum does
    error: float  # root mean square of Q − Q*


@dataclass(frozen=True, eq=False)
class Assessment:
    """One moment of a run, beside the exact answer."""

    progress: Progress
    truth: Truth

    @cached_property
    def value(self) -> float:
        """The exact value of the greedy policy, at the start."""
        return self.truth.value_of(self.progress.policy)

    @cached_property
    def solved(self) -> bool:
        return self.truth.solves(self.progress.policy)

    @cached_property
    def arrival(self) -> float:
        """The greedy policy's exact chance of a goal within the step cap."""
        return self.truth.arrival(self.progress.policy)

    @cached_property
    def learned_to_stay_away(self) -> bool:
        """Whether it has done all that the rewards ask, and they do not ask it to arrive."""
        truth = self.truth
        return not self.solved and truth.optimum_avoids and truth.near_optimal(self.progress.policy)

    @cached_property
    def exploring_value(self) -> float:
        """The exact value of the ε-greedy policy that it follows, with ε at its floor."""
        mdp, floor = self.truth.mdp, self.floor
        chances = policies.epsilon_greedy(policies.best_of(self.progress.q), floor)
        return mdp.at_start(evaluate(mdp, chances, self.truth.gamma))

    @property
    def floor(self) -> float:
        """The ε that the schedule settles at."""
        settings = self.progress.task.settings
        return settings.epsilon if settings.epsilon_decay == 1 else settings.epsilon_min

    @cached_property
    def right(self) -> Flags:
        """States in which every greedy action is a best one."""
        wrong = policies.best_of(self.progress.q) & ~self.truth.optimum.best
        return np.asarray(~wrong.any(axis=1))

    @cached_property
    def on_route(self) -> Agreement:
        """Along the greedy route, for the actions taken on it."""
        states = np.array(self.progress.route.states[:-1])
        return self._agreement(states, (states, self.progress.policy[states]))

    @cached_property
    def overall(self) -> Agreement:
        """Over every state that can be reached, even those that it has long abandoned."""
        states = np.flatnonzero(self.truth.mdp.reachable)
        return self._agreement(states, (states,))

    def _agreement(self, states: Ints, entries: tuple[Ints, ...]) -> Agreement:
        errors = self.progress.q[entries] - self.truth.optimum.q[entries]
        return Agreement(float(self.right[states].mean()), float(np.sqrt(np.mean(errors**2))))


def assess(run: Run) -> Assessment:
    """Hold a run, as it stands, against the exact answer."""
    return Assessment(Progress.of(run), Truth(run.task))
