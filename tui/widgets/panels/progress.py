"""How a run is going: its counts, its curves, and its measures against the exact answer."""

from collections.abc import Sequence

import numpy as np

from engine.experiments.statistics import binned
from engine.learners.exploration import EpsilonGreedy
from engine.support.arrays import Floats
from engine.support.wording import number
from tui.state.tracked_run import TrackedRun
from tui.style.lines import GAP, Line, Span, line, muted, spelt, strong
from tui.style.theme import Ink
from tui.widgets import charts

UNKNOWN = "–"


def counts(tracked: TrackedRun, width: int) -> list[Line]:
    run = tracked.run
    counted = (
        ("episode", run.episodes, run.settings.episodes),
        ("step", run.steps, run.settings.total_steps),
    )
    brief = [[muted(f"{noun} "), strong(f"{done:,}")] for noun, done, _ in counted]
    episodes, steps = (
        [*spans, muted(f"/{total:,}" if total else "")]
        for spans, (_, _, total) in zip(brief, counted, strict=True)
    )
    if sum(len(span.text) for span in episodes + steps) >= width:
        episodes, steps = brief
    return [line(*episodes, GAP, *steps)]


def figure(label: str, value: str, reference: str = "", ink: int = Ink.TEXT) -> Line:
    return line(muted(f"{spelt(label):<7} "), strong(value, ink), GAP, muted(reference))


def latest(tracked: TrackedRun, column: str) -> str:
    recent = tracked.run.history.recent(column)
    return number(recent[-1]) if len(recent) else UNKNOWN


def curves(tracked: TrackedRun, width: int, height: int, eager: bool) -> list[Line]:
    """Return, steps and how much it explores, each under its figure and its reference."""
    run, history = tracked.run, tracked.curves(eager)
    best = tracked.truth.optimum.value if tracked.truth else None
    tall = max(0, min(12, (height - 3) // 3))
    spare = min(3, height - 3 - 3 * tall)
    shortest, chooser = run.mdp.shortest, run.learner.chooser
    settles = f"floor {number(chooser.floor)}" if chooser.decay < 1 else "fixed"
    most = 1.0 if chooser.is_chance else float(history["epsilon"].max(initial=chooser.level)) or 1.0
    return [
        figure(
            "return", latest(tracked, "return"), f"best {UNKNOWN if best is None else number(best)}"
        ),
        *sparkline(
            tracked,
            "return",
            width,
            tall + (spare > 0),
            span([history["return"]], width, best),
            Ink.GOOD,
        ),
        figure(
            "steps",
            latest(tracked, "steps"),
            f"shortest {f'{shortest:,}' if shortest else UNKNOWN}",
        ),
        *sparkline(
            tracked,
            "steps",
            width,
            tall + (spare > 1),
            span([history["steps"]], width, shortest),
            Ink.ACCENT,
        ),
        figure(
            chooser.symbol, number(chooser.level, 2), settles if chooser.uses else "of its moves"
        ),
        *sparkline(tracked, "epsilon", width, tall, (0, most), Ink.WARN),
    ]


def span(series: Sequence[Floats], width: int, reference: float | None) -> tuple[float, float]:
    """The range that holds some curves, as they will be drawn, and their reference."""
    drawn = np.concatenate([*(binned(each, width) for each in series), [reference or 0.0]])
    drawn = drawn[np.isfinite(drawn)]
    return float(drawn.min(initial=np.inf)), float(drawn.max(initial=-np.inf))


def sparkline(
    tracked: TrackedRun, column: str, width: int, height: int, limits: tuple[float, float], ink: int
) -> list[Line]:
    """With a mark wherever a setting or the maze was changed."""
    values, episodes = tracked.curves(False)[column], max(1, tracked.run.episodes)
    if not len(values):
        return [*[line()] * (height - 1), line(Span("▁" * width, Ink.FAINT))][:height]
    columns = min(width, len(values))
    marked = sorted(
        {min(width - 1, episode * columns // episodes) for episode, _ in tracked.run.marks}
    )
    rows = []
    for row in charts.bars(values, width, height, *limits):
        spans, start = [], 0
        for x in marked:
            spans += [Span(row.ljust(width)[start:x], ink), strong("┊", Ink.AGENT)]
            start = x + 1
        rows.append(line(*spans, Span(row[start:], ink)))
    return rows


def measures(tracked: TrackedRun) -> list[Line]:
    """The learner beside the truth."""
    run, report, truth = tracked.run, tracked.assessment, tracked.truth
    success = run.history.recent_mean("success") if run.mdp.has_goal else None
    falls = f"falls {run.falls:,}" if run.falls else ""
    rows = [figure("success", UNKNOWN if success is None else f"{success:.0%}", falls)]
    best = number(truth.optimum.value) if truth else UNKNOWN
    rows.append(_against("greedy value", number(report.value) if report else UNKNOWN, best))
    policy = "ε-greedy" if isinstance(run.learner.chooser, EpsilonGreedy) else "its policy's"
    if report and report.exploring:
        rows.append(_against(f"{policy} value", *map(number, report.exploring)))
    elif run.algorithm.on_policy:
        rows.append(_against(f"{policy} value", UNKNOWN, UNKNOWN))

    parts = (report.on_route, report.overall) if report else ()
    right = [f"{each.right:.0%}" for each in parts] or [UNKNOWN] * 2
    error = [number(round(each.error, 3), 2) for each in parts] or [UNKNOWN] * 2
    return [
        *rows,
        line(GAP, muted("on route  overall")),
        line(muted("arrows right"), GAP, strong(right[0]), Span(right[1].rjust(9))),
        line(muted("error vs Q*"), GAP, strong(error[0]), Span(error[1].rjust(9))),
    ]


def _against(label: str, value: str, best: str) -> Line:
    return line(muted(f"{label} "), strong(value), GAP, muted(f"best {best}"))


def panel(
    tracked: TrackedRun, detail: Sequence[Line], width: int, height: int, eager: bool
) -> list[Line]:
    """The side panel. Where a `detail` leaves too little room, the curves give way first."""
    top, bottom = counts(tracked, width), measures(tracked)
    if detail:
        top += [(), *detail]
    room = height - len(top) - len(bottom) - 2
    if room >= 3:
        return [*top, (), *curves(tracked, width, room, eager), (), *bottom]
    return [*top, (), *bottom] if room >= -1 else top


def lane(
    tracked: TrackedRun, rivals: Sequence[TrackedRun], width: int, height: int, eager: bool
) -> list[Line]:
    """Under a maze in a race: a few figures, and reward on a scale shared with the rivals."""
    run, progress = tracked.run, tracked.progress
    late = run.history.recent_mean("reward")
    route = UNKNOWN
    if progress and run.steps:
        ends = {
            "goal": f"{progress.route.moves:,} moves",
            "trap": "a trap",
            "end": "ends",
            "loop": "loops",
        }
        route = ends[progress.route.outcome]
    # The first episodes are far worse than the rest, and would flatten the difference.
    settled = [
        values[len(values) // 8 :] for values in (each.curves(eager)["reward"] for each in rivals)
    ]
    low, high = span(settled, width, late)
    return [
        *counts(tracked, width),
        line(muted("route  "), strong(route), GAP, muted("falls "), strong(f"{run.falls:,}")),
        line(
            muted("reward "),
            strong(UNKNOWN if late is None else number(late)),
            GAP,
            muted("mean of last 100"),
        ),
        *sparkline(tracked, "reward", width, height - 3, (low, high), Ink.GOOD),
    ]
