"""A task as plain JSON and a few arrays, and back."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

from numpy.typing import NDArray

from engine import learners
from engine.learners import Algorithm
from engine.learners.base import Learner
from engine.mdp import MDP
from engine.options import SETTINGS, known_to
from engine.settings import CORE, Options, Settings, check
from engine.training.task import Task
from engine.worlds.maze import Maze
from engine.worlds.tiles import Tile
from engine.worlds.world import LIKE_A_STEP, Change, Names, World

_LABELS = {"name": str, "title": str, "note": str, "generated": bool, "edited": bool}
_LISTS = "flags", "like_a_step", "learners"
_TABLE = "prob", "next_state", "reward", "event", "start", "live", "noise"  # they go by position

# Stands for a user's learner whose code was not named. Its runs cannot go on, but are saved again.
NOT_LOADED = Algorithm(Learner, own=True)


def describe_task(
    task: Task, keep: Callable[[Sequence[NDArray[Any]]], list[int]]
) -> dict[str, Any]:
    """`keep` stores some arrays, and gives their numbers."""
    world = task.world
    table = [getattr(world.table, name) for name in _TABLE] if world.table else []
    return {
        "world": {
            **{name: getattr(world, name) for name in (*_LABELS, *_LISTS)},
            "settings": dict(world.settings),
            "experiment": dict(world.experiment),
            "maze": world.maze and asdict(world.maze),
            "changes": [{"step": step, "maze": asdict(maze)} for step, maze in world.changes],
            "names": world.names,
            "table": keep([each for each in table if each is not None]),
        },
        "stage": task.stage,
        "settings": task.settings.options(),
        "given": dict(task.given),
        "auto": sorted(task.auto),
    }


def described_task(described: dict[str, Any], arrays: Callable[[list[int]], list[Any]]) -> Task:
    """Version 1 has no tiles, changes or stage, and fewer settings. They take their defaults."""
    about, values = described["world"], described["settings"]
    labels: dict[str, Any] = {name: typed(about[name], kind) for name, kind in _LABELS.items()}
    labels |= {name: _words(about.get(name, [])) for name in _LISTS}
    table, changes = arrays(about["table"]), typed(about.get("changes", []), list)
    world = World(
        maze=None if about["maze"] is None else _maze(about["maze"]),
        table=MDP(*table) if table else None,
        settings=check(about["settings"], SETTINGS),
        experiment=check(about.get("experiment", {}), SETTINGS),
        changes=tuple(Change(typed(each["step"], int), _maze(each["maze"])) for each in changes),
        **labels,
    )
    if about.get("names"):
        world = replace(world, names=_names(about["names"], world))
    stage = typed(described.get("stage", 0), int)
    if not (set(world.like_a_step) <= set(LIKE_A_STEP) and 0 <= stage <= len(changes)):
        raise ValueError("no world is like this")

    algorithm = learners.BUILT_IN.get(learners.canonical(values["algo"]), NOT_LOADED)
    shape = {name: int(values[name]) for name in ("rows", "cols")}  # a file's may be even
    rest = _checked({name: x for name, x in values.items() if name not in shape}, algorithm)
    if values["episodes"] is None and rest["total_steps"]:
        rest["episodes"] = None
    usual = {name: each.default for name, each in learners.PARAMETERS.items()}
    return Task(
        world,
        Settings.of({**usual, **shape, **rest}),
        _checked(described["given"], algorithm),
        frozenset(SETTINGS[name].name for name in _words(described["auto"])),
        algorithm,
        stage,
    )


def learned_by(task: Task, algorithm: Algorithm) -> Task:
    """With its learner's code loaded, which may have gained or lost a parameter since."""
    known, values = known_to(algorithm), task.settings.options()
    own = {
        name: each.parse(values.get(name, each.default))
        for name, each in known.items()
        if name not in CORE
    }
    given = {name: value for name, value in task.given.items() if name in known}
    settings = replace(task.settings, parameters=own)
    return replace(task, settings=settings, given=given, algorithm=algorithm)


def typed[Kind](value: object, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is no {kind.__name__}")
    return value


def _checked(options: Options, algorithm: Algorithm) -> dict[str, Any]:
    """The parameters of a learner that is not loaded can only be checked when it is."""
    unknown = options.keys() - SETTINGS.keys() if algorithm is NOT_LOADED else set()
    known = check({name: x for name, x in options.items() if name not in unknown}, SETTINGS)
    return {**known, **{name: options[name] for name in sorted(unknown)}}


def _maze(about: dict[str, Any]) -> Maze:
    tiles = {symbol: Tile(**keys) for symbol, keys in about.get("tiles", {}).items()}
    return Maze(_words(about["lines"]), tuple(about["push"]), tiles)


def _names(about: list[Any], world: World) -> Names:
    states, actions = about
    names = Names(_words(states), tuple(map(_words, actions)))
    table = typed(world.table, MDP)
    counts = (table.allowed.sum(axis=1) * table.live).tolist()
    if len(names.states) != table.states or list(map(len, names.actions)) != counts:
        raise ValueError("these are not this table's names")
    return names


def _words(value: object) -> tuple[str, ...]:
    return tuple(typed(each, str) for each in typed(value, list))
