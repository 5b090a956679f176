"""One run of an experiment, trained to the end, with the exact answer to hand."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.analysis.assessment import Assessment
from engine.analysis.progress import Progress
from engine.analysis.truth import Truth
from engine.exact.dynamic_programming import Solution
from engine.settings import Settings
from engine.support.arrays import Floats
from engine.training.run import Run

CHECKPOINTS = 50
CURVES = "reward", "steps"


class Axis(NamedTuple):
    """What a curve runs along, and how much of that each point stands for."""

    unit: str  # "episode" or "step"
    width: int

    @classmethod
    def of(cls, settings: Settings) -> "Axis":
        unit, length = (
            ("episode", settings.episodes) if settings.episodes else ("step", settings.total_steps)
        )
        return cls(unit, -(-(length or 1) // CHECKPOINTS))


class Trial:
    """Measures read this. With `checkpoints`, it looks in on the way, which changes nothing."""

    def __init__(self, run: Run, *, checkpoints: bool) -> None:
        self.run, self._truth = run, Truth(run.task)
        self.solved_since: int | None = None  # an episode
        for k in range(1, CHECKPOINTS + 1) if checkpoints else ():
            episodes, steps = (
                -(-each * k // CHECKPOINTS) for each in (run.schedule.episodes, run.schedule.steps)
            )
            before = run.steps
            run.advance(steps - run.steps, episodes)
            if run.steps > before:
                solved = self.truth.solves(run.q.argmax(axis=1))
                self.solved_since = (self.solved_since or max(1, run.episodes)) if solved else None
        run.train()
        self.mdp, self.settings = run.mdp, run.settings

    @property
    def truth(self) -> Truth:
        """For the map as it is now."""
        if self._truth.mdp is not self.run.mdp:
            self._truth = Truth(self.run.task)
        return self._truth

    @cached_property
    def assessment(self) -> Assessment:
        return Assessment(Progress.of(self.run, with_policy=False), self.truth)

    @property
    def optimum(self) -> Solution:
        return self.truth.optimum

    def curves(self, axis: Axis) -> dict[str, Floats]:
        """Each point is the mean of the episodes in its stretch, so that runs line up."""
        history = self.run.history
        if not self.run.episodes:
            return {}
        at, end = history["episode"], self.run.episodes
        if axis.unit == "step":  # the history may hold only every 2nd, 4th… episode
            taken, end = history["steps"].cumsum(), self.run.steps
            at = taken * (self.run.steps_before / taken[-1]) - 1
        bins, points = (at // axis.width).astype(int), np.arange(-(-end // axis.width))
        sizes = np.bincount(bins)
        some = np.flatnonzero(sizes)
        return {
            name: np.interp(points, some, np.bincount(bins, history[name])[some] / sizes[some])
            for name in CURVES
        }
