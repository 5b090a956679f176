"""From what `--world` is given to a World: a built-in name, a file, or gym:ID."""

import ast
import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from os import PathLike
from typing import Any

from engine.errors import QmazeError
from engine.maze import Maze
from engine.settings import check
from engine.world import World

BUILT_IN_WORLDS: tuple[str, ...] = (
    *("corners", "traps", "cliff", "windy", "dyna"),
    *("russell-norvig", "frozen-lake", "frozen-lake-8x8"),
)


def load_world(
    source: str | PathLike[str],
    legend: str | None = None,
    gym_args: Mapping[str, Any] | None = None,
) -> World:
    """The world that `source` names."""
    name = str(source).lower()
    if name not in BUILT_IN_WORLDS:
        raise QmazeError(f"No world is called {name!r}. Use {', '.join(BUILT_IN_WORLDS)}.")
    keys = tomllib.loads((files("engine") / "worlds" / f"{name}.toml").read_text("utf-8"))
    maze = Maze(tuple(keys.pop("map").split()), tuple(keys.pop("push", ())))
    title, note = keys.pop("title"), keys.pop("note")
    return World(maze, name=name, title=title, note=note, settings=check(keys))


def parse_gym_args(words: Sequence[str]) -> dict[str, Any]:
    """Keyword arguments from KEY=VALUE words."""
    pairs = (word.partition("=") for word in words)
    return {key: ast.literal_eval(value) for key, _, value in pairs}
