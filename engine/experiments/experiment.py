"""An experiment: some variants, each run over some seeds; what to measure; and what is claimed."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from engine.api import make_task
from engine.errors import QmazeError
from engine.experiments.claims import Claim
from engine.experiments.jobs import Jobs
from engine.experiments.measures import MEASURES, Measure
from engine.experiments.statistics import RunningCurve
from engine.experiments.trial import Axis, Trial
from engine.settings import CORE, Options, Settings
from engine.support.arrays import Floats
from engine.training.run import Run
from engine.training.task import Task
from engine.worlds.world import World


@dataclass(frozen=True)
class Variant:
    """A world, and the settings to learn it with."""

    label: str
    world: World | None  # with none, the settings generate a maze
    settings: Options

    def task(self, seed_offset: int = 0) -> Task:
        inherited = self.world.settings if self.world else {}
        seed = CORE["seed"].parse({**inherited, **self.settings}.get("seed", Settings.seed))
        return make_task(self.world, **{**self.settings, "seed": int(seed) + seed_offset})

    def start(self, seed_offset: int = 0) -> Run:
        """A run that has not yet taken a step. Offset 0 is the one to watch."""
        return Run(self.task(seed_offset))


@dataclass(frozen=True)
class Result:
    """Of one run. If it raised, there is only the error."""

    settings: Options = field(default_factory=dict)
    measured: Options = field(default_factory=dict)  # by the measure's name
    curves: dict[str, Floats] = field(default_factory=dict)
    length: int = 0  # of the curves, in their unit
    error: str | None = None

    @classmethod
    def of_failure(cls, error: BaseException) -> "Result":
        if isinstance(error, BrokenExecutor):
            return cls(error="its worker process died: it crashed, or ran out of memory.")
        return cls(
            error=str(error)
            if isinstance(error, QmazeError)
            else f"{type(error).__name__}: {error}"
        )


def attempt(variant: Variant, seed_offset: int, measures: Sequence[str], axis: Axis) -> Result:
    """Train one run. If it raises, that is its result, and the others go on."""
    try:
        run = variant.start(seed_offset)
        trial = Trial(run, checkpoints=any(MEASURES[name].checkpoints for name in measures))
        measured = {name: MEASURES[name].read(trial) for name in measures}
        length = run.episodes if axis.unit == "episode" else run.steps
        return Result(run.settings.options(), measured, trial.curves(axis), length)
    except Exception as error:
        return Result.of_failure(error)


class Runs:
    """The results of one variant, so far."""

    def __init__(self, variant: Variant, measures: Sequence[str]) -> None:
        task = variant.task()
        self.variant, self.settings, self.auto = variant, task.settings, task.auto
        self.algorithm, self.axis = task.algorithm, Axis.of(task.settings)
        self.curves: dict[str, RunningCurve] = {}
        self.lengths: set[int] = set()
        # A run differs from the others in few of its settings, so only those are kept.
        self._own, self._measures = ("seed", *sorted(task.auto)), measures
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
        for name, curve in result.curves.items():
            self.curves.setdefault(name, RunningCurve(len(curve))).add(curve)
            self.lengths.add(result.length)

    @property
    def errors(self) -> list[str]:
        return [error for _, _, error in self._rows if error is not None]

    def values(self, measure: str) -> list[Any]:
        """One for each run that did not raise."""
        place = self._measures.index(measure)
        return [values[place] for _, values, error in self._rows if error is None]

    @property
    def spans(self) -> dict[str, tuple[Any, Any]]:
        """The least and the most that each setting was, since defaults follow a seed's own maze."""
        spans = {name: (value, value) for name, value in self.settings.options().items()}
        for place, name in enumerate(self._own):
            if seen := {own[place] for own, _, error in self._rows if error is None} - {None}:
                spans[name] = min(seen), max(seen)
        return spans

    def places(self, curve: RunningCurve) -> list[float]:
        """The middle of each point's stretch. A curve ends where the shortest run does."""
        width, end = self.axis.width, min(self.lengths)
        return [(k * width + min((k + 1) * width, end)) / 2 for k in range(len(curve.mean))]


class Experiment:
    """Making one checks every variant. `run` does the work, and what is done is kept at once."""

    def __init__(
        self,
        variants: Sequence[Variant],
        seeds: range,
        measures: Sequence[Measure],
        claims: Sequence[Claim] = (),
    ) -> None:
        """`seeds` are offsets from each variant's own seed."""
        self.seeds, self.claims = seeds, claims
        claimed = (measure for claim in claims for measure in claim.measures)
        self.measures = list(dict.fromkeys([*measures, *claimed]))
        self._names = [each.name for each in self.measures]
        self.results = [Runs(variant, self._names) for variant in variants]
        for each in self.results:
            CORE["seed"].parse(each.settings.seed + seeds[-1])
        self.done = 0
        self._on_result: Callable[[], None] = lambda: None
        self.jobs = Jobs(self._job, self._keep, Result.of_failure)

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
        self.jobs.run(self.total if seeds is None else seeds * len(self.results), executor, ahead)

    def finish(self, executor: Executor | None = None) -> None:
        """Run it all on an executor of the caller's, which cannot be started again if it breaks."""
        try:
            self.run(executor)
        except BrokenExecutor as error:
            self.jobs.give_up(self.total, error)
        finally:
            self.jobs.call_off()

    @property
    def averages(self) -> dict[str, dict[Measure, float]]:
        """By each variant's label."""
        numbers = [each for each in self.measures if each.kind != "word"]
        return {
            runs.variant.label: {each: each.average(runs.values(each.name)) for each in numbers}
            for runs in self.results
        }

    def refutations(self) -> list[str]:
        """A sentence for each way in which the results contradict a claim."""
        averages = self.averages
        return [sentence for claim in self.claims for sentence in claim.refutations(averages)]

    def _place(self, number: int) -> tuple[Runs, int]:
        """Seed by seed, so that an experiment that is cut short has some of every variant."""
        seed, variant = divmod(number, len(self.results))
        return self.results[variant], self.seeds[seed]

    def _job(self, number: int) -> Callable[[], Result]:
        runs, offset = self._place(number)
        return partial(attempt, runs.variant, offset, self._names, runs.axis)

    def _keep(self, number: int, result: Result) -> None:
        runs, offset = self._place(number)
        runs.add(offset, result)
        self.done += 1
        self._on_result()
