"""The three calls that most programs need. Settings go by flag name, with underscores."""

from os import PathLike
from typing import Any

from engine import learners
from engine.exact.dynamic_programming import Solution, optimum
from engine.learners import Algorithm
from engine.learners.base import Learner
from engine.settings import Options
from engine.training.run import Run
from engine.training.task import Task
from engine.worlds.maze import Maze
from engine.worlds.world import World

Place = World | Maze | str | PathLike[str] | None


def as_world(world: Place) -> World | None:
    """A world from whatever names one: a maze, a built-in name, a file, or gym:ID."""
    if isinstance(world, Maze):
        return World(world)
    if isinstance(world, str | PathLike):
        from engine.loading import load_world

        return load_world(world)
    return world


def make_task(
    world: Place = None, *, algo: str | type[Learner] | None = None, **settings: Any
) -> Task:
    """Decide every setting, and build the MDP. With no world, the settings generate a maze.

    A learner's file is not run here; `start` does that.
    """
    algorithm = learners.load(algo) if isinstance(algo, type) else None
    return _task(world, algo, algorithm, settings)


def start(world: Place = None, *, algo: str | type[Learner] | None = None, **settings: Any) -> Run:
    """A run that has not yet taken a step."""
    task = task_to_learn(world, algo=algo, **settings)
    return Run(task, task.algorithm)


def task_to_learn(
    world: Place, *, algo: str | type[Learner] | None = None, **settings: Any
) -> Task:
    """The task with its learner loaded, whose traits the defaults follow."""
    return _task(world, algo, learners.load(algo) if algo else None, settings)


def _task(
    world: Place, algo: str | type[Learner] | None, algorithm: Algorithm | None, settings: Options
) -> Task:
    return Task.make(
        as_world(world), {"algo": algo and learners.name_of(algo), **settings}, algorithm
    )


def train(world: Place = None, *, algo: str | type[Learner] | None = None, **settings: Any) -> Run:
    """A run that has been trained for all its episodes."""
    run = start(world, algo=algo, **settings)
    run.train()
    return run


def solve(world: Place = None, **settings: Any) -> Solution:
    """The exact answer: V*, Q* and an optimal policy."""
    task = make_task(world, **settings)
    return optimum(task.mdp, task.settings.gamma)
