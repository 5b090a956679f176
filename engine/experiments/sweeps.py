"""Sweeps: every combination of some settings, over many seeds, with confidence intervals."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor, Future
from itertools import product
from operator import index
from typing import Any

import numpy as np

from engine.api import Place, as_world, task_to_learn
from engine.errors import QmazeError, SettingError
from engine.experiments import trial
from engine.experiments.statistics import Estimate, RunningCurve, mean_of, share_of
from engine.settings import SETTINGS, Options, Value, find
from engine.support.arrays import Floats
from engine.training.task import Task

MOST_RUNS = 1_000_000
MOST_COMBINATIONS = 2_000
COLUMNS = (*SETTINGS, *trial.FIGURES, "error")
MEASURES = (
    *("solved", "episodes_to_solve", "mean_reward", "greedy_value", "optimal_value"),
    *("greedy_length", "success_rate", "falls", "steps", "greedy_success"),
)


class Combination:
    """One value for each swept setting, and the runs made with them."""

    def __init__(self, varied: Options, options: Options, task: Task) -> None:
        self.varied = varied
        self.options = options
        self.settings = task.settings
        self.auto = task.auto
        self.bin_width = -(-task.settings.episodes // trial.CHECKPOINTS)  # episodes to a point
        self.curves: dict[str, RunningCurve] = {}
        # A run differs from the others in few of its fields, so only those are kept.
        self._first: dict[str, Any] = {**dict.fromkeys(COLUMNS), **task.settings.options()}
        self._own = ("seed", *sorted(task.auto), *trial.FIGURES, "error")
        self._rows: list[tuple[Any, ...]] = []

    def add(self, seed: int, result: trial.Trial) -> None:
        record = {**result.record, "seed": seed}
        shared = ((record.get(name), self._first[name]) for name in self._own)
        self._rows.append(tuple(first if own == first else own for own, first in shared))
        for name, curve in result.curves.items():
            self.curves.setdefault(name, RunningCurve(len(curve))).add(curve)

    @property
    def runs(self) -> Iterator[dict[str, Any]]:
        return ({**self._first, **dict(zip(self._own, row, strict=True))} for row in self._rows)

    @property
    def count(self) -> int:
        return len(self._rows)

    @property
    def errors(self) -> int:
        return sum(run["error"] is not None for run in self.runs)

    @property
    def unsolved(self) -> int:
        return sum(run["solved"] is False for run in self.runs)

    @property
    def endless(self) -> int:
        """Runs whose greedy policy may never end, and at γ = 1 has no finite value."""
        return sum(math.isinf(run["greedy_value"] or 0) for run in self.runs)

    def estimate(self, measure: str) -> Estimate:
        """Over the runs that it applies to. One that never solved counts as needing every episode.

        So an endless run has no part in the greedy value, nor one that loops in the route's length.
        """
        runs = (run for run in self.runs if run["error"] is None)
        if measure == "greedy_length":
            runs = (run for run in runs if run["greedy_outcome"] == "goal")
        values = np.fromiter(
            (run["episodes"] if run[measure] is None else run[measure] for run in runs), float
        )
        return share_of(values) if measure == "solved" else mean_of(values[np.isfinite(values)])

    @property
    def spans(self) -> dict[str, tuple[Any, Any]]:
        """The least and the most that each setting was, since defaults follow a seed's own maze."""
        seen = {name: {value} for name, value in self.settings.options().items()}
        for run in self.runs:
            for name in self.auto if run["error"] is None else ():
                seen[name].add(run[name])
        return {name: (min(values), max(values)) for name, values in seen.items()}

    @property
    def curve_end(self) -> int:
        """The episodes that every run had."""
        return int(self.spans["episodes"][0])

    def episodes_at(self, curve: RunningCurve) -> Floats:
        """The middle of the stretch of episodes behind each point of a curve."""
        ends = np.minimum(np.arange(len(curve.mean) + 1) * self.bin_width, self.curve_end)
        return np.asarray((ends[:-1] + ends[1:]) / 2, float)


