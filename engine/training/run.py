"""A run: one learner in one task. It keeps time, and leaves the learning to `loop.play`."""

from contextlib import AbstractContextManager
from operator import index
from typing import Final, SupportsIndex

import numpy as np

from engine.errors import QmazeError
from engine.learners import Algorithm
from engine.learners.base import Learner, configure
from engine.learners.surroundings import Surroundings, blaming_the_learner, own_namespaces
from engine.learners.table import BARRED, PlainTable, Table, Update
from engine.mdp import MDP, Event
from engine.mdp.policies import best_of
from engine.settings import Settings
from engine.streams import BLOCK, EXPLORATION, WIND, Stream
from engine.support.arrays import Floats, Ints
from engine.support.native import Whole
from engine.support.wording import count
from engine.training.driving import settle_on, take_action
from engine.training.environment import Environment, Outcome
from engine.training.episode import NONE, Episode, Step
from engine.training.history import History
from engine.training.loop import play
from engine.training.schedule import ENDLESS, Schedule
from engine.training.task import Task

NEW_MAP: Final = "the map changed"  # the mark that a world's own change leaves
_GOAL: Final[int] = int(Event.GOAL)
_MARKS: Final = 200


class Run:
    """The same task gives the same run, bit for bit, however it is advanced."""

    def __init__(self, task: Task, q: Floats | None = None) -> None:
        if q is None:
            task = task.at_stage(0)
            q = np.where(task.mdp.live[:, None], task.settings.q_init, np.zeros(task.mdp.actions))
        settings = task.settings
        self._next_change: int = ENDLESS
        self._block_began: int = ENDLESS
        self._adopt(task)
        self.surroundings: Surroundings | None = None
        with self.at_work():
            self.learner: Learner = self._new_learner(np.where(task.mdp.allowed, q, BARRED))
        self.environment = Environment(task.mdp, settings.random_starts, settings.seed)
        self._share_counts()
        self.episode = Episode(self.environment.reset())
        self.history = History()
        self.marks: list[tuple[int, str]] = []  # (episode, what was changed)
        self.by_hand = False  # whether a person has ever chosen a move
        self.episodes = self.goals = 0
        self.steps_before = self.falls_before = 0  # those of the episodes that have ended
        self._rolls: list[int] = []

    def _new_learner(self, q: Floats) -> Learner:
        algorithm, settings = self.algorithm, self.settings
        rule = algorithm.rule
        if not algorithm.own:
            return rule(Table(q), settings)
        self.surroundings = Surroundings(settings.seed, own_namespaces(rule), algorithm.neighbours)
        return self.surroundings.made(lambda: rule(PlainTable(q), settings))

    # What it is, and how far it has come

    def __repr__(self) -> str:
        done = f"{count(self.episodes, 'episode')}, {count(self.steps, 'step')}"
        return f"<Run: {self.algorithm.title} in {self.task.world}, {done}>"

    def _repr_html_(self) -> str:
        best = best_of(self.q)
        return self.task.shown(
            repr(self)[1:-1], self.values, best & ~best.all(axis=1, keepdims=True)
        )

    @property
    def algorithm(self) -> Algorithm:
        return self.task.algorithm

    @property
    def settings(self) -> Settings:
        return self.task.settings

    @property
    def mdp(self) -> MDP:
        return self.task.mdp

    @property
    def state(self) -> int:
        return self.episode.state

    @property
    def steps(self) -> int:
        return self.steps_before + self.episode.length

    @property
    def falls(self) -> int:
        return self.falls_before + self.episode.falls

    @property
    def progress(self) -> float:
        """The share of its training that is done. It passes 1 if training goes on."""
        return self.schedule.progress(self.episodes, self.steps)

    @property
    def finished(self) -> bool:
        return self.episodes >= self.schedule.episodes or self.steps >= self.schedule.steps

    @property
    def q(self) -> Floats:
        """A copy of Q, indexed [state, action]: 0 at walls and terminals, −∞ if not allowed."""
        q = self.learner.table.array()
        q[~self.mdp.allowed], q[~self.mdp.live] = -np.inf, 0.0
        return q

    @property
    def values(self) -> Floats:
        """V for each state: max Q, or its critic's if it has no Q."""
        if self.algorithm.rule.learns_q:
            return np.asarray(self.q.max(axis=1))
        critic: Table = getattr(self.learner, "critic")  # noqa: B009 (only some learners have one)
        return np.where(self.mdp.live, critic.array()[:, 0], 0.0)

    @property
    def visits(self) -> Ints:
        """How often each action was taken, indexed [state, action]."""
        return self.environment.visits()

    # Going on

    def train(self, episodes: SupportsIndex | None = None) -> None:
        """Go on until this many episodes have ended in all; by default, until it is `finished`."""
        if episodes is None:
            self.train_for(ENDLESS)
        else:
            self.advance(ENDLESS, index(episodes))

    def train_for(self, steps: Whole) -> None:
        """Take this many steps, or fewer if it is then `finished`."""
        self.advance(min(steps, self.schedule.steps - self.steps), self.schedule.episodes)

    def finish_episode(self) -> None:
        self.train(self.episodes + 1)

    def advance(self, steps: Whole, until: Whole = ENDLESS) -> None:
        """Take this many steps, but stop as soon as `until` episodes have ended."""
        last = self.steps + steps
        with self.at_work():
            while (
                self.episodes < until and (left := last - self.steps_before) > self.episode.length
            ):
                self._play(left)

    def step(self, action: SupportsIndex | None = None) -> Step:
        """Take one step, with the learner's action or with yours, and say what happened."""
        episode, state, updates = self.episode, self.state, list[Update]()
        allowed = self.learner.table.rows[state].actions
        if action is not None and index(action) not in allowed:
            raise QmazeError(f"Action {action} is not one of {', '.join(map(str, allowed))}.")
        with self.at_work():
            self.record(updates)
            try:
                if action is None:
                    self._choose(self._roll())
                    taken = episode.action
                    chosen_by = "exploring" if episode.explored else "exploiting"
                    outcome = self._play(episode.length + 1)
                else:
                    taken, chosen_by, self.by_hand = index(action), "hand", True
                    self._withdraw_choice()
                    settle_on(taken, self.learner, episode)
                    outcome = take_action(self.learner, self.environment, episode, self._turn())
                    self._see_to(outcome)
            finally:
                self.record(None)
        return Step(
            state=state,
            action=taken,
            chosen_by=chosen_by,
            outcome=outcome.index,
            event=Event(outcome.event),
            reward=outcome.reward,
            next_state=outcome.next_state,
            next_action=self.episode.action,
            updates=updates,
            ended=self.episode is not episode,
        )

    def change(self, task: Task, what: str) -> None:
        """Go on under changed settings or in a changed maze, keeping what was learned."""
        if task.mdp.prob.shape[:2] != self.mdp.prob.shape[:2]:
            raise QmazeError("A run cannot go on among other states or actions. Start a new one.")
        old, new, moved = self.settings, task.settings, task.maze != self.task.maze
        if self.episode.length and (moved or self.episode.length >= new.max_steps):
            self._next_change = ENDLESS  # it can wait for the next episode's end
            with self.at_work():
                self._cut_off()
        if task.mdp is not self.mdp or new.random_starts != old.random_starts:
            self.environment.become(task.mdp, new.random_starts)
        self._adopt(task)
        configure(self.learner, new, self.episodes, old)
        self._share_counts()
        self.learner.alpha = self.schedule.alpha(self.episodes, self.steps_before)
        if moved:
            self.episode = Episode(self.environment.reset())
        if what and self.marks[-1:] != [(self.episodes, what)]:
            self.marks = [*self.marks[-_MARKS:], (self.episodes, what)]

    def at_work(self, looking: bool = False) -> AbstractContextManager[None]:
        """Every call of the learner is made in here. `looking` leaves `random` as it was."""
        return blaming_the_learner(self.surroundings, looking)

    # Between the calls of `play`

    def _play(self, length: int) -> Outcome:
        """Play until the episode is this long, or something needs seeing to; and see to it."""
        episode, learner = self.episode, self.learner
        before, first = episode.length, self._turn()
        if first == BLOCK - 1 or before + 1 >= self._max_steps:
            return self._play_last_step(first)
        if episode.waiting is not None:  # a person was driving
            self._choose(self._rolls[first])
        last = first + (length if length < self._max_steps else self._max_steps - 1) - before
        last = last if last < BLOCK else BLOCK - 1
        outcome = play(learner, self.environment, episode, self._rolls, first, last)
        if not outcome.terminated:
            episode.explored = learner.chooser.explored(
                self._rolls[first + episode.length - before]
            )
        self._see_to(outcome)
        return outcome

    def _play_last_step(self, turn: int) -> Outcome:
        """Of an episode that is then cut off, or of a block: the loop's next choice would be wrong.

        A block of random numbers has one roll too many, for the choice after its last step. After a
        fall, the next block's first is used instead. Saved runs depend on both.
        """
        self._choose(self._rolls[turn])
        outcome = take_action(self.learner, self.environment, self.episode, turn)
        goes_on = not outcome.terminated and self.episode.length < self._max_steps
        if goes_on or self.episode.waiting is not None:
            self._choose(self._roll() if outcome.fell else self._rolls[turn + 1])
        self._see_to(outcome)
        return outcome

    def _choose(self, roll: int) -> None:
        if self.episode.action == NONE:
            settle_on(self.learner.chooser.choose(self.state, roll), self.learner, self.episode)
            self.episode.explored = self.learner.chooser.explored(roll)

    def _withdraw_choice(self) -> None:
        if self.episode.action != NONE:
            self.learner.chooser.withdraw(self.state, self.episode.action)

    def _see_to(self, outcome: Outcome) -> None:
        """Count a fall, and end the episode if it is over."""
        if outcome.fell:
            self.episode.falls += 1
        if outcome.terminated:
            self._end_episode(outcome.event == _GOAL)
        elif self.episode.length >= self._max_steps:
            self._cut_off()

    def _cut_off(self) -> None:
        """The episode is truncated, not terminated, so a waiting update still bootstraps."""
        if self.episode.waiting is not None:
            self._choose(self._roll())
        self._withdraw_choice()
        self._end_episode(False)

    def _end_episode(self, success: bool) -> None:
        episode, learner = self.episode, self.learner
        self.history.add(
            self.episodes,
            episode.return_,
            episode.reward,
            episode.length,
            learner.chooser.level,
            success,
            episode.falls,
        )
        self.episodes += 1
        if success:
            self.goals += 1
        self.steps_before += episode.length
        self.falls_before += episode.falls
        self.episode = Episode(self.environment.reset())

        learner.end_episode()
        learner.exploration_rule.begin_episode(self.episodes)
        if learner.chooser is not learner.exploration_rule:
            learner.chooser.begin_episode(self.episodes)
        learner.alpha = self.schedule.alpha(self.episodes, self.steps_before)
        if self.episodes < 50:  # long enough to catch a rule that writes straight into Q
            learner.table.verify(self.state)
        if self.steps_before >= self._next_change:
            self.change(self.task.at_stage(self.task.world.stage_at(self.steps)), NEW_MAP)

    def _adopt(self, task: Task) -> None:
        self.task = task
        self.schedule = Schedule(task.settings)
        self._block_began = ENDLESS  # it may need gusts now
        self._max_steps: int = task.settings.max_steps
        self._next_change = task.next_change or ENDLESS

    def _share_counts(self) -> None:
        averages = self.settings.sample_average
        self.learner.times_taken = self.environment.times_taken if averages else None

    def _turn(self) -> int:
        """The place in the present block of random numbers. An episode's end uses up a turn too."""
        turn = self.steps_before + self.episode.length + self.episodes - self._block_began
        if not 0 <= turn < BLOCK:
            block, turn = divmod(turn + self._block_began, BLOCK)
            self._block_began = block * BLOCK
            self._rolls = Stream(self.settings.seed, EXPLORATION).block(block)
            if self.environment.random:
                self.environment.gusts = Stream(self.settings.seed, WIND).block(block)
        return turn

    def _roll(self) -> int:
        turn = self._turn()
        return self._rolls[turn]

    def record(self, log: list[Update] | None) -> None:
        """Have each update added to this list, from now on."""
        for table in self.learner.tables():
            table.log = log
