"""From what `--world` is given to a World, and from a task back to a file."""

import io
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from engine.errors import QmazeError, SettingError
from engine.options import SETTINGS
from engine.settings import Settings
from engine.support.extras import how_to_install
from engine.support.files import replacing
from engine.support.wording import did_you_mean, printable, quoted
from engine.training.task import Task
from engine.worlds import built_in
from engine.worlds.built_in import BUILT_IN_WORLDS
from engine.worlds.formats.literals import in_memory
from engine.worlds.formats.maze_file import pasted, read_maze
from engine.worlds.formats.reading import Reading
from engine.worlds.formats.source import Fault, decoded, read_bytes, within_limit
from engine.worlds.formats.world_file import is_world_file, read_world
from engine.worlds.formats.writing import world_text
from engine.worlds.maze import Cell
from engine.worlds.world import GYM, World, is_gym

STDIN = "-"
_PICTURES = b"\x89PNG", b"\xff\xd8\xff", b"GIF8"


def load_world(
    source: Any,
    legend: str | None = None,
    gym_args: Mapping[str, Any] | None = None,
    moves: str | None = None,
    *,
    start: Cell | str | None = None,
    goal: Cell | str | None = None,
) -> World:
    """A built-in world by name, Gymnasium's as gym:ID, a file, or `-` for standard input; or else
    an array, a list of rows, a text of several lines, or an environment. A path is always a file.

    A map's goal must be within reach of the `moves`, if they are not the file's own.
    """
    told = {"start": start, "goal": goal}
    how = Reading(legend, {end: _cell(end, x) for end, x in told.items() if x is not None})
    moves = moves and str(SETTINGS["moves"].parse(moves))
    name = _as_file(os.fspath(source)) if isinstance(source, PathLike) else source
    named = isinstance(name, str) and "\n" not in name.strip()
    if gym_args and not (named and is_gym(name)):
        raise QmazeError("--gym-arg is only for --world gym:ID. Leave it out.")
    if not ((named and is_reserved(name)) or hasattr(source, "unwrapped")):
        return _from_file(name, how, moves) if named else _from_memory(source, how, moves)
    if legend is not None or how.ends:
        given = how.flags[0] if how.flags else "--legend"
        raise QmazeError(f"{given} is only for --world FILE. Leave it out.")
    if not named or is_gym(name):
        return _from_gym(name[len(GYM) :] if named else source, gym_args or {})
    text = (files(built_in) / f"{name.lower()}.toml").read_text("utf-8")
    return replace(read_world(text), name=name.lower())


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
    return name.lower() in BUILT_IN_WORLDS or is_gym(name)


def _as_file(name: str) -> str:
    return f"./{name}" if is_reserved(name) or name == STDIN else name


def _is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def _cell(end: str, given: Cell | str) -> Cell:
    text = ",".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
    if (
        not (found := re.fullmatch(r"\W?\s*([0-9]{1,9})[,\s]+([0-9]{1,9})\s*[])]?", text))
        or "-" in text
    ):
        raise SettingError(end, f"{quoted(text)} is not ROW,COL, counted from 0, such as 2,5.")
    return int(found[1]), int(found[2])


def _from_gym(env: Any, arguments: Mapping[str, Any]) -> World:
    if isinstance(task := getattr(getattr(env, "unwrapped", None), "task", None), Task):  # ours
        settings = {**task.chosen, "max_steps": task.settings.max_steps}
        return replace(task.world, settings=settings, generated=False, like_a_step=())
    try:
        from engine.worlds.from_gym.world import env_world, gym_world
    except ModuleNotFoundError as error:
        raise QmazeError(f"Gymnasium is not installed. {how_to_install('gymnasium')}") from error
    return gym_world(env, arguments) if isinstance(env, str) else env_world(env)


def _from_memory(grid: Any, how: Reading, moves: str | None) -> World:
    grid = np.asarray(grid) if hasattr(grid, "__array__") else grid
    if not isinstance(grid, str | list | tuple | np.ndarray):
        kinds = "an array, a list of rows, an environment, a name or a path"
        raise QmazeError(f"A {type(grid).__name__} is nothing to read a world from. Give {kinds}.")
    try:
        world = _parsed(grid, Path(), replace(how, from_python=True), moves)
    except Fault as fault:
        raise fault.within("your grid") from None
    return replace(world, title=world.title or "your grid")


def _from_file(name: str, how: Reading, moves: str | None) -> World:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises for ~nobody)
    shown = "standard input" if name == STDIN else name or "--world"
    try:
        if name != STDIN and not (name and os.path.lexists(path)):
            raise Fault(_not_found(name))
        data = _all_of(sys.stdin) if name == STDIN else read_bytes(path)
        world = _parsed(_contents(data), path, how, moves)
    except Fault as fault:
        raise fault.within(shown) from None
    title = world.title or printable(Path(shown).name)
    return replace(world, name=name, title=title, flags=how.flags)


@lru_cache(maxsize=1)
def _all_of(stdin: TextIO | None) -> bytes:
    """A command may load its world more than once."""
    return within_limit(stdin.buffer) if stdin else b""


def _contents(data: bytes) -> Any:
    if data.startswith(_PICTURES):
        raise Fault("this is a picture. qmaze reads a maze as text, or as a .npy array.")
    if not data.startswith(np.lib.format.MAGIC_PREFIX):
        return decoded(data)
    try:
        return np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # numpy's reader of headers raises many kinds
        raise Fault(f"numpy cannot read this array: {printable(str(error)[:100])}") from None


def _parsed(contents: Any, path: Path, how: Reading, moves: str | None) -> World:
    if isinstance(contents, str) and (_is_toml(path) or is_world_file(contents)):
        return read_world(contents, how, moves)
    grid = pasted(contents) if isinstance(contents, str) else in_memory(contents)
    return read_maze(grid, replace(how, rules=Settings(moves=moves or Settings.moves)))


def _not_found(name: str) -> str:
    hint = did_you_mean(name.lower(), BUILT_IN_WORLDS, "")
    if name.rpartition("-v")[2].isdigit() and "-v" in name:
        hint = f"Did you mean {printable(GYM + name)}?"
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
        text = world_text(maze, task.chosen, changes)
    else:
        raise Fault("a world file cannot hold Gymnasium's rules. Use .txt for the maze alone.")
    _parsed(text, path, Reading(), task.settings.moves)  # what reading would refuse is refused now
    return text
