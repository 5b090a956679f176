"""The top line and the footer."""

import math
from collections.abc import Sequence

from engine.support.wording import number, setting_text
from tui.keys import Key
from tui.reports import verdicts
from tui.state.playback import Playback
from tui.state.tracked_run import TrackedRun
from tui.style.lines import GAP, Line, Span, badge, line, muted, spelt, strong
from tui.style.theme import Ink


def top_line(
    title: str, tracked: TrackedRun, playback: Playback, training: bool, width: int
) -> Line:
    task, rules = tracked.task, tracked.run.settings
    state = badge("TRAINING", Ink.GOOD) if training else badge("PAUSED", Ink.WARN)
    right = [muted(f"{_speed(playback, tracked, training)} "), state._replace(click="space")]
    left = [strong("qmaze  ", Ink.ACCENT), strong(f"{title[:30]}  "), Span(f"seed {rules.seed}  ")]
    if _length(left + right) >= width:
        left, right = left[1:], right[1:]
    gamma = f"γ {setting_text(rules.gamma)}"
    extras = [verdicts.world_name(task)[:24], *verdicts.weather(task)]
    extras += [f"α {number(tracked.run.learner.alpha, 2)}", gamma]
    if "gamma" in task.auto:
        extras[-1] += " auto"
    while extras and _length([*left, *right, muted("  ".join(extras))]) >= width:
        # What matters least goes first: the mark on γ, then α, then the rest from the end.
        if extras[-1].endswith(" auto"):
            extras[-1] = gamma
        else:
            del extras[-2 if extras[-2:-1] and extras[-2].startswith("α") else -1]
    return line(*left, muted("  ".join(extras)), GAP, *right)


def footer(keys: Sequence[tuple[Key, str]], width: int) -> Line:
    """As many as fit. The last two, which are the ways out, always show."""
    items = [
        [
            Span(each.brief, Ink.ACCENT, True, click=each.names[0]),
            Span(f" {label}  ", click=each.names[0]),
        ]
        for each, label in keys
    ]
    while len(items) > 2 and _length([span for item in items for span in item]) > width + 2:
        del items[-3]
    return tuple(span for item in items for span in item)


def _speed(playback: Playback, tracked: TrackedRun, training: bool) -> str:
    chosen = playback.speed
    if not training:
        return "" if chosen is None else "max speed" if math.isinf(chosen) else _rate(chosen)
    wanted = chosen or tracked.pace()
    lagging = playback.rate and (
        math.isinf(wanted) or chosen is None or playback.rate < wanted / 1.5
    )
    if math.isinf(wanted):
        return f"max {_rate(playback.rate)}" if lagging else "max speed"
    return _rate(playback.rate if lagging else wanted)


def _rate(steps: float) -> str:
    scaled, unit = (
        (steps / 1e6, "M") if steps >= 1e6 else (steps / 1e3, "k") if steps >= 1e3 else (steps, "")
    )
    return f"{number(scaled, 2 if unit else 1)}{unit} step{'' if steps == 1 else 's'}/s"


def _length(spans: Sequence[Span]) -> int:
    return sum(len(spelt(span.text)) for span in spans)
