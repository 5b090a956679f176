"""An experiment: some variants, each run over some seeds; what to measure; and what is claimed."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from engine.errors import QmazeError
from engine.experiments.attempt import Plan, Result, attempt
from engine.experiments.charts import Series
from engine.experiments.claims import Claim, Verdict
from engine.experiments.jobs import Jobs
from engine.experiments.measures import Measure
from engine.experiments.measures.curves import Trace, evenly
from engine.experiments.statistics import Estimate, RunningCurve
from engine.experiments.variant import Variant
from engine.settings import CORE
from engine.support.arrays import Floats

_SMALL, _MOST_IN_A_BATCH = 300, 25  # states, and runs


class Runs:
    """The results of one variant, so far."""

    def __init__(self, variant: Variant, plan: Plan) -> None:
        task = variant.task()
        self.variant, self.settings, self.auto = variant, task.settings, task.auto
        self.algorithm, self.states, self._plan = task.algorithm, task.mdp.states, plan
        self._curves: dict[tuple[str, str], tuple[Floats, RunningCurve]] = {}
        # A run differs from the others in few of its settings, so only those are kept.
        self._own, self._measures = ("seed", *sorted(task.auto)), plan.measures
        self._rows: list[tuple[tuple[Any, ...], tuple[Any, ...], str | None]] = []

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Result]:
        shared = self.settings.options()
        for own, values, error in self._rows:
            settings = {**shared, **dict(zip(self._own, own, strict=True))}
            yield Result(settings, dict(zip(self._measures, values, strict=False)), error=error)

    def add(self, seed_offset: int, result: Result) -> None:
        settings = {**result.settings, "seed": self.settings.seed + seed_offset}
        pairs = ((settings.get(name), getattr(self.settings, name)) for name in self._own)
        own = tuple(usual if value == usual else value for value, usual in pairs)
        self._rows.append((own, tuple(result.measured.values()), result.error))
        for name, unit in self._plan.curves if result.traces else ():
            self._add_curve(name, unit, result.traces[name])

    def _add_curve(self, name: str, unit: str, trace: Trace) -> None:
        """The first run sets the places of a curve's points."""
        if (name, unit) not in self._curves:
            edges = evenly(trace.length(unit), self._plan.points)
            self._curves[name, unit] = edges, RunningCurve(len(edges) - (trace.per is not None))
        edges, curve = self._curves[name, unit]
        curve.add(trace.between(unit, edges))

    def series(self, name: str, unit: str) -> Series:
        """A curve's mean so far. It ends where the shortest run does."""
        edges, curve = self._curves.get((name, unit)) or (np.empty(0), RunningCurve(0))
        places = edges[len(edges) - curve.points :][: len(curve.mean)]
        known = np.isfinite(curve.mean)
        return Series(
            self.variant.label, places[known], curve.mean[known], curve.reach[known], curve.count
        )

    @property
    def errors(self) -> list[str]:
        return [error for _, _, error in self._rows if error is not None]

    def values(self, measure: str) -> list[Any]:
        """One for each run that did not raise."""
        place = self._measures.index(measure)
        return [values[place] for _, values, error in self._rows if error is None]

    def raise_any_error(self) -> None:
        """For where a mean that leaves some runs out is of no use."""
        if errors := self.errors:
            raise QmazeError(f"{self.variant.label}: {errors[0]}")

    def estimate(self, measure: Measure) -> Estimate:
        return measure.estimate(self.values(measure.name))

    @property
    def spans(self) -> dict[str, tuple[Any, Any]]:
        """The least and the most that each setting was, since defaults follow a seed's own maze."""
        spans = {name: (value, value) for name, value in self.settings.options().items()}
        for place, name in enumerate(self._own):
            if seen := {own[place] for own, _, error in self._rows if error is None} - {None}:
                spans[name] = min(seen), max(seen)
        return spans


