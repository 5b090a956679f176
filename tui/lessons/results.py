"""Running a part's experiment over its seeds: a table to show, or a verdict on its claims."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.experiments.experiment import Experiment
from tui.lessons.lesson import Part


@dataclass(frozen=True)
class Results:
    """A table of text, with a row for each variant, averaged over `seeds` runs of each."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    seeds: int


def over_seeds(part: Part) -> Iterator[Results]:
    """The table after each seed. The first is of the very runs that `Variant.start()` gives."""
    experiment = Experiment(part.variants, range(part.seeds), part.measures)
    header = ("", *(measure.heading for measure in part.measures))
    for seeds in range(1, part.seeds + 1):
        _run(experiment, seeds)
        rows = tuple(
            (label, *(measure.text(row[measure]) for measure in part.measures))
            for label, row in experiment.averages.items()
        )
        yield Results(header, rows, seeds)


def refutations(part: Part, offsets: range | None = None) -> list[str]:
    """Each way in which a part's claims fail, over its own seeds or at these offsets from them."""
    experiment = Experiment(part.variants, offsets or range(part.seeds), (), part.claims)
    _run(experiment)
    return experiment.refutations()


def _run(experiment: Experiment, seeds: int | None = None) -> None:
    experiment.run(seeds=seeds)
    for runs in experiment.results:
        runs.raise_any_error()
