"""What a player does to a level, and how that is written down."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from engine.settings import Value
from engine.worlds.maze import Cell

STEPS = "UDLR"  # the letters of a walk, in the order of the moves
NAMED_TILES = {"#": "wall", "T": "trap", "C": "cliff"}  # any other goes by its symbol


@dataclass(frozen=True)
class Answer:
    """An empty one leaves the level as it starts."""

    knobs: Mapping[str, Value] = field(default_factory=dict)  # only those that were turned
    tiles: Mapping[Cell, str] = field(default_factory=dict)
    walk: str = ""
    file: str = ""  # the player's own learner

    def placing(self, cell: Cell, symbol: str) -> Answer:
        """Or, if it is there already, taking it away."""
        others = {place: each for place, each in self.tiles.items() if place != cell}
        placed = {} if self.tiles.get(cell) == symbol else {cell: symbol}
        return replace(self, tiles={**others, **placed})


def tile_name(symbol: str) -> str:
    return NAMED_TILES.get(symbol, symbol)
