"""The calls that most programs need. Settings go by flag name, with underscores."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, Protocol

from numpy.typing import NDArray

from engine import learners
from engine.errors import QmazeError
from engine.exact.dynamic_programming import Solution, optimum
from engine.learners.base import Learner
from engine.mdp import MDP
from engine.support.interrupts import long_call
from engine.support.slices import Slicer
from engine.training.run import Run
from engine.training.task import Task
from engine.worlds.maze import Maze
from engine.worlds.world import World
lazy from engine.analysis import assessment, own_table
lazy from engine.analysis.assessment import Assessment
lazy from engine.loading import load_world

_SLICE = 0.05  # seconds


class Environment(Protocol):
    """One of Gymnasium's."""

    @property
    def unwrapped(self) -> Any: ...


Place = World | Maze | MDP | Environment | NDArray[Any] | Sequence[Any] | PathLike[str] | None


def as_world(world: Place, moves: str | None = None) -> World | None:
    """A world from whatever names one: a maze, an MDP, or all that `load_world` takes."""
    if isinstance(world, Maze):
        return World(world)
    if isinstance(world, MDP):
        return World(table=world, title="your MDP")
    if world is None or isinstance(world, World):
        return world

    return load_world(world, moves=moves)


def make_task(
    world: Place = None, *, algo: str | type[Learner] | None = None, **settings: Any
) -> Task:
    """Decide every setting, and build the MDP. With no world, the settings generate a maze."""
    algorithm = learners.load(algo) if algo else None  # first, as it may have settings of its own
    if told := {x: settings.pop(x) for x in ("legend", "start", "goal") if x in settings}:
        if world is None or isinstance(world, World | Maze | MDP):
            raise QmazeError(f"{min(told)}= is only for a file, an array or rows. Leave it out.")
        world = load_world(world, moves=settings.get("moves"), **told)
    options = {"algo": algo and learners.name_of(algo), **settings}
    return Task.make(as_world(world, settings.get("moves")), options, algorithm)


def start(world: Place = None, *, algo: str | type[Learner] | None = None, **settings: Any) -> Run:
    """A run that has not yet taken a step."""
    return Run(make_task(world, algo=algo, **settings))


def train(
    world: Place = None,
    *,
    algo: str | type[Learner] | None = None,
    progress: bool = False,
    **settings: Any,
) -> Run:
    """A run that has been trained to the end."""
    run = start(world, algo=algo, **settings)
    slicer, total = Slicer(_SLICE), run.settings.total_steps or run.settings.episodes or 1
    with long_call(run, "step" if run.settings.total_steps else "episode", total, progress) as tell:
        while not run.finished:
            slicer.run(run.train_for)
            tell(min(1, run.progress) * total)
    return run


def solve(world: Place = None, **settings: Any) -> Solution:
    """The exact answer: V*, Q* and an optimal policy."""
    task = make_task(world, **settings)
    return replace(optimum(task.mdp, task.settings.gamma), task=task)


def assess(run: Any, world: Place = None, *, actions: str = "", **settings: Any) -> Assessment:
    """Hold a run, or any Q table for this world, against the exact answer.

    `actions` is the order of a table's columns, such as "urdl". For an environment, it is its own.
    """

    if isinstance(run, Run):
        if world is not None or actions or settings:
            raise QmazeError("A run has its own world and settings. Leave them out.")
        return assessment.assess(run)
    if world is None and not settings:
        raise QmazeError('Say which world this Q is for, as in assess(q, world="cliff").')
    usual = ""
    if hasattr(world, "unwrapped"):
        from engine.worlds.from_gym.world import action_letters  # it needs Gymnasium

        usual = action_letters(world)
    return own_table.assess(run, make_task(world, **settings), actions, usual)
