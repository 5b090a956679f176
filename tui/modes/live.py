"""A run as it goes: its picture, and the two lines that say how it is doing."""

import time

from engine.analysis.truth import by_value
from engine.mdp import Event
from engine.support.wording import count
from engine.training.episode import Step
from tui.reports import verdicts
from tui.state.tracked_run import Arrival, TrackedRun
from tui.style.text import THEME
from tui.style.theme import LIT, Ink
from tui.widgets.maze.picture import Flash, Picture

GLOW, NEWS = 1.2, 5.0  # seconds for which the wave's arrival runs along the route, and is told


def picture(tracked: TrackedRun, title: str, *, slow: bool, playing: bool) -> Picture:
    """The scene, with the agent, its trail and, if it is `slow` enough, what has just happened."""
    run, trail = tracked.run, list[int]()
    for step in tracked.recent:
        trail = [] if step.ended or step.event == Event.CLIFF else [*trail, step.state]
    return Picture(
        tracked.task,
        tracked.scene,
        title,
        agent=run.state,
        trail=tuple(trail),
        flashes=_flashes(tracked.recent[-1]) if tracked.recent and slow else (),
        glow=_glow(tracked) if playing else (),
        # At speed the agent is everywhere at once, so the view follows the wave's front instead.
        follow=run.state if tracked.recent or not run.steps else tracked.front,
        exact=tracked.truth.optimum if tracked.truth else None,
    )


def _flashes(step: Step) -> tuple[Flash, ...]:
    if step.event == Event.GOAL:
        return (Flash(step.next_state, "★", Ink.GOOD),)
    if step.event == Event.TRAP:
        return (Flash(step.next_state, "✗", Ink.BAD),)
    if step.event != Event.MOVE:
        return (Flash(step.state, "!" if step.event == Event.BUMP else "✗", Ink.BAD),)
    return (Flash(step.next_state, "≈", Ink.SKY),) if step.outcome else ()


def _glow(tracked: TrackedRun) -> tuple[int, ...]:
    age = time.monotonic() - tracked.arrival.noted_at if tracked.arrival else GLOW
    if age >= GLOW or not tracked.progress:
        return ()
    states = tracked.progress.route.states
    head = int(age / GLOW * len(states))
    return tuple(states[head : head + 1 + len(states) // 6])


def verdict(tracked: TrackedRun, training: bool) -> tuple[str, int]:
    seen, progress, arrival = tracked.assessment, tracked.progress, tracked.arrival
    if tracked.problem:
        return tracked.problem.replace("\n", " "), Ink.BAD
    if seen and tracked.findings and seen.progress.finished == tracked.spent:
        first = tracked.findings[0]
        return first.message, Ink.TEXT if first.code == "safer-route" else Ink.WARN
    text = tracked.verdict
    if progress and not by_value(tracked.task):
        text = verdicts.route_verdict(progress)
    if tracked.spent and not training:
        done = f"Done after {count(tracked.run.episodes, 'episode')}; space goes on."
        return f"{text}\n{done}".strip(), Ink.GOOD
    if not (progress and tracked.run.mdp.shortest):
        return text, Ink.TEXT
    if verdicts.has_arrived(progress):
        if arrival and _is_news(arrival, progress.episodes, training):
            news = f"★ The wave has reached the start, by episode {arrival.by_episode:,}!"
            return f"{news}\nFrom S, the arrows now lead all the way to the goal.", Ink.WARN
        return text, Ink.TEXT
    if not (tracked.scene.legend and tracked.scene.legend.ramp == LIT):
        return verdicts.wave_verdict(progress), Ink.TEXT
    meaning = "A cell lights up once its arrows do."
    if not THEME.get().mono:
        meaning += " The brighter, the more it is worth."
    if not progress.reach:
        meaning = "An arrow is its best move so far; a number, what it expects to earn there."
    return f"{verdicts.wave_verdict(progress)}\n{meaning}", Ink.TEXT


def _is_news(arrival: Arrival, episodes: int, training: bool) -> bool:
    return time.monotonic() - arrival.noted_at < NEWS if training else episodes == arrival.noted_in
