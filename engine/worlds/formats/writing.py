"""A maze, its settings and its changes, as the text of a world file."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from engine.settings import Options
from engine.support.wording import dashed
from engine.worlds.maze import Maze
from engine.worlds.tiles import STANDARD, Tile
from engine.worlds.world import Change


def world_text(maze: Maze, settings: Options, changes: Sequence[Change] = ()) -> str:
    """The TOML that `read_world` reads back as this maze, these settings and these changes."""
    values = {"push": maze.push, **settings} if maze.push else settings
    lines = [_map_text(maze)]
    lines += [f"{dashed(name)} = {json.dumps(value)}" for name, value in values.items()]
    for symbol, tile in maze.tiles.items():
        plain = {} if symbol in STANDARD else asdict(Tile())
        told = {k: v for k, v in asdict(tile).items() if v not in (None, "") and v != plain.get(k)}
        keys = ", ".join(f"{key} = {json.dumps(value)}" for key, value in told.items())
        lines.append(f"tiles.{symbol if symbol.isalnum() else json.dumps(symbol)} = {{ {keys} }}")
    for step, later in changes:
        lines += ["\n[[change]]", f"step = {step}", _map_text(later)]
    return "\n".join(lines) + "\n"


def _map_text(maze: Maze) -> str:
    rows = "\n".join(json.dumps(line)[1:-1] for line in maze.lines)
    return f'map = """\n{rows}\n"""'
