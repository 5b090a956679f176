"""Running a part's experiment over its seeds: a table to show, or a verdict on its claims."""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from engine.experiments.claims import Figures
from engine.experiments.measures import Measure, take
from tui.lessons.lesson import Part


@dataclass(frozen=True)
class Results:
    """A table of text, with a row for each variant, averaged over `seeds` runs of each."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    seeds: int


def over_seeds(part: Part) -> Iterator[Results]:
    """The table after each seed. The first is of the very runs that `Variant.start()` gives."""
    header = ("", *(measure.heading for measure in part.measures))
    for seeds, figures in enumerate(averages(part, part.measures, range(part.seeds)), start=1):
        rows = tuple(
            (label, *(measure.text(row[measure]) for measure in part.measures))
            for label, row in figures.items()
        )
        yield Results(header, rows, seeds)


def refutations(part: Part, offsets: range | None = None) -> list[str]:
    """Each way in which a part's claims fail, over its own seeds or at these offsets from them."""
    measures = {measure for claim in part.claims for measure in claim.measures}
    figures = deque(averages(part, measures, offsets or range(part.seeds)), maxlen=1).pop()
    return [sentence for claim in part.claims for sentence in claim.refutations(figures)]


def averages(part: Part, measures: Collection[Measure], offsets: range) -> Iterator[Figures]:
    """Train every variant with one seed after another, and give the averages so far."""
    taken: dict[str, list[dict[Measure, float]]] = {each.label: [] for each in part.variants}
    for offset in offsets:
        for variant in part.variants:
            taken[variant.label].append(take(measures, variant.start(offset)))
        yield {
            label: {each: each.average([run[each] for run in runs]) for each in measures}
            for label, runs in taken.items()
        }
