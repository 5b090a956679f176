"""The first screen's panel: what is about to happen, and the ways in."""

from collections.abc import Sequence

from rich.text import Text

from tui.state.tracked_run import TrackedRun
from tui.style.text import BLANK, THEME, Row, badge, clickable, inked, line, muted, strong
from tui.style.theme import LIT, Ink
from tui.widgets.panels.progress import counts

_NAME = (
    " ▄▄▄ ▄▄▄▄   ▄▄  ▄▄▄▄  ▄▄",
    "█  █ █ █ █  ▄▄█  ▄▄▀ █▄▄█",
    "▀▄▄█ █ █ █ ▀▄▄█ █▄▄▄ ▀▄▄▄",
    "   █",
)


def panel(
    tracked: TrackedRun, ways: Sequence[tuple[str, str]], width: int, height: int
) -> list[Row]:
    """Each of the `ways` in is a key and what it leads to."""
    told = [
        line(badge("@", Ink.AGENT), " has never seen this world."),
        line("It wanders until it finds ", badge("G", Ink.GOAL), "."),
        line("Then a wave lights the way."),
    ]
    if not tracked.run.mdp.has_goal:
        told[1:] = line("It wanders, and is rewarded."), line("The best places grow brightest.")
    keys = [
        clickable(line(strong(f"{key:>5}", Ink.ACCENT), f"  {pitch}"), key) for key, pitch in ways
    ]
    more = [muted("    a  switches the learner"), muted("    w  picks another world")]
    rows: list[Row] = [BLANK, *told, BLANK, *keys]
    rows += [BLANK, *more] if height > len(rows) + 3 else []
    name = _name() if height > len(rows) + 5 and not THEME.get().ascii else []
    return [counts(tracked, width), *[BLANK] * max(0, (height - len(rows) - 5) // 3), *name, *rows]


def _name() -> list[Text]:
    shades = LIT[len(LIT) // 4 : -len(LIT) // 8]
    return [
        line(*(inked(each, shades[x * len(shades) // len(_NAME[1])]) for x, each in enumerate(row)))
        for row in _NAME
    ]
