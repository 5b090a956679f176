"""Is each level fair? How it starts, its solution, and a search of the answers that it allows.

Choose some with `python -m benchmarks.levels NAME ...`.
"""

import random
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, islice

import numpy as np

from benchmarks.common import PURE, UNSEEN_SEED, best_time, header, output, row
from engine.errors import QmazeError
from engine.game import campaign, rules
from engine.game.answer import STEPS, Answer
from engine.game.judge import marks
from engine.game.level import Level
from engine.game.search import every_turning, wins

RANDOM, MOST_CHEAPER = 100, 1000


def shares(level: Level, answer: Answer, seeds: int = 200) -> str:
    found = list(marks(level, answer, range(UNSEEN_SEED, UNSEEN_SEED + seeds), explained=False))
    return (
        f"{sum(x.passed for x in found) / seeds:.1%} / {sum(x.better for x in found) / seeds:.0%}"
    )


def has_both_goals(level: Level, answer: Answer) -> bool:
    if not wins(level, answer):
        return False
    seeds = range(UNSEEN_SEED, UNSEEN_SEED + 100)
    return sum(each.better for each in marks(level, answer, seeds, explained=False)) >= 90


def is_legal(level: Level, answer: Answer) -> bool:
    with suppress(QmazeError):
        rules.check(level, answer)
        return True
    return False


def placings(level: Level) -> list[tuple[tuple[int, int], str]]:
    floor = np.argwhere(level.world.maze.where(".")).tolist() if level.paint else []
    return [((row, col), symbol) for row, col in floor for symbol in level.paint]


def at_random(level: Level, dice: random.Random) -> Iterator[Answer]:
    turnings, places = list(every_turning(level)), placings(level)
    while True:
        tiles = (
            dict(dice.sample(places, dice.randint(1, sum(level.paint.values())))) if places else {}
        )
        walk = "".join(dice.choices(STEPS, k=level.longest_walk))
        if is_legal(level, answer := replace(dice.choice(turnings), tiles=tiles, walk=walk)):
            yield answer


def under_par(level: Level) -> Iterator[Answer]:
    """Every turning and placing, and every beginning of the solution's walk."""
    walk = level.solution.walk
    for turning in every_turning(level):
        for spare in range(level.par - level.cost(turning)):
            if walk:
                yield replace(turning, walk=walk[:spare])
            elif level.paint or not spare:
                for tiles in combinations(placings(level), spare):
                    if is_legal(level, answer := replace(turning, tiles=dict(tiles))):
                        yield answer


def report(name: str) -> list[object]:
    level = campaign.load(name)
    known = [
        f"`{name}`",
        level.kind,
        shares(level, Answer()),
        shares(level, level.solution),
        level.par,
    ]
    if level.kind == "rule":
        return [*known, "", "", ""]
    knobs = level.knobs.values()
    ends = [level.turning(Answer(), x, end) for x in knobs for end in (x.values[0], x.values[-1])]
    guesses = islice(at_random(level, random.Random(0)), RANDOM)
    cheaper = (x for x in islice(under_par(level), MOST_CHEAPER) if has_both_goals(level, x))
    return [
        *known,
        f"{sum(wins(level, each) for each in guesses) / RANDOM:.0%}",
        ", ".join(f"`{rules.written(each)}`" for each in ends if wins(level, each)),
        ", ".join(f"`{rules.written(each)}`" for each in islice(cheaper, 2)),
    ]


def wait(name: str) -> float:
    """For the whole command: as it starts or with the solution, whichever is slower."""
    play = partial(output, PURE / "qmaze", "play", name)
    return max(best_time(partial(play, flag), 1) for flag in ("--answer=", "--solution"))


def main(names: list[str] | None = None) -> None:
    names = names or [each.name for each in campaign.contents()]
    won = "Random answers that win", "Knobs' ends that win", "Both goals under par"
    header("Level", "Kind", "As it starts", "Solution", "Par", *won)
    with ProcessPoolExecutor() as pool:
        for cells in pool.map(report, names):
            row(*cells)
    print("\nOf 200 single seeds, those that meet the goal / the tighter goal.")
    waits = sorted((wait(name), name) for name in names)
    print(f"Verdicts take {waits[0][0]:.1f} s to {waits[-1][0]:.1f} s, for `{waits[-1][1]}`.")


if __name__ == "__main__":
    main(sys.argv[1:])
