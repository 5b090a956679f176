"""One run of an experiment, trained to the end, with the exact answer to hand."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from engine.analysis.assessment import Assessment
from engine.analysis.progress import Progress
from engine.analysis.truth import Truth
from engine.exact.dynamic_programming import Solution
from engine.learners.table import Update
from engine.mdp import MDP
from engine.settings import Settings
from engine.support.arrays import Floats
from engine.training.run import Run

CHECKPOINTS = 50
Gauge = Callable[["Trial"], float]  # something to read off a run while it is under way
Truths = dict[object, Truth]  # for runs in one world to share
_LOGGED_STEPS = 256  # at a time, which bounds the log


class Monitoring(NamedTuple):
    """What is to be noted on the way. None of it changes the run."""

    gauges: Collection[Gauge] = ()  # read at the start, and at each checkpoint
    checkpoints: int = CHECKPOINTS
    until: Gauge | None = None  # training ends with the first episode after which this is true
    counts_updates: bool = False
    # Read also whenever the steps have grown by a sixteenth, since first episodes can be very long.
    by_step: Collection[Gauge] = ()


class Readings(NamedTuple):
    episode: Floats  # one that is under way counts as half
    step: Floats
    value: Floats


class Trial:
    """Measures read this."""

    def __init__(self, run: Run, monitoring: Monitoring, truths: Truths | None = None) -> None:
        self.run = run
        self._monitoring = monitoring
        self._truths = {} if truths is None else truths
        self.updates, self._cut_short, self._due = 0, False, run.steps + 10
        self._assessed: Assessment | None = None
        self._truth = self.truth_at(run.task.stage)  # if there is none, that is better found now

        self._readings: dict[Gauge, list[tuple[float, int, float]]] = {
            x: [] for x in monitoring.gauges
        }
        self._read_gauges(monitoring.gauges)
        parts = monitoring.checkpoints if monitoring.gauges else 1
        for k in range(1, parts + 1):
            before = run.steps
            self._train(-(-run.schedule.episodes * k // parts), -(-run.schedule.steps * k // parts))
            if run.steps > before:
                self._read_gauges(monitoring.gauges)

    def seen(self, gauge: Gauge) -> Readings:
        return Readings(*np.array(self._readings[gauge], float).T)

    def _read_gauges(self, gauges: Collection[Gauge]) -> None:
        run = self.run
        episode, step = run.episodes + (0.5 if run.episode.length else 0), run.steps
        for gauge in gauges:
            self._readings[gauge].append((episode, step, gauge(self)))

    def _train(self, episodes: int, steps: int) -> None:
        run, until, by_step = self.run, self._monitoring.until, self._monitoring.by_step
        while run.episodes < episodes and run.steps < steps and not self._cut_short:
            before = run.episodes
            left = min(steps, self._due if by_step else steps) - run.steps
            if self._monitoring.counts_updates:
                run.record(log := list[Update]())
                run.advance(min(left, _LOGGED_STEPS), before + 1)
                self.updates += len(log)
            else:
                run.advance(left, before + 1 if until else episodes)
            self._cut_short = bool(until and run.episodes > before and until(self))
            if by_step and run.steps >= self._due:
                self._due = run.steps + max(10, run.steps // 16)
                self._read_gauges(by_step)

    @property
    def mdp(self) -> MDP:
        return self.run.mdp

    @property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def truth(self) -> Truth:
        """For the map as it is now."""
        if self._truth.mdp is not self.run.task.mdp:
            self._truth = self.truth_at(self.run.task.stage)
        return self._truth

    def truth_at(self, stage: int) -> Truth:
        task = self.run.task.at_stage(stage)
        if (key := Truth.depends_on(task)) not in self._truths:
            self._truths[key] = Truth(task)
        return self._truths[key]

    @property
    def assessment(self) -> Assessment:
        if self._assessed is None or self._assessed.progress.steps != self.run.steps:
            self._assessed = Assessment(Progress.of(self.run, with_policy=False), self.truth)
        return self._assessed

    @property
    def optimum(self) -> Solution:
        return self.truth.optimum