class Sweep:
    """Making one checks every combination. `run` does the work; what is done is kept at once."""

    def __init__(
        self, axes: Mapping[str, Iterable[Any]], world: Place, seeds: int, options: Options
    ) -> None:
        self.world, self.seeds = as_world(world), index(seeds)
        self._collected = self._suspect_until = 0  # numbers of runs, in the order of `_job`
        self._spared: dict[int, Future[trial.Trial]] = {}  # done before an executor broke
        self.waiting: deque[tuple[Combination, int, Future[trial.Trial]]] = deque()
        self.axes = {find(name).name: _values(name, values) for name, values in axes.items()}
        options = {find(name).name: value for name, value in options.items() if value is not None}
        if clash := [name for name in self.axes if name in options]:
            raise SettingError(clash[0], "is both swept and fixed. Keep one.")
        size = math.prod(map(len, self.axes.values()))
        if seeds < 1 or size > MOST_COMBINATIONS or size * seeds > MOST_RUNS:
            raise QmazeError(
                f"{size:,} combinations of {seeds:,} seeds cannot be run. The limits are "
                f"{MOST_COMBINATIONS:,} combinations, and from 1 to {MOST_RUNS:,} runs."
            )
        self.combinations = [
            self._checked(dict(zip(self.axes, values, strict=True)), options)
            for values in product(*self.axes.values())
        ]

    def _checked(self, varied: Options, fixed: Options) -> Combination:
        options = {**fixed, **varied}
        task = task_to_learn(self.world, **options)
        SETTINGS["seed"].parse(task.settings.seed + self.seeds - 1)
        resolved = task.settings.options()
        return Combination({name: resolved[name] for name in varied}, options, task)

    @property
    def total(self) -> int:
        return len(self.combinations) * self.seeds

    @property
    def done(self) -> int:
        return sum(each.count for each in self.combinations)

    @property
    def runs(self) -> list[dict[str, Any]]:
        """A flat record for each run."""
        return [run for each in self.combinations for run in each.runs]

    @property
    def summary(self) -> list[dict[str, Any]]:
        """For each combination: its settings, and each measure's mean and 95% interval."""
        return [
            {
                **each.varied,
                "settings": {
                    name: value
                    for name, value in each.settings.options().items()
                    if name in each.varied or name not in {*each.auto, "seed"}
                },
                "runs": each.count,
                "failures": each.unsolved,
                "errors": each.errors,
                "endless": each.endless,
                **{measure: each.estimate(measure)._asdict() for measure in MEASURES},
            }
            for each in self.combinations
        ]

    def run(
        self,
        executor: Executor | None = None,
        *,
        ahead: int = 256,
        on_result: Callable[[], None] = lambda: None,
    ) -> None:
        """Results are taken in order, so they don't depend on who worked them out, or when.

        If the executor breaks, call this again with another. The runs that it had are then sent one
        at a time, so that only a run that ends its own process is given up.
        """
        waiting = self.waiting

        def collect() -> None:
            combination, seed, future = waiting[0]
            error = future.exception()
            if isinstance(error, BrokenExecutor) and self._collected >= self._suspect_until:
                raise error
            waiting.popleft()
            self._add(combination, seed, trial.failure(error) if error else future.result())
            on_result()
            if isinstance(error, BrokenExecutor):
                raise error

        try:
            for number in range(self._collected, self.total):
                each, seed = self._job(number)
                job = self.world, {**each.options, "seed": seed}, each.bin_width
                if executor is None:
                    self._add(each, seed, trial.attempt(*job))
                    on_result()
                    continue
                future = self._spared.pop(number, None) or executor.submit(trial.attempt, *job)
                waiting.append((each, seed, future))
                if len(waiting) >= ahead or number < self._suspect_until:
                    collect()
            while waiting:
                collect()
        except BrokenExecutor:
            self._suspect_until = max(self._suspect_until, self._collected + len(waiting))
            numbered = enumerate((future for _, _, future in waiting), self._collected)
            self._spared |= {number: future for number, future in numbered if _succeeded(future)}
            waiting.clear()
            raise
        finally:
            for each, seed, future in waiting:
                if _succeeded(future):
                    each.add(seed, future.result())

    def give_up(self, error: BaseException) -> None:
        """Record this as the result of every run that is still to do."""
        for number in range(self._collected, self.total):
            spared = self._spared.pop(number, None)
            self._add(*self._job(number), spared.result() if spared else trial.failure(error))

    def _job(self, number: int) -> tuple[Combination, int]:
        """Seed by seed, so that a sweep that is cut short has some of every combination."""
        offset, place = divmod(number, len(self.combinations))
        return self.combinations[place], self.combinations[place].settings.seed + offset

    def _add(self, combination: Combination, seed: int, result: trial.Trial) -> None:
        combination.add(seed, result)
        self._collected += 1


def sweep(
    axes: Mapping[str, Iterable[Any]],
    world: Place = None,
    *,
    seeds: int = 10,
    executor: Executor | None = None,
    **settings: Any,
) -> Sweep:
    """Train every combination of `axes` on `seeds` seeds, here or on any executor."""
    experiment = Sweep(axes, world, seeds, settings)
    try:
        experiment.run(executor)
    except BrokenExecutor as error:  # it is the caller's, so it cannot be started again here
        experiment.give_up(error)
    finally:
        for _, _, future in experiment.waiting:
            future.cancel()
    return experiment


def _succeeded(future: Future[trial.Trial]) -> bool:
    return future.done() and not future.cancelled() and not future.exception()


def _values(name: str, values: Iterable[Any]) -> list[Value]:
    setting = find(name)
    if setting.name == "seed":
        raise SettingError("seed", "is not swept by name. Use --seeds N, and --seed for the first.")
    if isinstance(values, str) or not (listed := list(values)):
        raise SettingError(setting.name, "needs a list of one or more values to sweep.")
    parsed = listed if setting.name == "algo" else [setting.parse(value) for value in listed]
    return list(dict.fromkeys(parsed))
