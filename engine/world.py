"""A world: a place to learn in, with the settings that it comes with."""

from dataclasses import dataclass, field

from engine.maze import Maze
from engine.mdp import MDP
from engine.settings import Options


@dataclass(frozen=True, eq=False)
class World:
    """A maze, a ready-made table, or a table with a maze to draw it by."""

    maze: Maze | None = None
    table: MDP | None = None  # if there is one, it holds all the rules
    name: str = ""  # what `--world` calls it
    title: str = ""
    note: str = ""  # a sentence for the user: what it shows, or how its file was read
    settings: Options = field(default_factory=dict)
    flags: tuple[str, ...] = ()  # any other words that a command needs to load it
    generated: bool = False
    edited: bool = False
