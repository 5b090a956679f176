"""What is said under one of the book's figures, by the command and by the app."""

import math

from engine.experiments.book.study import Study
from engine.experiments.claims import Verdict
from engine.experiments.measures import Measure
from engine.experiments.statistics import Estimate
from engine.support.wording import count
from engine.training.task import Task
from tui.reports.labels import tick_text


def title(study: Study) -> str:
    figure = study.figure
    return f"{figure.source}: {figure.title}" if figure.source else figure.title


def method(study: Study) -> str:
    if not study.results:
        return "Exact values, with the moves that are greedy on them."
    if study.seeds_done < 2:
        return "One seed, so there is no band." if study.seeds_done else "No run has finished."
    told = f"Means over {count(study.seeds_done, 'seed')}, with 95% bands."
    if blank := [x.heading for x in study.figure.measures if _never_read(study, x)]:
        told += f" No run gave {' or '.join(map(repr, blank))}: is it past their end?"
    return told


def _never_read(study: Study, measure: Measure) -> bool:
    return all(math.isnan(value) for runs in study.results for value in runs.values(measure.name))


def table(study: Study) -> list[list[str]]:
    """The figure's measures, for each variant."""
    if not ((measures := study.figure.measures) and study.seeds_done):
        return []
    rows = [
        [runs.variant.label, *(_spread(runs.estimate(each), each) for each in measures)]
        for runs in study.results
    ]
    return [["", *(each.heading for each in measures)], *(x for x in rows if set(x[1:]) != {"–"})]


def _spread(figure: Estimate, measure: Measure) -> str:
    if not (math.isfinite(figure.reach) and figure.reach > 1e-9 * abs(figure.mean)):
        return measure.text(figure.mean)
    places = 1 - math.floor(math.log10(figure.reach))  # the doubt has two digits
    mean, reach = (tick_text(round(x, places), measure.kind) for x in (figure.mean, figure.reach))
    return f"{mean} ± {reach}"


def claims(verdicts: list[Verdict]) -> list[str]:
    failed = [each for each in verdicts if not each.holds]
    if not failed:
        return [f"✓ {len(verdicts)} of {len(verdicts)} hold."] if verdicts else []
    told = [f"✗ {each.sentence}" for each in failed if not each.in_doubt]
    if doubted := len(failed) - len(told):
        told.append(f"? For {count(doubted, 'claim')}, it would take more seeds to tell.")
    return [f"{len(verdicts) - len(failed)} of {len(verdicts)} hold.", *told]


def live_task(study: Study) -> Task:
    """The first variant; where a setting goes across, at its middle value."""
    figure = study.figure
    variant = figure.variants[0] if figure.variants else figure.base
    if (across := figure.across) and across.name in variant.task().settings.options():
        variant = across.variant(variant, across.values[len(across.values) // 2])
    return variant.task()
