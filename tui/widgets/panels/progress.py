"""How a run is going: its counts, the wave, its curves, and its measures against the truth."""

from collections.abc import Sequence

from engine.experiments.statistics import binned
from engine.support.wording import number
from tui.reports import verdicts
from tui.state.tracked_run import TrackedRun
from tui.style.text import (
    BLANK,
    Row,
    Spread,
    heading,
    height_of,
    inked,
    line,
    muted,
    spread,
    strong,
    wrapped,
)
from tui.style.theme import LIT, Ink
from tui.widgets import charts

UNKNOWN = "–"
_MEANINGS = {
    "return": "An episode's rewards added up. Each move discounts them by γ.",
    "steps": "The moves in an episode: one try, from S until it ends.",
}


def counts(tracked: TrackedRun, width: int) -> Spread:
    run = tracked.run
    counted = (
        ("episode", run.episodes, run.settings.episodes),
        ("step", run.steps, run.settings.total_steps),
    )
    brief = [line(muted(f"{noun} "), strong(f"{done:,}")) for noun, done, _ in counted]
    full = [
        line(text, muted(f"/{total:,}" if total else ""))
        for text, (_, _, total) in zip(brief, counted, strict=True)
    ]
    return spread(*(full if line(*full).cell_len < width else brief))


def figure(label: str, value: str, reference: str = "", ink: int = Ink.MUTED) -> Spread:
    return spread(line(inked(f"{label} ", ink), strong(value)), muted(reference))


def wave_meter(tracked: TrackedRun, width: int) -> list[Row]:
    """From how far away the arrows lead to the goal."""
    progress = tracked.progress  # in a large maze, it may still be of the map before an edit
    if not (progress and (shortest := progress.task.mdp.shortest)):
        return []
    reach = verdicts.wave_reach(progress)
    told = f"{'★ ' if reach == shortest else ''}{reach}/{shortest}"
    length = width - len(f"wave GS ★ {shortest}/{shortest}")
    filled = -(-length * reach // shortest)
    wave = (inked("━", LIT[-1 - index * len(LIT) // length]) for index in range(filled))
    meter = line(muted("wave G"), *wave, inked("─" * (length - filled), Ink.FAINT), muted("S"))
    return [spread(meter, strong(told, Ink.WARN if reach == shortest else Ink.TEXT))]


def curves(tracked: TrackedRun, width: int, height: int, eager: bool) -> list[Row]:
    """Return, steps and how much it explores. Until each has a point, it says what it means."""
    run, history, chooser = tracked.run, tracked.curves(eager), tracked.run.learner.chooser
    best = tracked.truth.optimum.value if tracked.truth else None
    floor = chooser.floor if chooser.decay < 1 else None
    level = chooser.symbol + (" exploring" if len(chooser.symbol) == 1 else "")
    shown = (
        ("return", "return", Ink.GOOD, "best", best),
        ("steps", "steps", Ink.SKY, "shortest", run.mdp.shortest),
        ("epsilon", level, Ink.WARN, "floor", floor),
    )
    marks = [episode / max(1, run.episodes) for episode, _ in run.marks]
    gap = 1 if height >= 11 else 0
    rows: list[Row] = []
    for index, (column, label, ink, name, reference) in enumerate(shown):
        tall = min(12, _shares(height - 2 * gap - 3)[index])
        recent = tracked.latest(column)
        values = binned(history[column], 2 * (width - charts.SCALE_WIDTH))
        now = number(round(recent.mean(), 9)) if len(recent) else UNKNOWN
        if column == "epsilon":
            now = number(chooser.level, 2)
        elif len(recent) > 1:
            label += " avg"
        against = f"╌ {name} {number(reference)}" if reference is not None and len(recent) else ""
        if gap and rows:
            rows.append(BLANK)
        rows.append(figure(label, now, against, ink))
        limits = charts.span([values], reference)
        if column == "epsilon":
            limits = 0, 1.0 if chooser.is_chance else limits[1] or 1.0
        if not len(recent):
            meaning = _MEANINGS.get(column, f"{chooser.symbol} is {chooser.meaning}.")
            told = wrapped(meaning, width, Ink.MUTED)
            told = told if len(told) <= tall else []
            rows += told + [BLANK] * (tall - len(told))
        elif tall > 1:
            curve = charts.Curve(values, ink)
            rows += charts.chart([curve], width, tall, limits, reference=reference, marks=marks)
    return rows


def _shares(rows: int) -> tuple[int, int, int]:
    """A chart needs two rows. Exploring's is the first to go without."""
    third = rows // 3 if rows >= 6 else 0
    return (rows - third + 1) // 2, (rows - third) // 2, third


def measures(tracked: TrackedRun, brief: bool) -> list[Row]:
    """The learner beside the truth, once there is something to compare."""
    run, truth, report = tracked.run, tracked.truth, tracked.assessment
    if not (run.goals or tracked.spent or (run.episodes and not run.mdp.has_goal)):
        return []
    if run.mdp.actions == 1:  # there is no policy to judge
        off = number(report.overall.error, 2) if report else UNKNOWN
        return [heading("beside the exact answer"), figure("values are off by", off, "RMS")]
    success = run.history.recent_mean("success") if run.mdp.has_goal else None
    best = number(truth.optimum.value) if truth else UNKNOWN
    rows: list[Row] = [
        heading("beside the exact answer"),
        figure(
            "arrows earn", number(round(report.value, 9)) if report else UNKNOWN, f"best {best}"
        ),
    ]
    if report and report.exploring:
        value, best = (number(round(each, 9)) for each in report.exploring)
        rows.append(figure("exploring earns", value, f"best {best}"))
    elif run.algorithm.on_policy:
        rows.append(figure("exploring earns", UNKNOWN))

    falls = f"falls {run.falls:,}" if run.falls else ""
    if success is not None and (falls or not brief):
        rows.insert(0, figure("arrived lately", f"{success:.0%}", falls))

    parts = (report.on_route, report.overall) if report else ()
    right = [f"{each.right:.0%}" for each in parts] or [UNKNOWN] * 2
    error = [number(round(each.error, 3), 2) for each in parts] or [UNKNOWN] * 2
    if brief:
        return [*rows, figure("arrows right", right[0], f"off by {error[0]}")]
    return [
        *rows,
        figure("arrows right", right[0], f"overall {right[1]}"),
        figure("values off by", error[0], f"overall {error[1]}"),
    ]


def panel(
    tracked: TrackedRun, detail: Sequence[Row], width: int, height: int, eager: bool
) -> list[Row]:
    """The side panel. Where a `detail` leaves too little room, the curves give way first."""
    top = [counts(tracked, width), *wave_meter(tracked, width)]
    top += [BLANK, *detail] if detail else []
    brief = height < 24
    bottom = measures(tracked, brief)
    # The measures' room is kept for them, so that the curves do not jump when they come.
    room = height - height_of(top) - max(len(bottom), 0 if detail else 3 if brief else 5) - 2
    if room < 9 <= room + 2 and not detail:
        return [*top, *curves(tracked, width, room + 2, eager), *bottom]
    if room >= 3:
        return [*top, BLANK, *curves(tracked, width, room, eager), BLANK, *bottom]
    return [*top, BLANK, *bottom] if room >= -1 else top
