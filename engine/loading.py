"""From what `--world` is given to a World, and from a task back to a file."""

import os
from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from engine import learners
from engine.errors import QmazeError
from engine.options import SETTINGS
from engine.settings import MAZE, Options, Settings
from engine.support.extras import how_to_install
from engine.support.files import replacing
from engine.support.wording import did_you_mean, printable
from engine.training.task import Task
from engine.worlds import built_in
from engine.worlds.built_in import BUILT_IN_WORLDS
from engine.worlds.formats.legends import Legend, parse_legend
from engine.worlds.formats.maze_file import Reading, numbered, read_maze
from engine.worlds.formats.source import Fault, read_text
from engine.worlds.formats.world_file import is_world_file, read_world, world_text
from engine.worlds.from_gym.arguments import parse_gym_args
from engine.worlds.world import World

__all__ = ["BUILT_IN_WORLDS", "load_world", "parse_gym_args", "save_world"]

_GYM = "gym:"


def load_world(
    source: str | PathLike[str],
    legend: str | None = None,
    gym_args: Mapping[str, Any] | None = None,
    moves: str | None = None,
) -> World:
    """A built-in world by name, Gymnasium's as gym:ID, or a file. A path is always a file.

    A file's goal must be within reach of the `moves`, if they are not the file's own.
    """
    name = source if isinstance(source, str) else _as_file(os.fspath(source))
    from_gym = name.lower().startswith(_GYM)
    if gym_args and not from_gym:
        raise QmazeError("--gym-arg is only for --world gym:ID. Leave it out.")
    if legend is not None and is_reserved(name):
        raise QmazeError("--legend is only for --world FILE. Leave it out.")
    if from_gym:
        return _from_gym(name[len(_GYM) :], gym_args or {})
    if name.lower() in BUILT_IN_WORLDS:
        text = (files(built_in) / f"{name.lower()}.toml").read_text("utf-8")
        return replace(read_world(text), name=name.lower())
    return _from_file(name, legend, moves and str(SETTINGS["moves"].parse(moves)))


def save_world(task: Task, path: str | PathLike[str]) -> None:
    """Write a task's maze for `--world` to read. A .toml file also keeps the chosen settings."""
    file = Path(path)
    try:
        text = _text_of(task, file)
    except Fault as fault:
        cause = str(fault).partition("\n")[0]
        raise Fault(f"not saved: {cause}").within(str(file)) from None
    with replacing(file) as draft:
        draft.write(text.encode())


def is_reserved(name: str) -> bool:
    return name.lower() in BUILT_IN_WORLDS or name.lower().startswith(_GYM)


def _as_file(name: str) -> str:
    return f"./{name}" if is_reserved(name) else name


def _is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def _from_gym(env_id: str, arguments: Mapping[str, Any]) -> World:
    try:
        from engine.worlds.from_gym.world import gym_world
    except ModuleNotFoundError as error:
        raise QmazeError(f"Gymnasium is not installed. {how_to_install('gymnasium')}") from error
    return gym_world(env_id, arguments)


def _from_file(name: str, legend: str | None, moves: str | None) -> World:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises for ~nobody)
    symbols = None if legend is None else parse_legend(legend)
    try:
        if not name or not os.path.lexists(path):
            raise Fault(_not_found(name))
        world = _parsed(read_text(path), path, symbols, moves)
    except Fault as fault:
        raise fault.within(name or "--world") from None
    flags = () if legend is None else ("--legend", legend)
    return replace(world, name=name, title=world.title or printable(path.name), flags=flags)


def _parsed(text: str, path: Path, legend: Legend | None, moves: str | None) -> World:
    if _is_toml(path) or is_world_file(text):
        return read_world(text, legend, moves)
    maze, note = read_maze(
        numbered(text), Reading(legend, rules=Settings(moves=moves or Settings.moves))
    )
    return World(maze, note=note)


def _not_found(name: str) -> str:
    hint = did_you_mean(name.lower(), BUILT_IN_WORLDS, "")
    if name.rpartition("-v")[2].isdigit() and "-v" in name:
        hint = f"Did you mean {printable(_GYM + name)}?"
    problem = f"no such file or world. {hint}".rstrip()
    return f"{problem}\nUse a file, gym:ID, or {', '.join(BUILT_IN_WORLDS)}."


def _text_of(task: Task, path: Path) -> str:
    maze, changes = task.world.maze, task.world.changes
    if maze is None:
        raise Fault("this world is no grid, so it has no maze to write.")
    if not _is_toml(path):
        for what, held in (
            ("the wind's push", any(maze.push)),
            ("tiles", maze.tiles),
            ("changes", changes),
        ):
            if held:
                raise Fault(f"plain symbols cannot hold {what}. End the name with .toml.")
        text = f"{maze}\n"
    elif task.world.table is None:
        text = world_text(maze, chosen_settings(task), changes)
    else:
        raise Fault("a world file cannot hold Gymnasium's rules. Use .txt for the maze alone.")
    _parsed(
        text, path, None, task.settings.moves
    )  # whatever would be refused on reading is refused now
    return text


def chosen_settings(task: Task) -> Options:
    """The rules and learning settings that the world or the user set."""
    names = {*task.world.settings_for(task.given), *task.given} - task.auto
    if task.settings.algo not in learners.BUILT_IN:
        names.discard("algo")
    values = task.settings.options().items()
    return {
        name: each
        for name, each in values
        if name in names and name in SETTINGS and SETTINGS[name].group != MAZE
    }
