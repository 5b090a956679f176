"""The three calls that most programs need. Settings go by flag name, with underscores."""

from os import PathLike
from typing import Any

from engine import learners
from engine.learners.base import Learner
from engine.maze import Maze
from engine.run import Run
from engine.solvers import Solution, optimum
from engine.task import Task
from engine.world import World

Place = World | Maze | str | PathLike[str] | None


def as_world(world: Place) -> World | None:
    """A world from whatever names one: a maze, a built-in name, a file, or gym:ID."""
    if isinstance(world, Maze):
        return World(world)
    if isinstance(world, str | PathLike):
        from engine.loading import load_world

        return load_world(world)
    return world


def make_task(world: Place = None, **settings: Any) -> Task:
    """Decide every setting, and build the MDP. With no world, the settings generate a maze."""
    return Task.make(as_world(world), settings)


def start(world: Place = None, *, algo: str | type[Learner] | None = None, **settings: Any) -> Run:
    """A run that has not yet taken a step."""
    task = make_task(world, algo=algo and learners.name_of(algo), **settings)
    return Run(task, learners.load(algo or task.settings.algo))


def train(world: Place = None, *, algo: str | type[Learner] | None = None, **settings: Any) -> Run:
    """A run that has been trained for all its episodes."""
    run = start(world, algo=algo, **settings)
    run.train()
    return run


def solve(world: Place = None, **settings: Any) -> Solution:
    """The exact answer: V*, Q* and an optimal policy."""
    task = make_task(world, **settings)
    return optimum(task.mdp, task.settings.gamma)
