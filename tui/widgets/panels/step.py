"""One step, explained with the numbers that the learner really used."""

import math
from collections.abc import Sequence

from rich.text import Text

from engine.analysis.explanation import other_target
from engine.errors import LearnerError
from engine.learners.table import Update
from engine.mdp import Event
from engine.support.wording import count, number, setting_text
from engine.training.episode import Step
from engine.training.run import Run
from engine.training.task import Task
from engine.worlds.dynamics import is_gusty
from engine.worlds.moves import MOVES, weather
from tui.state.tracked_run import TrackedRun
from tui.style.text import THEME, Row, heading, line, muted, spread, strong, wrapped
from tui.style.theme import Ink

ARROWS = "".join(move.arrow for move in MOVES)
_HOW = {"exploring": "explored", "exploiting": "exploited", "hand": "you chose"}
_EVENTS = {
    Event.MOVE: ("moved to {}", Ink.TEXT),
    Event.BUMP: ("bumped a wall", Ink.WARN),
    Event.CLIFF: ("fell off the cliff", Ink.BAD),
    Event.TRAP: ("fell in a trap", Ink.BAD),
    Event.GOAL: ("reached the goal", Ink.GOOD),
    Event.END: ("ended at {}", Ink.TEXT),
}


def n(value: float) -> str:
    return number(value, 4)


def term(value: float) -> str:
    return f"({n(value)})" if value < 0 else n(value)


def sign(task: Task, state: int, action: int) -> str:
    """An action, as briefly as can be."""
    return ARROWS[action] if task.maze else task.action_name(state, action)


def explained(tracked: TrackedRun, width: int) -> list[Row]:
    if not tracked.recent:
        return []
    run, step = tracked.run, tracked.recent[-1]
    what, ink = _EVENTS[step.event]
    name = run.task.action_name(step.state, step.action)
    rows: list[Row] = [
        heading("one step", f"from {run.task.place(step.state)}"),
        line(
            strong(_HOW[step.chosen_by]),
            f": {name} {ARROWS[step.action]}" if run.task.maze else f": {name}",
        ),
        *_weather(run, step),
        line(
            strong(what.format(run.task.place(step.next_state)), ink),
            muted(", reward "),
            strong(n(step.reward)),
        ),
    ]
    if step.ended and not step.event.ends:
        rows.append(line(muted("cut off at the step cap")))
    if not step.updates:
        waits = run.episode.waiting is not None
        return [
            *rows,
            line(muted("it waits for your next move" if waits else "no update on this step")),
            *_note(run, step, width),
        ]

    # Driving a learner that needs the next action, the update is for the move before.
    update = step.updates[0]
    before = tracked.recent[-2] if len(tracked.recent) > 1 else None
    late = (
        before is not None
        and not before.ended
        and before.next_action < 0
        and run.learner.needs_next_action()
    )
    move = before if late and before else step
    rows += _sums(run, update, move.event.ends and (move.state, move.action) == update[1:3])
    if run.mdp.actions > 1 and (other := other_target(run, step, before if late else None)):
        rows.append(line(muted(f"{other[0]}'s target: "), n(other[1])))
    if not run.algorithm.rule.learns_q:
        taken = (each for each in step.updates[1:] if each.action == step.action)
        rows += [
            line(muted(f"{x.table}({sign(run.task, x.state, x.action)}) "), _moved(x))
            for x in taken
        ][:1]
    if len(step.updates) > 1:
        rows.append(line(muted(f"and {count(len(step.updates) - 1, 'more update')}")))
    return [*rows, *_note(run, step, width)]


def _note(run: Run, step: Step, width: int) -> Sequence[Row]:
    try:
        with run.at_work(looking=True):
            note = str(run.learner.note_on_step(bool(step.updates)))
    except LearnerError as error:
        note = str(error)
    return wrapped(note, width, Ink.MUTED) if note and run.episode.waiting is None else []


def _moved(update: Update) -> Text:
    ink = Ink.GOOD if update.new > update.old else Ink.BAD if update.new < update.old else Ink.TEXT
    return line(
        f"{n(update.old)} {'->' if THEME.get().ascii else '→'} ", strong(n(update.new), ink)
    )


def _weather(run: Run, step: Step) -> list[Row]:
    maze, told = run.task.maze, []
    if maze is None:
        return []
    rules, gust = run.settings, 0
    if run.task.world.table is not None:
        told += ["it slipped aside"] if step.outcome else []
    else:
        way, gust = weather(rules, is_gusty(maze, rules), step.action, step.outcome)
        if way != MOVES[step.action]:
            blown = "held it still" if way.name == "stay" else f"blew it {way.name}"
            told.append(f"the wind {blown}" if rules.wind else f"it slipped {way.name}")
    cell = maze.cell(step.state)
    if maze.push and not maze.legend[maze[cell]].leaving and (push := maze.push[cell[1]] + gust):
        told.append(f"the wind pushed it {'up' if push > 0 else 'down'} {abs(push)}")
    return [line(strong(f"≈ {each}", Ink.ACCENT)) for each in told]


def _sums(run: Run, update: Update, ended: bool) -> list[Row]:
    target = update.target
    gamma = run.learner.gamma
    delta = round(update.target - update.old, 6)
    place, learns_q = run.task.place(update.state), run.algorithm.rule.learns_q
    entry = f"({place}, {sign(run.task, update.state, update.action)})" if learns_q else place
    rows: list[Row] = [line(muted("update "), f"{update.table}{entry}")]
    reward, future = update.reward, update.future
    if reward is None or future is None or not math.isclose(reward + gamma * future, target):
        rows.append(line(muted("target "), strong(n(target))))
    elif ended and not future:
        rows.append(line(muted("target "), "r alone = ", strong(n(target))))
    else:
        rows.append(line(muted("target "), f"{n(reward)} + {setting_text(gamma)} × {term(future)}"))
        rows.append(line("       = ", strong(n(target))))
    return [
        *rows,
        line(muted("δ "), f"{n(target)} − {term(update.old)} = ", strong(n(delta))),
        spread(
            line(muted("Q " if learns_q else "V "), _moved(update)),
            muted(f"α {number(update.alpha)}"),
        ),
    ]
