"""What a run has learned so far, as far as that can be seen without the exact answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.errors import LearnerError
from engine.learners.exploration import EpsilonGreedy, Exploration
from engine.learners.own_choice import OwnChoice
from engine.mdp import MDP, Event, Route, policies
from engine.support.arrays import Flags, Floats, Ints
from engine.training.run import Run
from engine.training.task import Task


@dataclass(frozen=True, eq=False)
class Progress:
    """What a run has learned, copied at one moment, so that it can be studied at leisure."""

    task: Task
    q: Floats  # or the preferences of a learner that has no Q
    critic: Floats | None  # such a learner's V
    visits: Ints
    episodes: int
    steps: int
    goals: int
    finished: bool
    exploration: type[Exploration]
    level: float  # of its exploring: ε, say
    chances: Floats | None  # its policy, where that matters, is known, and is not ε-greedy
    cut_off: float  # the share of recent episodes that ran into the step cap

    @classmethod
    def of(cls, run: Run, *, with_policy: bool = True) -> Progress:
        task, lengths, chooser = run.task, lately(run, "steps"), run.learner.chooser
        return cls(
            task=task,
            q=run.q,
            critic=None if task.algorithm.rule.learns_q else run.values,
            visits=run.visits,
            episodes=run.episodes,
            steps=run.steps,
            goals=run.goals,
            finished=run.finished,
            exploration=type(chooser),
            level=chooser.level,
            chances=whole_policy(run) if with_policy else None,
            cut_off=float((lengths >= task.settings.max_steps).mean()) if len(lengths) else 0.0,
        )

    @cached_property
    def policy(self) -> Ints:
        """The greedy action in each state; at a tie, the first."""
        return np.asarray(self.q.argmax(axis=1))

    @cached_property
    def values(self) -> Floats:
        return self._best if self.critic is None else self.critic

    @cached_property
    def _best(self) -> Floats:
        return self.q[np.arange(len(self.q)), self.policy]

    @cached_property
    def decided(self) -> Flags:
        """States with one best action, and so with an arrow."""
        alone: Flags = (self.q == self._best[:, None]) @ np.ones(self.q.shape[1], np.uint8) == 1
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


def chances_in(run: Run, states: Sequence[int]) -> list[list[float]] | None:
    """The chance of each action in these states, unless only calling `choose` would tell."""
    chooser = run.learner.chooser
    if isinstance(chooser, OwnChoice) and chooser.own_policy is None:
        return None
    luck = run.learner.random.position
    try:
        with run.at_work(looking=True):
            return [chooser.policy(state) for state in states]
    finally:
        run.learner.random.position = luck


def whole_policy(run: Run) -> Floats | None:
    """For `Progress.chances`. It asks the learner about every state."""
    mdp, chooser = run.mdp, run.learner.chooser
    if isinstance(chooser, EpsilonGreedy) or not (
        isinstance(chooser, OwnChoice) or run.algorithm.on_policy
    ):
        return None
    try:
        known = chances_in(run, np.flatnonzero(mdp.reachable).tolist())
    except LearnerError:  # training will say so, if it ever asks about that state
        return None
    if known is None:
        return None
    chances = policies.uniform(mdp)
    chances[mdp.reachable] = known
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def lately(run: Run, column: str) -> Floats:
    """The last 100 episodes' figures, but none from before a setting or the maze was changed."""
    since = run.marks[-1][0] if run.marks else 0
    return run.history.recent(column)[run.history.recent("episode") >= since]


def leads_to_goal(mdp: MDP, policy: Ints, values: Floats, among: Flags) -> Flags:
    """Whether following `policy` reaches a goal, without leaving the states `among`.

    In a world with no goal, there is nowhere that it could fail to get to.
    """
    if not mdp.has_goal:
        return among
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
