"""A puzzle for each date: a maze of the day's own, and a learner with scrambled knobs."""

import datetime
import math
import re
from collections.abc import Iterator
from itertools import chain, groupby, islice
from pathlib import Path
from random import Random

from engine.experiments.experiment import Experiment
from engine.experiments.measures import MEASURES
from engine.game.answer import Answer
from engine.game.judge import SEEDS
from engine.game.level import Level, Source
from engine.game.reading import read
from engine.game.rules import written
from engine.game.search import every_turning, is_sure, wins
from engine.worlds.formats.source import read_text
from engine.worlds.formats.toml import Section

PATTERNS = Path(__file__).with_name("levels") / "daily"
_ANSWERS_TRIED, _LEAST_PAR = 40, 2


def puzzle(day: datetime.date) -> Level:
    """The first of the day's drafts that surely fails, and can surely be mended."""
    for source in _drafts(day):
        if not is_sure(level := read(source), Answer(), range(30), wins=False, slips=1):
            continue
        if best := _solution(level):
            text = f'solution = "{written(best)}"\n{source.text}\n{_tighter_goal(level, best)}'
            return read(source._replace(text=text))
    raise AssertionError("the drafts have no end")


def _solution(level: Level) -> Answer | None:
    """A sure one, if nothing cheaper would get past the judge."""
    for cost, answers in groupby(islice(every_turning(level), _ANSWERS_TRIED), level.cost):
        passing = (x for x in answers if wins(level, x))
        if (first := next(passing, None)) is None:
            continue
        candidates = chain([first], passing) if cost >= _LEAST_PAR else ()
        return next((x for x in candidates if is_sure(level, x, range(100), wins=True)), None)
    return None


def _tighter_goal(level: Level, best: Answer) -> str:
    """To be as brisk as the solution is on its worst days."""
    runs = Experiment(level.variants(best), range(SEEDS), [MEASURES["late-steps"]], [])
    runs.run()
    limit = math.ceil(1.1 * max(runs.results[0].values("late-steps")))
    claim = f'claim = [{{ measure = "late-steps", below = {limit} }}]'
    return f'[better]\nsay = "take under {limit} steps an episode"\n{claim}\n'


def _drafts(day: datetime.date) -> Iterator[Source]:
    patterns = sorted(PATTERNS.glob("*.toml"))
    pattern = read_text(patterns[day.toordinal() % len(patterns)]).replace("DATE", str(day))
    roll = Random(day.toordinal()).random  # the one method that Python promises never to change
    while True:
        text = pattern
        choices = {"maze-seed": range(10**9), **Section.of(pattern).table["knobs"]}
        for name, values in choices.items():
            value = values[int(roll() * len(values))]
            text = re.sub(f"(?m)^{name} = [^[].*", f"{name} = {value}", text)
        yield Source(f"daily-{day}", text, str(PATTERNS), ours=True)
