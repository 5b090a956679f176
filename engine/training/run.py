"""A run: one learner in one task. `Run._play` is the only learning loop in qmaze."""

from contextlib import AbstractContextManager, nullcontext
from operator import index
from typing import Final, NamedTuple, SupportsIndex

import numpy as np

from engine.errors import MISHAPS, LearnerError, QmazeError
from engine.learners import Algorithm
from engine.learners.base import Learner
from engine.learners.surroundings import Surroundings, own_namespaces
from engine.learners.table import PlainTable, Table, Update
from engine.mdp import MDP, Event
from engine.settings import Settings
from engine.streams import BLOCK, EXPLORATION, SIDES, STARTS, WIND, Stream
from engine.support.arrays import Floats, Ints
from engine.support.native import Whole
from engine.training.environment import Outcome, Sampler
from engine.training.history import History
from engine.training.schedule import Schedule
from engine.training.task import Task

NONE: Final = -1  # no action, or no state
ENDLESS: Final = 1 << 60
_GOAL: Final[int] = int(Event.GOAL)
_MARKS: Final = 200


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


class Run:
    """The same task and learner give the same run, bit for bit, however it is advanced."""

    def __init__(self, task: Task, algorithm: Algorithm, q: Floats | None = None) -> None:
        settings, mdp = task.settings, task.mdp
        if q is None:
            q = np.where(mdp.live[:, None], settings.q_init, np.zeros(mdp.actions))
        self.task = task
        self.algorithm = algorithm
        self.surroundings: Surroundings | None = None
        try:
            self.learner: Learner = self._new_learner(q)
        except MISHAPS as error:
            raise LearnerError.blame(error) from error
        self.history = History()
        self.schedule = Schedule(settings, 0, settings.epsilon)
        self.earlier_visits: Ints = np.zeros(q.shape, np.int64)  # made under another sampler
        self.marks: list[tuple[int, str]] = []  # (episode, what was changed from outside)
        self.by_hand = False  # whether a person has ever chosen a move
        self.episodes = self.steps = self.goals = self.falls = 0
        self.turn = 0  # the place in the exploration and wind streams
        self.starts = Stream(settings.seed, STARTS)
        self._exploration = Stream(settings.seed, EXPLORATION)
        self._wind = Stream(settings.seed, WIND)
        self._sampler = Sampler(mdp, settings.random_starts)
        self._max_steps: int = settings.max_steps
        self._outcome = Outcome(0, 0, 0.0, 0, 0)  # of the last step
        self._begin_episode()

    def _new_learner(self, q: Floats) -> Learner:
        rule, settings = self.algorithm.rule, self.settings
        if not self.algorithm.own:
            return rule(Table(q), settings)
        self.surroundings = Surroundings(
            settings.seed, own_namespaces(rule), self.algorithm.neighbours
        )
        learner = self.surroundings.made(lambda: rule(PlainTable(q), settings))
        if not hasattr(learner, "random"):
            raise TypeError(
                f"{rule.__name__}.__init__ must call super().__init__(table, settings)."
            )
        return learner

    def __reduce__(self) -> tuple[object, ...]:
        from engine.saving.snapshot import restore, snapshot

        return restore, (snapshot(self),)

    def _surroundings(self) -> AbstractContextManager[None]:
        return self.surroundings.in_force() if self.surroundings else nullcontext()

    def _begin_episode(self) -> None:
        self.state: int = self._sampler.start(self.starts)
        self.action: int = NONE  # once chosen it is kept, across any pause, until it is taken
        self.exploring = False
        self.last_state = self.last_action = NONE  # the move whose update is waiting
        self.last_reward = self.episode_reward = self.episode_return = 0.0
        self.discount = 1.0
        self.length = self.episode_falls = 0

    @property
    def settings(self) -> Settings:
        return self.task.settings

    @property
    def mdp(self) -> MDP:
        return self.task.mdp

    @property
    def q(self) -> Floats:
        """A copy of Q, indexed [state, action], with 0 at walls and terminals."""
        q = self.learner.table.array()
        q[~self.mdp.live] = 0.0
        return q

    @property
    def visits(self) -> Ints:
        """How often each action was taken, indexed [state, action]."""
        return self.earlier_visits + self._sampler.tries()

    def train(self, episodes: SupportsIndex | None = None) -> None:
        """Go on until this many episodes have ended in all; by default, `settings.episodes`."""
        self.advance(ENDLESS, self.settings.episodes if episodes is None else index(episodes))

    def finish_episode(self) -> None:
        self.train(self.episodes + 1)

    def advance(self, steps: Whole, until: Whole = ENDLESS) -> None:
        """Take this many steps, but stop as soon as `until` episodes have ended."""
        last = self.steps + steps
        with self._surroundings():
            while self.steps < last and self.episodes < until:
                self._go(last - self.steps, False)

    def step(self, action: SupportsIndex | None = None) -> Step:
        """Take one step, with the learner's action or with yours, and say what happened."""
        with self._surroundings():
            return self._step(None if action is None else index(action))

    def _step(self, action: int | None) -> Step:
        if action is not None and not 0 <= action < self.mdp.actions:
            raise QmazeError(f"Action {action} is not one of 0 to {self.mdp.actions - 1}.")
        updates: list[Update] = []
        self._record(updates)
        try:
            if action is None:
                self._go(0, False)
                chosen_by = "exploring" if self.exploring else "exploiting"
            else:
                self.action, self.by_hand, chosen_by = action, True, "hand"
            state, taken, episode, before = self.state, self.action, self.episodes, self.steps
            while self.steps == before:
                self._go(1, action is not None)
        finally:
            self._record(None)
        came = self._outcome
        return Step(
            *(state, taken, chosen_by, came.index, Event(came.event), came.reward),
            *(came.next_state, self.action, updates, self.episodes > episode),
        )

    def change(self, task: Task, what: str) -> None:
        """Go on under changed settings or in an edited maze, keeping what was learned."""
        old, new = self.settings, task.settings
        edited = task.maze != self.task.maze
        if self.length > 0 and (edited or self.length >= new.max_steps):
            self._max_steps = self.length
            with self._surroundings():
                self._go(0, False)
        since, level = self.schedule.since, self.schedule.level
        if new.epsilon != old.epsilon:
            since, level = self.episodes, new.epsilon
        elif new.epsilon_decay != old.epsilon_decay:
            since, level = self.episodes, self.learner.epsilon
        self.schedule = Schedule(new, since, level)
        if task.mdp is not self.mdp or new.random_starts != old.random_starts:
            self.earlier_visits = self.visits
            self._sampler = Sampler(task.mdp, new.random_starts)
        self.task, self._max_steps = task, new.max_steps
        learner = self.learner
        learner.gamma, learner.lambda_, learner.planning = new.gamma, new.lambda_, new.planning
        if edited:
            self._begin_episode()
        self._follow_schedule()
        if what and self.marks[-1:] != [(self.episodes, what)]:
            self.marks = [*self.marks[-_MARKS:], (self.episodes, what)]

    def _go(self, steps: int, by_hand: bool) -> None:
        """Play on until something needs seeing to, and see to it."""
        try:
            room = min(self._max_steps - self.length, BLOCK - self.turn % BLOCK)
            notable = self._play(min(steps, room), by_hand)
            event = self._outcome.event
            if notable and event != _GOAL:
                self.episode_falls += 1
                self.falls += 1
            if notable and self._outcome.terminated:
                self._end_episode(event == _GOAL)
            elif self.length >= self._max_steps:
                self._play(0, False)  # cut off, not terminated: a waiting update still bootstraps
                self._end_episode(False)
            elif notable and not by_hand:
                self._play(0, False)  # a fall's update, if it waits for the next action
        except MISHAPS as error:
            raise LearnerError.blame(error) from error

    def _play(self, steps: int, by_hand: bool) -> bool:
        """Choose, act, learn, up to `steps` times. True if a fall or a goal stopped it early."""
        learner, sampler = self.learner, self._sampler
        outcomes, noisy, gamma = sampler.outcomes, sampler.noisy, learner.gamma
        rows, actions = learner.table.rows, len(learner.table.actions)
        waits = learner.needs_next_action()
        explore_below = int(learner.epsilon * SIDES)
        rolls = self._exploration.block(self.turn // BLOCK)
        gusts = self._wind.block(self.turn // BLOCK) if noisy else rolls
        turn = first = self.turn % BLOCK
        last = first + steps

        # Local names are quicker than attributes, so the episode moves into them for a while.
        state, action, outcome = self.state, self.action, self._outcome
        last_state, last_action, reward = self.last_state, self.last_action, self.last_reward
        total, return_, discount = self.episode_reward, self.episode_return, self.discount
        roll = 0 if self.exploring else SIDES
        try:
            while True:
                if action < 0:  # choose, ε-greedily
                    roll, action = rolls[turn], rows[state].leader
                    if roll < explore_below:
                        action = roll % actions
                    elif action < 0:
                        # argmax would pick "up" at every tie, and a fresh table is all ties.
                        ties = rows[state].best_actions
                        action = ties[roll % len(ties)]
                if waits and last_state >= 0:
                    learner.learn(last_state, last_action, reward, state, action, False)
                    last_state = -1
                if turn == last:
                    return False

                outcome = (outcomes[state] or sampler.build(state))[action]
                outcome.tries += 1
                if noisy:
                    gust = gusts[turn]
                    while gust >= outcome.limit:
                        outcome = outcome.otherwise
                reward = outcome.reward

                if waits and not outcome.terminated:
                    last_state, last_action = state, action  # its update needs the next action
                else:
                    learner.learn(state, action, reward, outcome.next_state, -1, outcome.terminated)

                total += reward
                return_ += discount * reward
                discount *= gamma
                turn += 1
                state = outcome.next_state
                action = -1
                if outcome.notable or by_hand:
                    return outcome.notable
        finally:
            self.state, self.action, self._outcome = state, action, outcome
            self.last_state, self.last_action, self.last_reward = last_state, last_action, reward
            self.episode_reward, self.episode_return, self.discount = total, return_, discount
            self.exploring = roll < explore_below
            self.turn += turn - first
            self.steps += turn - first
            self.length += turn - first

    def _end_episode(self, success: bool) -> None:
        self.history.add(
            self.episodes,
            self.episode_return,
            self.episode_reward,
            self.length,
            self.learner.epsilon,
            success,
            self.episode_falls,
        )
        self.episodes += 1
        self.goals += 1 if success else 0
        self.turn += 1  # a cut-off episode has already used this roll
        self._begin_episode()
        self.learner.end_episode()
        self._follow_schedule()
        if self.episodes < 50:
            self.learner.table.verify(self.state)

    def _follow_schedule(self) -> None:
        self.learner.epsilon = self.schedule.epsilon(self.episodes)
        self.learner.alpha = self.schedule.alpha(self.episodes)

    def _record(self, log: list[Update] | None) -> None:
        for table in self.learner.tables():
            table.log = log
