"""Under two mazes: each learner's figures, and one chart with both on it."""

from collections.abc import Sequence

import numpy as np
from rich.text import Text

from engine.support.wording import count, number
from tui.state.tracked_run import TrackedRun
from tui.style.text import THEME, Row, inked, line, muted, spread, strong
from tui.style.theme import Ink
from tui.widgets import charts
from tui.widgets.panels.progress import UNKNOWN, counts

INKS = Ink.ACCENT, Ink.SKY
_ENDS = {"trap": "into a trap", "end": "ends", "loop": "no route"}


def score_of(runs: Sequence[TrackedRun]) -> str:
    """The return, as on the main screen; but under two discounts, returns can't be compared."""
    return "return" if len({each.run.settings.gamma for each in runs}) == 1 else "reward"


def panel(
    runs: Sequence[TrackedRun],
    width: int,
    height: int,
    eager: bool,
    race: bool,
) -> list[Row]:
    half = width // 2 - 1
    score = score_of(runs) if race else "return"
    rows: list[Row] = []
    for lanes in zip(
        *(_lane(*each, score, half) for each in zip(runs, INKS, strict=False)), strict=True
    ):
        rows.append(line(lanes[0], " " * (width - 2 * half), lanes[1]))
    return rows + _chart(runs, width, height - len(rows), score, eager, race)


def _lane(tracked: TrackedRun, ink: int, score: str, width: int) -> list[Text]:
    run, progress, late = tracked.run, tracked.progress, tracked.latest(score)
    facts = [line(muted(f"{score} "), strong(number(late.mean()) if len(late) else UNKNOWN, ink))]
    if progress and run.steps:
        fate = _ENDS.get(progress.route.outcome, count(progress.route.moves, "move"))
        facts += [inked(fate, ink)] if run.mdp.has_goal else []
    if run.falls:
        facts.append(inked(count(run.falls, "fall"), ink))
    while len(facts) > 1 and Text("   ").join(facts).cell_len > width:
        facts.pop()
    both = counts(tracked, width - 2)
    rows = [line(Text("   ").join(facts)), line(both.left, "   ", both.right)]
    for row in rows:
        row.truncate(width, overflow="ellipsis")
        row.align("center", width)
    return rows


def _chart(
    runs: Sequence[TrackedRun],
    width: int,
    height: int,
    score: str,
    eager: bool,
    race: bool,
) -> list[Row]:
    """The curves run toward the finish, where the episodes are spent."""
    done = max(each.run.episodes for each in runs)
    budget = max(each.run.settings.episodes or 0 for each in runs)
    end = max(done, 1, min(budget, 2 ** max(12, done.bit_length())))
    labels = "LR" if THEME.get().mono else ("", "")
    curves = []
    for tracked, ink, label in zip(runs, INKS, labels, strict=True):
        values, reach = tracked.curves(eager)[score], tracked.run.episodes / end
        curves.append(charts.Curve(values, ink, reach, label))

    optima = {each.truth.optimum.value if each.truth else None for each in runs}
    best = optima.pop() if len(optima) == 1 and score == "return" else None
    # The first episodes are far worse than the rest, and would flatten the difference.
    limits = charts.span([each.values[len(each.values) // 4 :] for each in curves], best)
    rows = charts.chart(
        curves,
        width - 2,
        height - 1,
        limits,
        reference=best if done else None,
        scale=None if done else {0: ""},
    )
    flag = "#" if THEME.get().ascii else "▀▄"
    finish = inked(flag if race and end == budget else "", Ink.TEXT if done >= end else Ink.FAINT)
    what = "mean return" if score == "return" else "mean reward, not discounted,"
    key = f"{what} by episode" + (
        f"   ╌ best {number(best)}" if best is not None and np.isfinite(best) else ""
    )
    key += "   L left, R right" if THEME.get().mono else ""
    axis = spread(
        muted(" " * charts.SCALE_WIDTH + key),
        muted(f"finish: {end:,}" if race and end == budget else f"{end:,}"),
    )
    return [*(line(row, finish) for row in rows), axis]
