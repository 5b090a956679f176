"""What a measure is, and the list of them all."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.experiments.statistics import Estimate, mean_of, median_of, share_of
from engine.experiments.trial import Gauge, Trial
from engine.support import wording
from engine.support.arrays import Floats
from engine.support.wording import dashed

NOTHING = math.nan  # the measure does not apply to this run, which the mean then leaves out
NEVER = math.inf


@dataclass(frozen=True)
class Measure:
    name: str
    heading: str  # at most 10 characters, so that five columns fit the screen
    help: str
    read: Callable[[Trial], Any]
    kind: str  # "number", "share", "word", or "episode": a median, as the episode may never come
    gauges: tuple[Gauge, ...] = ()  # what it needs to have read on the way
    by_step: bool = False  # they must be read by the step, and not only by the episode
    counts_updates: bool = False
    label: str = ""  # of its line in a chart, if it is theory

    def average(self, values: Sequence[float]) -> float:
        known = [value for value in values if not math.isnan(value)]
        if not known:
            return NOTHING
        if self.kind == "episode":
            return sorted(known)[len(known) // 2]
        return math.fsum(known) / len(known) if all(map(math.isfinite, known)) else sum(known)

    def estimate(self, values: Sequence[float]) -> Estimate:
        """The average, with its 95% interval."""
        known = np.array([value for value in values if not math.isnan(value)], float)
        if self.kind == "share" and len(known) > 1 and np.isin(known, (0, 1)).all():
            return share_of(known)
        return median_of(known) if self.kind == "episode" else mean_of(known)

    def text(self, value: float) -> str:
        if math.isnan(value):
            return "–"
        if self.kind == "episode" and value == NEVER:
            return "never"
        return f"{value:.0%}" if self.kind == "share" else wording.number(round(value, 6), 4)


MEASURES: dict[str, Measure] = {}


def measure[Reader: Callable[[Trial], Any]](
    heading: str, kind: str = "number", **more: Any
) -> Callable[[Reader], Reader]:
    """Register a function under its own name, with its docstring as the help."""

    def register(read: Reader) -> Reader:
        name = dashed(read.__name__)
        MEASURES[name] = Measure(name, heading, read.__doc__ or "", read, kind, **more)
        return read

    return register


def mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else NOTHING
