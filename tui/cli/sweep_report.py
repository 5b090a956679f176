"""A sweep's table and learning curves, on the terminal."""

import math
import shutil
from collections import Counter
from collections.abc import Iterator

import numpy as np

from engine.experiments.experiment import Runs
from engine.experiments.statistics import Estimate
from engine.experiments.sweeps import Sweep, endless, estimate, unsolved
from engine.options import SETTINGS, used_by
from engine.support.wording import count, number, setting_text, share
from tui.cli.output import Output
from tui.style.text import LOOK
from tui.style.theme import Ink
from tui.widgets import charts
from tui.widgets.charts import Curve

_MARKS = "abcdefghijkl"
_INKS = (Ink.ACCENT, Ink.SKY, Ink.GOOD, Ink.PINK, Ink.MUTED, Ink.BAD)
_HEIGHT = 14


def print_summary(out: Output, sweep: Sweep) -> None:
    shown = {
        _MARKS[index : index + 1] or str(index + 1): each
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
    if any(unsolved(each) for each in sweep.results):
        out.say("≥ A run that never solved counts as needing all its episodes.")
    for mark, each in shown.items():
        for remark in _remarks(each):
            out.say(f"{mark}: {remark}")
    for each in sweep.results:
        if len(each) == len(each.errors) > 0:
            out.say(f"{each.variant.label}: every run raised, so it has no row.")
    used = {name for x in sweep.results for name in used_by(x.algorithm, x.settings.explore)}
    for name in (each for each in sweep.axes if each not in {*used, "world"}):
        out.say(f"{name} has no effect here: it is for another --algo or --explore.")
    _print_differences(out, sweep, shown, used)
    _print_curves(out, sweep)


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
    told = *sweep.axes, "seed", "maze_seed", "rows", "cols"
    unswept = [name for name in SETTINGS if name in used and name not in told]
    spans = [each.spans for each in shown.values()]
    differing = [name for name in unswept if len({each[name] for each in spans}) > 1]
    if not differing:
        return
    out.heading("\nThe rows also differ in these defaults. A flag would hold one still.")
    rows = [["", *(name.replace("_", "-") for name in differing), "steps taken"]]
    for row, (mark, each) in enumerate(shown.items()):
        ends = (dict.fromkeys(map(setting_text, spans[row][name])) for name in differing)
        rows.append([mark, *map(" to ".join, ends), number(estimate(each, "steps").mean)])
    out.table(rows)


def complain_of_errors(out: Output, sweep: Sweep) -> None:
    errors = Counter(error for each in sweep.results for error in each.errors)
    for message, times in errors.most_common(5):
        out.complain(f"{count(times, 'run')} raised: {message}")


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
    reach = round(figure.high - figure.mean, 6)
    return number(figure.mean) + ("" if math.isnan(reach) else f" ± {number(reach, 2)}")


def _print_curves(out: Output, sweep: Sweep) -> None:
    drawn = [(k, each) for k, each in enumerate(sweep.results[: len(_MARKS)]) if each.curves]
    if not drawn:
        return
    unit = drawn[0][1].axis.unit
    if others := [_MARKS[k] for k, each in drawn if each.axis.unit != unit]:
        out.say(
            f"\nNot counted in {unit}s, so not drawn: {', '.join(others)}. Give all --total-steps."
        )
    drawn = [(k, each) for k, each in drawn if each.axis.unit == unit]
    # Where only the goal pays, every episode's reward is the same, and it is steps that tell.
    rewards = np.concatenate([each.curves["reward"].mean for _, each in drawn])
    measure = "steps" if np.ptp(rewards) <= 0.05 * np.abs(rewards).max() else "reward"
    lengths = [min(each.lengths) for _, each in drawn]
    curves = [
        Curve(each.curves[measure].mean, _INKS[k % len(_INKS)], length / max(lengths), _MARKS[k])
        for (k, each), length in zip(drawn, lengths, strict=True)
    ]
    # The first episodes are so bad that they would flatten the rest, so they may run off the chart.
    limits = charts.span([each.values[len(each.values) // 12 :] for each in curves])
    width = min(110, max(30, shutil.get_terminal_size().columns - 2))
    out.heading(f"\n{measure.capitalize()} per episode")
    LOOK.set(out.look)
    out.show(charts.chart(curves, width, _HEIGHT, limits))
    indent, end = " " * (charts.SCALE_WIDTH - 1), count(max(lengths), unit)
    length = width - charts.SCALE_WIDTH
    out.say(f"{indent}╰{'─' * length}\n{indent} 0{end:>{length - 1}}")
    keys = (
        out.styled(f"━ {x.label}", x.ink) + out.text(f" {each.variant.label}")
        for x, (_, each) in zip(curves, drawn, strict=True)
    )
    out.write(f"{indent} " + ("   " if len(curves) < 4 else f"\n{indent} ").join(keys))
    if any(len(each.lengths) > 1 for _, each in drawn):
        out.say("Seeds differ in length, so a curve ends where its shortest run does.")
    if len(sweep.results) > len(_MARKS):
        out.say(f"Only the first {len(_MARKS)} are drawn. --plot draws them all.")
