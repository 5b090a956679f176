"""Training some runs of a variant, and noting what a plan asks for. A worker process does this."""

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.errors import QmazeError
from engine.experiments import measures
from engine.experiments.measures import CURVES
from engine.experiments.measures.curves import Trace
from engine.experiments.trial import CHECKPOINTS, Monitoring, Trial, Truths
from engine.experiments.variant import Variant
from engine.settings import Options
from engine.training.run import Run


@dataclass(frozen=True)
class Result:
    """Of one run. If it raised, there is only the error."""

    settings: Options = field(default_factory=dict)
    measured: Options = field(default_factory=dict)  # by the measure's name
    traces: dict[str, Trace] = field(default_factory=dict)  # by the curve's name
    error: str | None = None

    @classmethod
    def of_failure(cls, error: BaseException) -> Result:
        if isinstance(error, BrokenExecutor):
            return cls(error="its worker process died: it crashed, or ran out of memory.")
        return cls(
            error=str(error)
            if isinstance(error, QmazeError)
            else f"{type(error).__name__}: {error}"
        )


class Plan(NamedTuple):
    """What to note of each run. It is all names, so that it can go to another process."""

    measures: Sequence[str] = ()
    curves: Sequence[tuple[str, str]] = ()  # each one's name, and the unit that it runs along
    points: int = CHECKPOINTS  # in a curve
    until: str = ""  # a measure which ends a run as soon as it is true

    def result_of(self, run: Run, truths: Truths) -> Result:
        wanted = [each for name in self.measures if (each := measures.named(name))]
        curves = [CURVES[name] for name in dict(self.curves)]
        gauges = dict.fromkeys(
            [*(x for each in wanted for x in each.gauges), *(x for c in curves for x in c.gauges)]
        )
        by_step = {x for name, unit in self.curves if unit == "step" for x in CURVES[name].gauges}
        by_step |= {x for each in wanted if each.by_step for x in each.gauges}
        until = measures.named(self.until)
        monitoring = Monitoring(
            gauges=gauges,
            checkpoints=self.points,
            until=until.read if until else None,
            counts_updates=any(each.counts_updates for each in wanted),
            by_step=by_step,
        )
        trial = Trial(run, monitoring, truths)
        return Result(
            run.settings.options(),
            {each.name: each.read(trial) for each in wanted},
            {each.name: each.read(trial).thinned(20 * self.points) for each in curves},
        )


def attempt(variant: Variant, seed_offsets: range, plan: Plan) -> list[Result]:
    """Train some runs. If one raises, that is its result, and the others go on."""
    results, truths, task = [], Truths(), None
    for offset in seed_offsets:
        try:
            task = task.reseeded(variant.seed + offset) if task else variant.task(offset)
            results.append(plan.result_of(variant.begun(task), truths))
        except Exception as error:
            results.append(Result.of_failure(error))
    return results
