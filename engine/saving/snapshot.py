"""A run frozen at one moment. Saving, undo, rewind and pickling all go through here."""

import copyreg
import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.saving.learner_state import pack_learner, unpack_learner
from engine.saving.packing import Packer
from engine.training.episode import NONE
from engine.training.history import COLUMNS
from engine.training.run import Run
from engine.training.task import Task

_COUNTS = "episodes", "steps", "goals", "falls", "length", "episode_falls", "starts"
_AMOUNTS = "last_reward", "episode_reward", "episode_return", "discount"
# The names in `facts` of an episode's attributes.
_OF_THE_EPISODE = {
    "state": "state",
    "action": "action",
    "exploring": "explored",
    "length": "length",
    "episode_falls": "falls",
    "episode_reward": "reward",
    "episode_return": "return_",
    "discount": "discount",
}
NOT_SAVED = "could not be saved, and so began afresh: "
MISFITS = ValueError, LookupError, TypeError, AttributeError, ArithmeticError  # of damaged facts


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Everything that affects a run's future: `facts` is plain JSON, and indexes `arrays`."""

    task: Task
    facts: dict[str, Any]
    arrays: list[NDArray[Any]]
    before: str = ""  # the change that came next, which undo takes back
    unfit_for_files: dict[str, str] = field(default_factory=dict)  # attributes, and what they hold

    @property
    def steps(self) -> int:
        return int(self.facts["steps"])

    @property
    def worked(self) -> bool:
        """Whether anyone has put anything into it."""
        return bool(self.steps or self.task.world.edited or self.facts["marks"])

    @property
    def episodes(self) -> int:
        return int(self.facts["episodes"])

    def for_file(self) -> Snapshot:
        """Without what only memory can hold. That starts afresh, as a mark in the run records."""
        if not (unfit := self.unfit_for_files):
            return self
        learner = {name: each for name, each in self.facts["learner"].items() if name not in unfit}
        mark = self.episodes, f"{NOT_SAVED}{', '.join(f'self.{name}' for name in unfit)}"
        facts = {**self.facts, "learner": learner, "marks": [*self.facts["marks"], mark]}
        arrays = [np.empty(0) if each.dtype.hasobject else each for each in self.arrays]
        return replace(self, facts=facts, arrays=arrays, unfit_for_files={})


def snapshot(run: Run) -> Snapshot:
    history, episode, visits = run.history, run.episode, run.visits
    visits = visits.astype(np.min_scalar_type(visits.max()))
    q, fresh = run.learner.table.array(), np.array(history.fresh, float)
    packer = Packer([q, visits, fresh, history.tail, *history.chunks])
    of_the_learner, unfit = pack_learner(run, packer)
    last_state, last_action, last_reward = episode.waiting or (NONE, NONE, 0.0)
    facts = {
        "episodes": run.episodes,
        "steps": run.steps,
        "goals": run.goals,
        "falls": run.falls,
        "by_hand": run.by_hand,
        "marks": run.marks,
        "starts": run.environment.starts.position,
        "noise": run.environment.noise.position,
        "history": [history.stride, len(history.chunks)],
        "last_state": last_state,
        "last_action": last_action,
        "last_reward": last_reward,
        **{name: getattr(episode, attribute) for name, attribute in _OF_THE_EPISODE.items()},
        **of_the_learner,
    }
    return Snapshot(run.task, facts, packer.arrays, unfit_for_files=unfit)


def restore(moment: Snapshot) -> Run:
    """A new run that carries on from this moment exactly as the old one would."""
    facts = moment.facts
    q, visits, fresh, tail, *rest = moment.arrays
    run = Run(moment.task, q)
    episode, environment, history = run.episode, run.environment, run.history
    for name, attribute in _OF_THE_EPISODE.items():
        setattr(episode, attribute, type(getattr(episode, attribute))(facts[name]))
    if facts["last_state"] != NONE:
        episode.waiting = (
            int(facts["last_state"]),
            int(facts["last_action"]),
            float(facts["last_reward"]),
        )
    run.episodes = facts["episodes"]
    run.goals = facts["goals"]
    run.by_hand = facts["by_hand"]
    run.steps_before = facts["steps"] - episode.length
    run.falls_before = facts["falls"] - episode.falls
    run.marks = [(int(number), str(what)) for number, what in facts["marks"]]

    environment.earlier_visits = visits
    environment.starts.position = facts["starts"]
    environment.noise.position = facts.get("noise", 0)
    history.stride, chunks = facts["history"]
    history.fresh, history.tail = fresh.tolist(), tail.reshape(-1, len(COLUMNS))
    history.chunks = rest[:chunks]
    unpack_learner(run, facts, Packer(moment.arrays))
    return run


def check_fit(moment: Snapshot) -> None:
    """Raise one of MISFITS unless a run could have been in this state. Files get damaged."""
    facts, mdp, maze = moment.facts, moment.task.mdp, moment.task.maze
    q, visits, fresh, tail, *rest = moment.arrays
    (stride, chunks), (since, level) = facts["history"], facts["schedule"]
    counts = [*(facts[name] for name in _COUNTS), facts.get("noise", 0), since, chunks, stride - 1]
    rules = moment.task.settings
    if not (
        q.shape == visits.shape == (mdp.states, mdp.actions)
        and (maze is None or (maze.shape == (rules.rows, rules.cols) and maze.grid.size == len(q)))
        and all(type(count) is int and 0 <= count < 2**53 for count in counts)
        and all(math.isfinite(facts[name]) for name in _AMOUNTS)
        and facts["state"] in range(mdp.states)
        and facts["last_state"] in range(NONE, mdp.states)
        and all(facts[name] in range(NONE, mdp.actions) for name in ("action", "last_action"))
        and facts["length"] <= facts["steps"]
        and facts["length"] <= rules.max_steps
        and 0 <= level <= (1 if rules.explore == "epsilon-greedy" else 1e9)
        and since <= facts["episodes"]
        and len(fresh) % len(COLUMNS) == tail.size % len(COLUMNS) == 0
        and bool(facts["episodes"]) == bool(len(fresh) or chunks)
        and all(each.shape[1:] == (len(COLUMNS),) for each in rest[:chunks])
        and all(type(episode) is int and type(what) is str for episode, what in facts["marks"])
        and all(type(facts[name]) is bool for name in ("by_hand", "exploring"))
    ):
        raise ValueError("the run does not fit its world")


copyreg.pickle(Run, lambda run: (restore, (snapshot(run),)))
