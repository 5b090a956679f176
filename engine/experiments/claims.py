"""What an experiment is said to show, in a form that can be checked."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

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

    def refutations(self, figures: Figures) -> Iterator[str]:
        """A sentence for each way in which these figures contradict the claim."""
        comparison = TRENDS.get(self.relation, self.relation)
        for label, target in self._targets(figures):
            value = figures[label][self.measure]
            if not COMPARISONS[comparison](value, target, self.within):
                yield (
                    f"{self.measure.name} of {label!r} is {value:.5g}, which is not "
                    f"{comparison} {target:.5g} (within = {self.within:g})."
                )

    def _targets(self, figures: Figures) -> list[tuple[str, float]]:
        """Each variant, with the number that it is held against."""
        if self.target is None:
            pairs = pairwise(self.variants)
            return [(label, figures[before][self.measure]) for before, label in pairs]
        if isinstance(self.target, Measure):
            return [(label, figures[label][self.target]) for label in self.variants]
        return [(label, self.target) for label in self.variants]
