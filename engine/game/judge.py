"""Judging an answer: twenty seeds, each held to the level's own goal."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import QmazeError
from engine.experiments.claims import Figures
from engine.experiments.experiment import Experiment
from engine.experiments.measures import MEASURES
from engine.game import code, why
from engine.game.answer import Answer
from engine.game.level import LEARNER, Goal, Level

SEEDS, ENOUGH = 20, 16


class Mark(NamedTuple):
    """What came of one seed. After an error there are no more."""

    passed: bool = False
    better: bool = False
    steps: int = 0
    why: str = ""  # only the first seed to fail is asked
    error: str = ""


def marks(
    level: Level,
    answer: Answer,
    seeds: range,
    explained: bool = True,
    before_a_run: Callable[[], None] = lambda: None,
) -> Iterator[Mark]:
    """In a rule level, this runs the answer's file, or else the starter."""
    try:
        rule = code.rule_in(answer.file or level.starter, level.starter) if level.starter else None
        variants, steps = level.variants(answer, rule), MEASURES["steps"]
        experiment = Experiment(variants, seeds, [steps], level.claims)
        for done, seed in enumerate(seeds, 1):
            before_a_run()
            experiment.run(seeds=done)
            if errors := [error for runs in experiment.results for error in runs.errors]:
                raise QmazeError(errors[0])
            figures = {
                runs.variant.label: {x: runs.values(x.name)[-1] for x in experiment.measures}
                for runs in experiment.results
            }
            passed = _meets(level.goal, figures) and (bool(answer.walk) or level.kind != "fog")
            better = passed and (level.better is None or _meets(level.better, figures))
            cause = ""
            if explained and not passed:
                before_a_run()
                cause, explained = why.failed(level, answer, variants, seed, figures), False
            yield Mark(passed, better, int(figures[LEARNER][steps]), cause)
    except QmazeError as error:
        yield Mark(error=str(error))


def _meets(goal: Goal, figures: Figures) -> bool:
    return all(claim.holds(figures) for claim in goal.claims)


@dataclass(frozen=True)
class Result:
    level: Level
    marks: Sequence[Mark]
    cost: int

    @property
    def passes(self) -> int:
        return sum(each.passed for each in self.marks)

    @property
    def better(self) -> int:
        return sum(each.better for each in self.marks)

    @property
    def error(self) -> str:
        return next((each.error for each in self.marks if each.error), "")

    @property
    def earned(self) -> tuple[bool, bool, bool]:
        """The goal, the tighter goal, and par. What a level does not set comes with the goal."""
        won = self.passes >= ENOUGH and not self.error
        par = math.inf if self.level.par is None else self.level.par
        return won, won and self.better >= ENOUGH, won and self.cost <= par

    @property
    def stars(self) -> int:
        return sum(self.earned)

    @property
    def why(self) -> str:
        """It was not won."""
        return "" if self.stars else self.error or next((x.why for x in self.marks if x.why), "")
