"""What a maze that cannot be read may mean. A guess is only ever offered, and never acted on."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np

from engine.settings import Settings
from engine.worlds.formats.legends import ROLES, SPELT_OUT, closest
from engine.worlds.formats.reading import Reading
from engine.worlds.formats.tokens import NUMBER
from engine.worlds.tiles import CLIFF, GOAL, WALL
from engine.worlds.world import World

ONE_IS_WALL, ZERO_IS_WALL = "wall=1,floor=0", "wall=0,floor=1"


def legends_to_try(counts: Counter[str], how: Reading) -> Iterator[str]:
    """The likeliest first. `counts` has the tokens in the order in which they first come."""
    if how.tiles or not "".join(counts).isprintable():
        return iter(())
    rewards = all(map(NUMBER.fullmatch, counts)) and min(map(float, counts)) < 0
    return _as_rewards(counts) if rewards and not how.legend else _as_symbols(counts, how)


def _as_rewards(counts: Counter[str]) -> Iterator[str]:
    """The best is the goal, and the commonest of the rest is floor."""
    best = max(counts, key=float)
    floor, *others = [each for each, _ in counts.most_common() if each != best] or [best]
    for role in ("wall", "trap") if others else ("",):
        yield ",".join([f"floor={floor}", *(f"{role}={x}" for x in others[:8]), f"goal={best}"])


def _as_symbols(counts: Counter[str], how: Reading) -> Iterator[str]:
    """An unknown token that comes once may be an end. Any other is wall or floor."""
    meaning = closest(how.legends([*counts]), counts).meaning
    meant = {meaning.get(each) for each in counts}
    unknown = [each for each in counts if each not in meaning and each != " "]
    lacking = [end for end in ("goal", "start") if ROLES[end] not in meant and end not in how.ends]
    ends = dict(zip([x for x in reversed(unknown) if counts[x] == 1], lacking, strict=False))
    rest = [each for each in unknown if each not in ends]
    others = [ZERO_IS_WALL] if {"0", "1"} <= counts.keys() and not how.legend else []
    others += [f"floor={each}" for each in counts if meaning.get(each) == CLIFF]
    words = {token: word for word, token in SPELT_OUT.items()}
    for other, roles in product(["", *others], product(("wall", "floor"), repeat=len(rest[:2]))):
        if WALL in meant or "wall" in roles or not rest:
            pairs = [*zip(rest, roles, strict=False), *reversed(ends.items())]
            yield ",".join([*(f"{role}={words.get(x, x)}" for x, role in pairs), other]).strip(",")


def in_doubt(usual: World, swapped: World) -> bool:
    """Some write 1 for floor. It may be so if the 1s make a way that fills the grid."""
    assert usual.maze and swapped.maze
    if usual.maze.shape != swapped.maze.shape:
        return False
    rows, cols = usual.maze.shape
    ones = usual.maze.where(WALL)
    zeros = swapped.maze.where(WALL)
    walked = swapped.mdp(Settings()).reachable.reshape(rows, cols) | swapped.maze.where(GOAL)
    fills = (np.ptp(np.nonzero(walked), axis=1) >= (rows - 3, cols - 3)).all()
    # A wall runs all round, but for a way in and a way out.
    by_ones, by_zeros = (
        min(rows, cols) > 2 and (~x).sum() - (~x)[1:-1, 1:-1].sum() <= 2 for x in (ones, zeros)
    )
    return bool(fills and not by_ones and (by_zeros or (ones[0, 0] and ones[-1, -1])))
