"""The three calls that most programs need. Settings go by flag name, with underscores."""

from os import PathLike
from typing import Any

from engine import learners
from engine.errors import QmazeError
from engine.exact.dynamic_programming import Solution, optimum
from engine.learners.base import Learner
from engine.mdp import MDP
from engine.training.run import Run
from engine.training.task import Task
from engine.worlds.maze import Maze
from engine.worlds.world import World

Place = World | Maze | MDP | str | PathLike[str] | None


def as_world(world: Place, moves: str | None = None) -> World | None:
    """A world from whatever names one: a maze, an MDP, a built-in name, a file, or gym:ID."""
    if isinstance(world, Maze):
        return World(world)
    if isinstance(world, MDP):
        return World(table=world, title="your MDP")
    if isinstance(world, str | PathLike):
        from engine.loading import load_world

        return load_world(world, moves=moves)
    if world is None or isinstance(world, World):
        return world
    raise QmazeError(
        f"A {type(world).__name__} is no world. Give a Maze, an MDP, a name or a path."
    )


def make_task(
    world: Place = None, *, algo: str | type[Learner] | None = None, **settings: Any
) -> Task:
    """Decide every setting, and build the MDP. With no world, the settings generate a maze."""
    algorithm = learners.load(algo) if algo else None  # first, as it may have settings of its own
    options = {"algo": algo and learners.name_of(algo), **settings}
    return Task.make(as_world(world, settings.get("moves")), options, algorithm)


def start(world: Place = None, *, algo: str | type[Learner] | None = None, **settings: Any) -> Run:
    """A run that has not yet taken a step."""
    return Run(make_task(world, algo=algo, **settings))


def train(world: Place = None, *, algo: str | type[Learner] | None = None, **settings: Any) -> Run:
    """A run that has been trained to the end."""
    run = start(world, algo=algo, **settings)
    run.train()
    return run


def solve(world: Place = None, **settings: Any) -> Solution:
    """The exact answer: V*, Q* and an optimal policy."""
    task = make_task(world, **settings)
    return optimum(task.mdp, task.settings.gamma)
