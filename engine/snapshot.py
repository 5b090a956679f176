"""A run frozen at one moment. Saving, undo and rewind all go through here."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.history import COLUMNS
from engine.learners import Algorithm
from engine.native import attributes
from engine.packing import Packer
from engine.run import NONE, Run
from engine.schedule import Schedule
from engine.settings import Settings
from engine.task import Task

_PLAIN = (
    *("episodes", "steps", "goals", "falls", "turn", "by_hand"),
    *("state", "action", "exploring", "last_state", "last_action", "last_reward"),
    *("length", "episode_reward", "episode_return", "discount", "episode_falls"),
)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Everything that affects a run's future: `facts` is plain JSON, and indexes `arrays`."""

    task: Task
    algorithm: Algorithm
    facts: dict[str, Any]
    arrays: list[NDArray[Any]]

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


def snapshot(run: Run) -> Snapshot:
    history, table = run.history, run.learner.table
    visits = run.visits
    visits = visits.astype(np.min_scalar_type(visits.max()))
    packer = Packer(
        [table.array(), visits, np.array(history.fresh, float), history.tail, *history.chunks]
    )

    # Whatever a learner's `__init__` takes from its arguments, it will take again.
    remade = table, table.q, table.rows
    learner = {
        name: packer.pack(value)
        for name, value in attributes(run.learner).items()
        if not (callable(value) or isinstance(value, Settings) or any(value is x for x in remade))
    }
    facts = {
        **{name: getattr(run, name) for name in _PLAIN},
        "learner": learner,
        "starts": run.starts.position,
        "schedule": [run.schedule.since, run.schedule.level],
        "history": [history.stride, len(history.chunks)],
        "marks": run.marks,
    }
    if run.global_random:
        facts["global_random"] = packer.pack(run.global_random.states)
    return Snapshot(run.task, run.algorithm, facts, packer.arrays)


def restore(moment: Snapshot) -> Run:
    """A new run that carries on from this moment exactly as the old one would."""
    facts, mdp = moment.facts, moment.task.mdp
    q, visits, fresh, tail, *rest = moment.arrays
    if not (
        q.shape == visits.shape == (mdp.states, mdp.actions)
        and all(NONE <= facts[name] < mdp.states for name in ("state", "last_state"))
        and all(NONE <= facts[name] < mdp.actions for name in ("action", "last_action"))
        and 0 <= facts["length"] <= moment.task.settings.max_steps
    ):
        raise ValueError("the run does not fit its world")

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
    if run.global_random and "global_random" in facts:
        run.global_random.states |= packer.unpack(facts["global_random"])
    for name, packed in facts["learner"].items():
        setattr(run.learner, name, packer.unpack(packed, getattr(run.learner, name, None)))
    return run
