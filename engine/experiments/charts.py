"""Results in the shape of a chart, for a terminal, a slide or a table to show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.exact.dynamic_programming import Solution
from engine.support.arrays import Floats
from engine.training.task import Task


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    at: Floats
    mean: Floats
    reach: Floats  # half the width of the 95% band; with one run there is none, and it is 0
    runs: int
    number: int = 0  # picks its colour, which it keeps from chart to chart

    @property
    def level(self) -> float | None:
        """Its one value, if it is flat."""
        return float(self.mean[0]) if np.allclose(self.mean, self.mean[0], 1e-9, 0) else None

    def up_to(self, end: float) -> Series:
        kept = self.at <= end
        return replace(self, at=self.at[kept], mean=self.mean[kept], reach=self.reach[kept])

    def rows(self) -> Iterator[dict[str, Any]]:
        for at, mean, reach in np.c_[self.at, self.mean, self.reach].tolist():
            low, high = (mean - reach, mean + reach) if self.runs > 1 else (None, None)
            place = int(at) if at.is_integer() else at
            yield {"at": place, "mean": mean, "low": low, "high": high, "runs": self.runs}


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    by: str  # what runs along the bottom
    series: Sequence[Series]  # none is empty
    exact: Sequence[Series] = ()
    kind: str = "number"  # or "share"
    fixed_limits: tuple[float, float] | None = None
    names: Sequence[str] = ()  # of the places along the bottom, if they are states
    log: bool = False
    marks: Sequence[int] = ()  # the steps at which the map changes

    @property
    def extent(self) -> tuple[float, float]:
        places = np.concatenate([each.at for each in self.series])
        return float(places.min()), float(places.max())

    @property
    def limits(self) -> tuple[float, float]:
        """The part that matters. Dreadful first episodes may run off, or the rest would be flat."""
        if self.fixed_limits:
            return self.fixed_limits
        lines = [*self.series, *self.exact]
        whole = self._span([each.mean for each in lines])
        if self.by not in ("episode", "step"):
            return whole
        later = self._span([each.mean[len(each.mean) // 10 :] for each in lines])
        return later if 0 < 2 * (later[1] - later[0]) < whole[1] - whole[0] else whole

    def _span(self, parts: Sequence[Floats]) -> tuple[float, float]:
        values = np.concatenate(parts)
        values = values[np.isfinite(values) & ((values > 0) | (not self.log))]
        return (float(values.min()), float(values.max())) if len(values) else (1.0, 1.0)

    def beside(self, *exact: Series) -> Chart:
        """With these exact answers. One that has a single point is level all the way across."""
        kept, ends = list(self.exact), np.array(self.extent)
        for each in (x for x in exact if len(x.mean) and np.isfinite(x.mean).all()):
            if each.level is not None:
                each = replace(each, at=ends, mean=np.full(2, each.level), reach=np.zeros(2))
            if not any(_alike(each, other) for other in kept):
                kept.append(each)
        return replace(self, exact=kept)

    def rows(self) -> Iterator[dict[str, Any]]:
        for exact, lines in (False, self.series), (True, self.exact):
            for each in lines:
                shared = {"series": each.label, "exact": exact, "by": self.by}
                yield from ({**shared, **row} for row in each.rows())


def level(label: str, value: float) -> Series:
    return Series(label, np.zeros(1), np.array([value]), np.zeros(1), 1)


def _alike(one: Series, other: Series) -> bool:
    there = np.interp(one.at, other.at, other.mean)
    return one.label == other.label and bool(np.allclose(one.mean, there, 1e-6, 0))


@dataclass(frozen=True, eq=False)
class ValueGrid:
    """A maze's exact values, and the moves that are greedy on them."""

    title: str
    task: Task
    solution: Solution
    colours_by: Floats  # the values of all the grids that are shown together

    def rows(self) -> Iterator[dict[str, Any]]:
        maze = self.task.maze
        assert maze is not None
        for state in np.flatnonzero(~maze.of_kind("wall")).tolist():
            (row, col), value = maze.cell(state), float(self.solution.values[state])
            yield {"series": "value", "exact": True, "row": row, "col": col, "mean": value}


Drawing = Chart | ValueGrid
