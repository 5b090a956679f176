"""The moves on a grid, and the ways that noise turns them."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.settings import Settings
from engine.support.arrays import Floats, Ints


class Move(NamedTuple):
    name: str
    arrow: str
    down: int
    right: int


MOVES = (
    Move("up", "↑", -1, 0),
    Move("down", "↓", 1, 0),
    Move("left", "←", 0, -1),
    Move("right", "→", 0, 1),
    Move("up-left", "↖", -1, -1),
    Move("up-right", "↗", -1, 1),
    Move("down-left", "↙", 1, -1),
    Move("down-right", "↘", 1, 1),
    Move("stay", "○", 0, 0),
)
STAY = len(MOVES) - 1
HOW_MANY = {"four": 4, "king": 8, "king-stay": 9}  # of MOVES, for each `--moves`
ACTIONS = tuple(move.name for move in MOVES[:4])
GUSTS = 0, -1, 1  # what a gust adds to a column's push


@cache
def directions(count: int) -> Ints:
    """For each action, all the moves: itself first, and then the nearest in direction."""

    def turn(one: Move, other: Move) -> float:
        if one == other or MOVES[STAY] in (one, other):
            return 0 if one == other else math.inf
        along = one.down * other.down + one.right * other.right
        return abs(math.atan2(one.down * other.right - one.right * other.down, along))

    moves = MOVES[:count]
    return np.argsort([[turn(one, other) for other in moves] for one in moves], kind="stable")


def turns(rules: Settings) -> tuple[Ints, Floats]:
    """The moves that each action may turn into, indexed [action, way], and each way's chance."""
    count = HOW_MANY[rules.moves]
    ways = directions(count)
    if rules.wind:
        chances = np.full(count, rules.wind / count)
        chances[0] = 1 - rules.wind + rules.wind / count
        return ways, chances
    if rules.slip:
        ways = ways[:, :3].copy()
        ways[STAY:] = STAY  # staying has no side to slip to
        return ways, np.array([1 - rules.slip, rules.slip / 2, rules.slip / 2])
    return ways[:, :1], np.ones(1)


def weather(rules: Settings, gusty: bool, action: int, outcome: int) -> tuple[Move, int]:
    """The move that an outcome really made, and what a gust added to the push."""
    way, gust = divmod(outcome, len(GUSTS)) if gusty else (outcome, 0)
    return MOVES[turns(rules)[0][action, way]], GUSTS[gust]
