"""A run frozen at one moment. Saving, undo and rewind all go through here."""

import math
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.learners import Algorithm
from engine.saving.packing import Packer
from engine.settings import Settings
from engine.support.native import attributes
from engine.training.history import COLUMNS
from engine.training.run import NONE, Run
from engine.training.schedule import Schedule
from engine.training.task import Task

_COUNTS = "episodes", "steps", "goals", "falls", "turn", "length", "episode_falls"
_AMOUNTS = "last_reward", "episode_reward", "episode_return", "discount"
_PLAIN = (
    *_COUNTS,
    *_AMOUNTS,
    "state",
    "action",
    "last_state",
    "last_action",
    "exploring",
    "by_hand",
)
NOT_SAVED = "could not be saved, and so began afresh: "
MISFITS = ValueError, LookupError, TypeError, AttributeError, ArithmeticError  # of damaged facts


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Everything that affects a run's future: `facts` is plain JSON, and indexes `arrays`."""

    task: Task
    algorithm: Algorithm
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

    def learned_by(self, algorithm: Algorithm) -> "Snapshot":
        return replace(self, task=replace(self.task, algorithm=algorithm), algorithm=algorithm)

    def for_file(self) -> "Snapshot":
        """Without what only memory can hold. That starts afresh, as a mark in the run records."""
        if not (unfit := self.unfit_for_files):
            return self
        learner = {name: each for name, each in self.facts["learner"].items() if name not in unfit}
        mark = self.episodes, f"{NOT_SAVED}{', '.join(f'self.{name}' for name in unfit)}"
        facts = {**self.facts, "learner": learner, "marks": [*self.facts["marks"], mark]}
        arrays = [np.empty(0) if each.dtype.hasobject else each for each in self.arrays]
        return replace(self, facts=facts, arrays=arrays, unfit_for_files={})


def snapshot(run: Run) -> Snapshot:
    history, table = run.history, run.learner.table
    visits = run.visits
    visits = visits.astype(np.min_scalar_type(visits.max()))
    packer = Packer(
        [table.array(), visits, np.array(history.fresh, float), history.tail, *history.chunks]
    )

    # Whatever a learner's `__init__` takes from its arguments, it will take again.
    remade: list[object] = [table, table.q, table.rows]
    if run.surroundings:
        remade += run.surroundings.generators.values()
    learner, unfit = {}, {}
    for name, value in attributes(run.learner).items():
        if not (callable(value) or isinstance(value, Settings) or any(value is x for x in remade)):
            first = len(packer.arrays)
            learner[name] = packer.pack_whole(value)
            for boxed in (each for each in packer.arrays[first:] if each.dtype.hasobject):
                unfit[name] = "object array" if boxed.ndim else type(boxed[()]).__name__
    facts = {
        **{name: getattr(run, name) for name in _PLAIN},
        "learner": learner,
        "starts": run.starts.position,
        "schedule": [run.schedule.since, run.schedule.level],
        "history": [history.stride, len(history.chunks)],
        "marks": run.marks,
    }
    if run.surroundings:
        facts["generators"] = packer.pack(run.surroundings.states)
    return Snapshot(run.task, run.algorithm, facts, packer.arrays, unfit_for_files=unfit)


def check_fit(moment: Snapshot) -> None:
    """Raise one of MISFITS unless a run could have been in this state. Files get damaged."""
    facts, mdp, maze = moment.facts, moment.task.mdp, moment.task.maze
    q, visits, fresh, tail, *rest = moment.arrays
    (stride, chunks), (since, level) = facts["history"], facts["schedule"]
    counts = [*(facts[name] for name in _COUNTS), facts["starts"], since, chunks, stride - 1]
    rules = moment.task.settings
    if not (
        q.shape == visits.shape == (mdp.states, mdp.actions)
        and (maze is None or (maze.shape == (rules.rows, rules.cols) and maze.grid.size == len(q)))
        and all(type(count) is int and 0 <= count < 2**53 for count in counts)
        and all(math.isfinite(facts[name]) for name in _AMOUNTS)
        and facts["state"] in range(mdp.states)
        and facts["last_state"] in range(NONE, mdp.states)
        and all(facts[name] in range(NONE, mdp.actions) for name in ("action", "last_action"))
        and facts["length"] <= rules.max_steps
        and 0 <= level <= 1
        and since <= facts["episodes"]
        and len(fresh) % len(COLUMNS) == tail.size % len(COLUMNS) == 0
        and bool(facts["episodes"]) == bool(len(fresh) or chunks)
        and all(each.shape[1:] == (len(COLUMNS),) for each in rest[:chunks])
        and all(type(episode) is int and type(what) is str for episode, what in facts["marks"])
        and all(type(facts[name]) is bool for name in ("by_hand", "exploring"))
    ):
        raise ValueError("the run does not fit its world")


def restore(moment: Snapshot) -> Run:
    """A new run that carries on from this moment exactly as the old one would."""
    facts = moment.facts
    q, visits, fresh, tail, *rest = moment.arrays
    run = Run(moment.task, moment.algorithm, q)
    for name in _PLAIN:
        setattr(run, name, type(getattr(run, name))(facts[name]))
    run.earlier_visits = visits
    run.starts.position = facts["starts"]
    run.schedule = Schedule(run.settings, *facts["schedule"])
    run.marks = [(int(episode), str(what)) for episode, what in facts["marks"]]

    history = run.history
    history.stride, chunks = facts["history"]
    history.fresh, history.tail = fresh.tolist(), tail.reshape(-1, len(COLUMNS))
    history.chunks = rest[:chunks]

    packer = Packer(moment.arrays)
    if run.surroundings and "generators" in facts:
        run.surroundings.states |= packer.unpack(facts["generators"])
    for name, packed in facts["learner"].items():
        made = getattr(run.learner, name, None)
        value = packer.unpack(packed, made)
        if not moment.algorithm.own and type(value) is not type(made):
            if not (isinstance(made, int | float) and isinstance(value, Real)):
                raise TypeError(f"{name} is of the wrong type")
            value = type(made)(float(value))  # as after `run.learner.alpha = 1`
        setattr(run.learner, name, value)
    return run