class Experiment:
    """Making one checks every variant. `run` does the work, and what is done is kept at once."""

    def __init__(
        self,
        variants: Sequence[Variant],
        seeds: range,
        measures: Sequence[Measure],
        claims: Sequence[Claim] = (),
        plan: Plan = Plan(),  # noqa: B008 (it is frozen)
        *,
        in_batches: bool = False,
    ) -> None:
        """`seeds` are offsets from each variant's own seed.

        A tiny run takes longer to set up and to send to a worker than to train. `in_batches`, such
        runs go several at a time, and share their setting up.
        """
        self.seeds, self.claims = seeds, claims
        claimed = (measure for claim in claims for measure in claim.measures)
        self.measures = list(dict.fromkeys([*measures, *claimed]))
        self._plan = plan._replace(measures=[each.name for each in self.measures])
        self.results = [Runs(variant, self._plan) for variant in variants]
        tiny = all(each.states <= _SMALL and not each.algorithm.own for each in self.results)
        self.batch = min(_MOST_IN_A_BATCH, len(seeds) // 20 or 1) if in_batches and tiny else 1
        for each in self.results:
            CORE["seed"].parse(each.settings.seed + seeds[-1])
        self.done = 0
        self._on_result: Callable[[], None] = lambda: None
        self.jobs = Jobs(self._job, self._keep, lambda error: [Result.of_failure(error)])

    @property
    def total(self) -> int:
        return len(self.results) * len(self.seeds)

    def run(
        self,
        executor: Executor | None = None,
        *,
        seeds: int | None = None,
        ahead: int = 256,
        on_result: Callable[[], None] = lambda: None,
    ) -> None:
        """All of it, or up to the first so many `seeds`. If the executor breaks, call again."""
        self._on_result = on_result
        self.jobs.run(self._jobs_for(seeds or len(self.seeds)), executor, ahead)

    def finish(
        self, executor: Executor | None = None, on_result: Callable[[], None] = lambda: None
    ) -> None:
        """Run it all on an executor of the caller's, which cannot be started again if it breaks."""
        try:
            self.run(executor, on_result=on_result)
        except BrokenExecutor as error:
            self.jobs.give_up(self._jobs_for(len(self.seeds)), error)
        finally:
            self._on_result = lambda: None
            self.jobs.call_off()

    @property
    def averages(self) -> dict[str, dict[Measure, float]]:
        """By each variant's label."""
        numbers = [each for each in self.measures if each.kind != "word"]
        return {
            runs.variant.label: {each: each.average(runs.values(each.name)) for each in numbers}
            for runs in self.results
        }

    def verdicts(self) -> list[Verdict]:
        """One for each claim, and each variant that it is about."""
        doubts = {
            runs.variant.label: {
                each: runs.estimate(each).reach if len(runs) > 1 else math.inf
                for claim in self.claims
                for each in claim.measures
            }
            for runs in self.results
        }
        averages = self.averages
        return [verdict for claim in self.claims for verdict in claim.verdicts(averages, doubts)]

    def refutations(self) -> list[str]:
        """A sentence for each way in which the results contradict a claim."""
        return [verdict.sentence for verdict in self.verdicts() if not verdict.holds]

    def _jobs_for(self, seeds: int) -> int:
        return -(-min(seeds, len(self.seeds)) // self.batch) * len(self.results)

    def _place(self, number: int) -> tuple[Runs, range]:
        """Seed by seed, so that an experiment that is cut short has some of every variant."""
        batch, variant = divmod(number, len(self.results))
        return self.results[variant], self.seeds[batch * self.batch :][: self.batch]

    def _job(self, number: int) -> Callable[[], list[Result]]:
        runs, offsets = self._place(number)
        return partial(attempt, runs.variant, offsets, self._plan)

    def _keep(self, number: int, results: list[Result]) -> None:
        runs, offsets = self._place(number)
        for offset, result in zip(offsets, cycle(results)):  # a job that failed has one for all
            runs.add(offset, result)
            self.done += 1
        self._on_result()
