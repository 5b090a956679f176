"""A sweep's table and learning curves, on the terminal."""

import math
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from engine.experiments.statistics import Estimate
from engine.experiments.sweeps import Combination, Sweep
from engine.settings import SETTINGS
from engine.support.wording import count, number, setting_text, share
from tui import charts
from tui.cli.output import Output
from tui.look import Ink

_MARKS = "abcdefghijkl"
_INKS = (Ink.ACCENT, Ink.AGENT, Ink.WARN, Ink.GOOD, Ink.BAD, Ink.MUTED)
_HEIGHT = 14


def labels(sweep: Sweep) -> list[str]:
    return [
        " ".join(f"{name}={setting_text(value)}" for name, value in each.varied.items()) or "all"
        for each in sweep.combinations
    ]


def print_summary(out: Output, sweep: Sweep) -> None:
    shown = {
        _MARKS[index : index + 1] or str(index + 1): each
        for index, each in enumerate(sweep.combinations)
        if each.count > each.errors
    }
    if not shown:
        return
    figures = ["solved", "arrives", "episodes to solve", "late reward", "greedy value", "optimum"]
    rows = [[mark, *map(setting_text, x.varied.values()), *_row(x)] for mark, x in shown.items()]
    out.table([["", *sweep.axes, *figures], *rows], left=1 + len(sweep.axes))
    counts = sorted({each.count - each.errors for each in shown.values()})
    seeds = (
        count(counts[-1], "seed") if len(counts) == 1 else f"{counts[0]:,} to {counts[-1]:,} seeds"
    )
    out.say(f"\nMeans over {seeds}, with 95% intervals.")
    if sweep.world is None and "maze_seed" in sweep.combinations[0].auto and sweep.seeds > 1:
        out.say("Each seed has a maze of its own, which widens them. --maze-seed holds it still.")
    if any(each.unsolved for each in sweep.combinations):
        out.say("≥ A run that never solved counts as needing all its episodes.")
    for mark, each in shown.items():
        for remark in _remarks(each):
            out.say(f"{mark}: {remark}")
    for label, each in zip(labels(sweep), sweep.combinations, strict=True):
        if each.count and each.errors == each.count:
            out.say(f"{label}: every run raised, so it has no row.")
    _print_differences(out, sweep, shown)
    _print_curves(out, sweep)


def _remarks(each: Combination) -> Iterator[str]:
    if each.endless:
        yield (
            f"the greedy policy loops in {each.endless} of {count(each.count, 'run')}, "
            "which is worth −∞ and is left out of greedy value."
        )
    if avoiding := sum(run["optimum_arrives"] is False for run in each.runs):
        yield f"in {avoiding} of {count(each.count, 'run')}, the optimum itself does not arrive."
    if each.errors:
        yield f"{each.errors} of {count(each.count, 'run')} raised, and are left out."


def _print_differences(out: Output, sweep: Sweep, shown: dict[str, Combination]) -> None:
    """Defaults follow the learner and the world, so rows can differ in more than was swept."""
    unswept = [name for name in SETTINGS if name not in (*sweep.axes, "seed", "maze_seed")]
    spans = [each.spans for each in shown.values()]
    differing = [name for name in unswept if len({each[name] for each in spans}) > 1]
    if not differing:
        return
    out.heading("\nThe rows also differ in these defaults. A flag would hold one still.")
    rows = [["", *(name.replace("_", "-") for name in differing), "steps taken"]]
    for row, (mark, each) in enumerate(shown.items()):
        ends = (dict.fromkeys(map(setting_text, spans[row][name])) for name in differing)
        rows.append([mark, *map(" to ".join, ends), number(each.estimate("steps").mean)])
    out.table(rows)


def complain_of_errors(out: Output, sweep: Sweep) -> None:
    errors = Counter(
        run["error"] for each in sweep.combinations for run in each.runs if run["error"]
    )
    for message, times in errors.most_common(5):
        out.complain(f"{count(times, 'run')} raised: {message}")


def _row(each: Combination) -> list[str]:
    solved = each.estimate("solved")
    return [
        f"{solved.mean:.0%} ({100 * solved.low:.0f}–{100 * solved.high:.0f})",
        share(each.estimate("greedy_success").mean),
        ("≥ " if each.unsolved else "") + _spread(each.estimate("episodes_to_solve")),
        _spread(each.estimate("mean_reward")),
        _spread(each.estimate("greedy_value")),
        number(each.estimate("optimal_value").mean),
    ]


def _spread(estimate: Estimate) -> str:
    if math.isnan(estimate.mean):
        return "–"
    reach = round(estimate.high - estimate.mean, 6)
    return number(estimate.mean) + ("" if math.isnan(reach) else f" ± {number(reach, 2)}")


def _print_curves(out: Output, sweep: Sweep) -> None:
    drawn = [(k, each) for k, each in enumerate(sweep.combinations[: len(_MARKS)]) if each.curves]
    if not drawn:
        return
    curves = [each.curves["reward"].mean for _, each in drawn]
    # The first episodes are so bad that they would flatten the rest, so they may run off the chart.
    low = min(float(curve[len(curve) // 12 :].min()) for curve in curves)
    high = max(float(curve.max()) for curve in curves)
    width = min(100, max(20, shutil.get_terminal_size().columns - 12))
    out.heading("\nReward per episode")
    places = [each.episodes_at(each.curves["reward"]) for _, each in drawn]
    longest = max(each.curve_end for _, each in drawn)
    grid = charts.lines(list(zip(places, curves, strict=True)), longest, width, _HEIGHT, low, high)
    for row, (level, cells) in enumerate(zip(np.linspace(high, low, _HEIGHT), grid, strict=True)):
        tick = number(level) if row in (0, _HEIGHT // 2, _HEIGHT - 1) else ""
        stretches = ((curve, len(list(run))) for curve, run in groupby(cells))
        marks = (" " * n if k < 0 else _mark(out, drawn[k][0], n) for k, n in stretches)
        out.write((out.text(f"{tick:>9} │") + "".join(marks)).rstrip())
    end = count(longest, "episode")
    out.say(f"{'':>9} ╰{'─' * width}\n{'0':>12}{end:>{width - 1}}")
    if any(len(set(each.spans["episodes"])) > 1 for _, each in drawn):
        out.say("Seeds differ in their episodes, so a curve ends where its shortest run does.")
    if len(sweep.combinations) > len(_MARKS):
        out.say(f"Only the first {len(_MARKS)} are drawn. --plot draws them all.")


def _mark(out: Output, index: int, times: int) -> str:
    return out.styled(_MARKS[index] * times, _INKS[index % len(_INKS)])
