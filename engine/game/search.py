"""The answers that a level allows, for finding its par and its cheap wins."""

from collections.abc import Iterator
from itertools import product

from engine.game.answer import Answer
from engine.game.judge import ENOUGH, SEEDS, marks
from engine.game.level import Level


def every_turning(level: Level) -> Iterator[Answer]:
    """Of its knobs, the cheapest first."""
    knobs = level.knobs.values()
    answers = (
        Answer({x.name: value for x, value in zip(knobs, values, strict=True) if value != x.start})
        for values in product(*(each.values for each in knobs))
    )
    return iter(sorted(answers, key=level.cost))


def is_sure(level: Level, answer: Answer, seeds: range, *, wins: bool, slips: int = 0) -> bool:
    """Whether every seed wins, or every seed loses, but for a few. It stops at too many."""
    for mark in marks(level, answer, seeds, explained=False):
        slips -= mark.passed != wins
        if slips < 0 or mark.error:
            return False
    return True


def wins(level: Level, answer: Answer) -> bool:
    """On the judge's own seeds."""
    return is_sure(level, answer, range(SEEDS), wins=True, slips=SEEDS - ENOUGH)
