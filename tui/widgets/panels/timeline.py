"""Where a rewound run stands among the moments that were kept."""

from tui.state.tracked_run import TrackedRun
from tui.style.text import Row, heading, inked, line, muted, spread, strong
from tui.style.theme import Ink


def rewound(tracked: TrackedRun, width: int) -> list[Row]:
    """Nothing, unless there are later moments."""
    moments, steps = tracked.timeline.moments, tracked.run.steps
    if not tracked.timeline.after(steps):
        return []
    now = sum(each.steps <= steps for each in moments)
    here = (width - 1) * (now - 1) // (len(moments) - 1)
    track = inked("━" * here, Ink.ACCENT), strong("●"), inked("─" * (width - 1 - here), Ink.FAINT)
    return [
        heading("rewind", f"moment {now} of {len(moments)}"),
        line(*track),
        spread(muted(f"[ episode {moments[0].episodes:,}"), muted(f"{moments[-1].episodes:,} ]")),
    ]
