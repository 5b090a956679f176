"""A sweep's table and learning curves, on the terminal."""

import math
import shutil
from collections import Counter
from itertools import groupby

import numpy as np

from engine.experiments import Combination, Sweep
from engine.statistics import Estimate
from engine.wording import count, number, setting_text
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
    figures = ["solved", "episodes to solve", "late reward", "greedy value", "optimum", "failed"]
    rows = [["", *sweep.axes, *figures]]
    for index, each in enumerate(sweep.combinations):
        if each.count > each.errors:
            rows.append(
                [_MARKS[index : index + 1], *map(setting_text, each.varied.values()), *_row(each)]
            )
    out.table(rows, left=1 + len(sweep.axes))
    out.say(f"\nMeans over {count(sweep.seeds, 'seed')}, with 95% intervals.")
    if sweep.world is None and "maze_seed" in sweep.combinations[0].auto and sweep.seeds > 1:
        out.say("Each seed has a maze of its own, which widens them. --maze-seed holds it still.")
    if any(each.unsolved for each in sweep.combinations):
        out.say("≥ A run that never solved counts as needing all its episodes.")
    _print_curves(out, sweep)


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
        "≥ " * bool(each.unsolved) + _spread(each.estimate("episodes_to_solve")),
        _spread(each.estimate("mean_reward")),
        _spread(each.estimate("greedy_value")),
        number(each.estimate("optimal_value").mean),
        f"{each.unsolved}/{each.count}" + f", {each.errors} raised" * bool(each.errors),
    ]


def _spread(estimate: Estimate) -> str:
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
    grid = charts.lines(curves, width, _HEIGHT, low, high)
    for row, (level, cells) in enumerate(zip(np.linspace(high, low, _HEIGHT), grid, strict=True)):
        tick = number(level) if row in (0, _HEIGHT // 2, _HEIGHT - 1) else ""
        stretches = ((curve, len(list(run))) for curve, run in groupby(cells))
        marks = (" " * n if k < 0 else _mark(out, drawn[k][0], n) for k, n in stretches)
        print((out.text(f"{tick:>9} │") + "".join(marks)).rstrip())
    budgets = {each.settings.episodes for _, each in drawn}
    end = count(budgets.pop(), "episode") if len(budgets) == 1 else "the end of each run"
    out.say(f"{'':>9} ╰{'─' * width}\n{'0':>12}{end:>{width - 1}}")
    if len(sweep.combinations) > len(_MARKS):
        out.say(f"Only the first {len(_MARKS)} are drawn. --plot draws them all.")


def _mark(out: Output, index: int, times: int) -> str:
    return out.styled(_MARKS[index] * times, _INKS[index % len(_INKS)])
