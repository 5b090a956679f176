"""A sweep's table and learning curves, on the terminal."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from engine.experiments.experiment import Runs
from engine.experiments.statistics import Estimate
from engine.experiments.sweeps import Sweep, endless, estimate, unsolved
from engine.options import SETTINGS, no_effect, used_by
from engine.support.wording import count, dashed, number, setting_text, share
from tui.cli import printing
from tui.cli.output import Output
from tui.widgets import plots


def print_summary(out: Output, sweep: Sweep, curves: Sequence[str] | None, unit: str) -> None:
    shown = {
        plots.mark(index): each
        for index, each in enumerate(sweep.results)
        if len(each) > len(each.errors)
    }
    if not shown:
        return
    figures = ["solved", "arrives", "episodes to solve", "late reward", "greedy value", "optimum"]
    varied = dict(zip(sweep.results, sweep.varied, strict=True))
    rows = [[mark, *map(setting_text, varied[x].values()), *_row(x)] for mark, x in shown.items()]
    out.table([["", *sweep.axes, *figures], *rows], left=1 + len(sweep.axes))
    counts = sorted({len(each) - len(each.errors) for each in shown.values()})
    seeds = (
        count(counts[-1], "seed") if len(counts) == 1 else f"{counts[0]:,} to {counts[-1]:,} seeds"
    )
    out.say(f"\nMeans over {seeds}, with 95% intervals.")
    generated = any(x.variant.world is None and "maze_seed" in x.auto for x in sweep.results)
    if generated and len(sweep.seeds) > 1:
        out.say("Each seed has a maze of its own, which widens them. --maze-seed holds it still.")
    if any(each.variant.task().mdp.actions == 1 for each in sweep.results if each.variant.world):
        out.say("With one action there is no policy to find, so only the error tells them apart.")
    if any(unsolved(each) for each in sweep.results):
        out.say("≥ A run that never solved counts as needing all its episodes.")
    for mark, each in shown.items():
        for remark in _remarks(each):
            out.say(f"{mark}: {remark}")
    for each in sweep.results:
        if len(each) == len(each.errors) > 0:
            out.say(f"{each.variant.label}: every run raised, so it has no row.")
    used = {name for x in sweep.results for name in used_by(x.algorithm, x.settings)}
    for name in (each for each in sweep.axes if each not in {*used, "world"}):
        out.say(no_effect(name).removeprefix("--"))
    _print_differences(out, sweep, shown, used)
    _print_curves(out, sweep, curves or (_telling(sweep, unit), "error"), unit)


def _remarks(each: Runs) -> Iterator[str]:
    if endless(each):
        yield (
            f"the greedy policy loops in {endless(each)} of {count(len(each), 'run')}, "
            "which is worth −∞ and is left out of greedy value."
        )
    if avoiding := each.values("optimum-arrives").count(False):
        yield f"in {avoiding} of {count(len(each), 'run')}, the optimum itself does not arrive."
    if each.errors:
        yield f"{len(each.errors)} of {count(len(each), 'run')} raised, and are left out."


def _print_differences(out: Output, sweep: Sweep, shown: dict[str, Runs], used: set[str]) -> None:
    """Defaults follow the learner and the world, so rows can differ in more than was swept."""
    told: tuple[str, ...] = *sweep.axes, "seed", "maze_seed", "rows", "cols", "sample_average"
    if all(each.settings.alpha_final == each.settings.alpha for each in shown.values()):
        told += ("alpha_final",)
    unswept = [name for name in SETTINGS if name in used and name not in told]
    spans = [each.spans for each in shown.values()]
    differing = [name for name in unswept if len({each[name] for each in spans}) > 1]
    if not differing:
        return
    out.heading("\nThe rows also differ in these defaults. A flag would hold one still.")
    rows = [["", *(dashed(name) for name in differing), "steps taken"]]
    for row, (mark, each) in enumerate(shown.items()):
        ends = (dict.fromkeys(map(setting_text, spans[row][name])) for name in differing)
        rows.append([mark, *map(" to ".join, ends), number(estimate(each, "steps").mean)])
    out.table(rows)


def _row(each: Runs) -> list[str]:
    solved, arrives = estimate(each, "solved"), estimate(each, "greedy_success").mean
    return [
        f"{solved.mean:.0%} ({100 * solved.low:.0f}–{100 * solved.high:.0f})",
        "–" if math.isnan(arrives) else share(arrives),
        ("≥ " if unsolved(each) else "") + _spread(estimate(each, "episodes_to_solve")),
        _spread(estimate(each, "mean_reward")),
        _spread(estimate(each, "greedy_value")),
        number(estimate(each, "optimal_value").mean),
    ]


def _spread(figure: Estimate) -> str:
    if math.isnan(figure.mean):
        return "–"
    reach = round(figure.reach, 6)
    return number(figure.mean) + ("" if math.isnan(reach) else f" ± {number(reach, 2)}")


def _telling(sweep: Sweep, unit: str) -> str:
    """Where only the goal pays, every episode's reward is the same, and it is steps that tell."""
    rewards = np.concatenate([each.series("reward", unit).mean for each in sweep.results])
    flat = len(rewards) and np.ptp(rewards) <= 0.05 * np.abs(rewards).max()
    return "steps" if flat else "reward"


def _print_curves(out: Output, sweep: Sweep, names: Sequence[str], unit: str) -> None:
    charts = [chart for name in dict.fromkeys(names) if (chart := sweep.chart(name, unit))]
    printing.print_drawings(out, charts, height=16)
    if charts:
        out.say("Shading is a 95% band. A curve ends where its shortest run does.")
    if len(sweep.results) > plots.MOST_SERIES:
        out.say(f"Only the first {plots.MOST_SERIES} are drawn. --plot draws them all.")
