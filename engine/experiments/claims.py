"""What an experiment is said to show, in a form that can be checked."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from engine.experiments.measures import Measure

Figures = Mapping[str, Mapping[Measure, float]]  # by variant's label, averaged over seeds
Relation = Callable[[float, float, float], bool]

# `within` is slack for "about" and "level". For the others, it is the gap that must be cleared.
COMPARISONS: dict[str, Relation] = {
    "about": lambda value, target, within: abs(value - target) <= within + 1e-9,
    "above": lambda value, target, gap: value > target + gap,
    "below": lambda value, target, gap: value < target - gap,
}
TRENDS = {"rising": "above", "falling": "below", "level": "about"}  # each against the one before
_BENEFIT = 1.5  # of the doubt: about three standard errors


class Verdict(NamedTuple):
    sentence: str
    holds: bool
    in_doubt: bool  # it fails, but by no more than the luck of so few seeds can explain


@dataclass(frozen=True)
class Claim:
    measure: Measure
    variants: tuple[str, ...]
    relation: str  # a key of COMPARISONS or of TRENDS
    target: Measure | float | None  # a trend has none
    within: float

    @property
    def measures(self) -> set[Measure]:
        return {each for each in (self.measure, self.target) if isinstance(each, Measure)}

    def holds(self, figures: Figures) -> bool:
        compare = COMPARISONS[TRENDS.get(self.relation, self.relation)]
        return all(
            compare(figures[label][self.measure], target, self.within)
            for label, target in self._targets(figures)
        )

    def verdicts(self, figures: Figures, doubts: Figures) -> Iterator[Verdict]:
        """`doubts` are the half-widths of the figures' 95% intervals."""
        comparison = TRENDS.get(self.relation, self.relation)
        holds, others = COMPARISONS[comparison], dict(self._targets(doubts))
        for label, target in self._targets(figures):
            value, doubt = figures[label][self.measure], doubts[label][self.measure]
            if not isinstance(self.target, int | float):  # the target was measured too
                doubt = math.hypot(doubt, others[label])
            slack = _BENEFIT * (doubt if comparison == "about" else -doubt)
            it_holds = holds(value, target, self.within)
            said = comparison if it_holds else f"not {comparison}"
            yield Verdict(
                f"{self.measure.name} of {label!r} is {value:.5g}, which is {said} "
                f"{target:.5g} (within = {self.within:g}).",
                it_holds,
                in_doubt=not it_holds and holds(value, target, self.within + slack),
            )

    def _targets(self, figures: Figures) -> list[tuple[str, float]]:
        """Each variant, with the number that it is held against."""
        if self.target is None:
            pairs = pairwise(self.variants)
            return [(label, figures[before][self.measure]) for before, label in pairs]
        if isinstance(self.target, Measure):
            return [(label, figures[label][self.target]) for label in self.variants]
        return [(label, self.target) for label in self.variants]
