"""The top line: who is learning, where, and whether it is training."""

import math

from rich.text import Text

from engine.options import steps_by_one_over_n
from engine.support.wording import number, setting_text
from tui.reports import verdicts
from tui.state.playback import Playback
from tui.state.tracked_run import TrackedRun
from tui.style.text import Spread, badge, clickable, line, muted, spread, strong
from tui.style.theme import Ink


def titled(title: str) -> Text:
    return line(strong("qmaze  ", Ink.ACCENT), strong(f"{title}  "))


def top_line(title: str, tracked: TrackedRun, speed: str, training: bool, width: int) -> Spread:
    state = badge(" TRAINING ", Ink.GOOD) if training else badge(" PAUSED ", Ink.WARN)
    right = line(muted(f"{speed} "), clickable(state, "space"))
    name, seed = strong(f"{title}  "), f"seed {tracked.run.settings.seed}"
    left = line(titled(title), seed)
    if left.cell_len + right.cell_len >= width:
        name.truncate(max(4, width - len(seed) - state.cell_len - 1), overflow="ellipsis")
        left, right = line(name, seed), state
    facts = (muted("".join(f"  {fact}" for fact in each)) for each in _facts(tracked))
    room = width - left.cell_len - right.cell_len - 1
    return spread(line(left, next((each for each in facts if each.cell_len < room), "")), right)


def _facts(tracked: TrackedRun) -> list[list[str]]:
    """Ways to describe the run, the fullest first. Before it starts, only what the user chose."""
    task = tracked.task
    world = [verdicts.world_name(task)[:24], *verdicts.weather(task)]
    alpha = (
        "α 1/n"
        if steps_by_one_over_n(task.algorithm, task.settings)
        else f"α {number(tracked.run.learner.alpha, 2)}"
    )
    gamma = f"γ {setting_text(task.settings.gamma)}"
    rate, discount = f"step size {alpha}", f"discount {gamma}"
    ways = [[rate, f"{discount} auto"]] if "gamma" in task.auto else []
    ways += [[rate, discount], [discount], [gamma]]
    if not (tracked.run.steps or {"alpha", "gamma"} & task.given.keys()):
        ways = []
    return [*(world + each for each in ways), *(world[:end] for end in range(len(world), 0, -1))]


def speed_of(playback: Playback, wanted: float, training: bool) -> str:
    """The speed that is `wanted`, or the one that it gets if that is much less."""
    chosen = playback.speed
    if not training:
        return "" if chosen is None else "max speed" if math.isinf(chosen) else _rate(chosen)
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
