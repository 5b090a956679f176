"""One step, explained with the numbers that the learner really used."""

from engine.analysis.explanation import other_target
from engine.learners import BUILT_IN
from engine.learners.table import Update
from engine.mdp import Event
from engine.support.wording import count, number, setting_text
from engine.training.run import Run, Step
from engine.worlds.dynamics import DIRECTIONS
from engine.worlds.maze import ACTIONS
from tui.lines import ASCII, GAP, Line, heading, line, muted, spelt, strong
from tui.look import Ink
from tui.watch import Watch

ARROWS = "↑↓←→"
_HOW = {"exploring": "explored", "exploiting": "exploited", "hand": "you chose"}
_EVENTS = {
    Event.MOVE: ("moved to {}", Ink.TEXT),
    Event.BUMP: ("bumped a wall", Ink.WARN),
    Event.CLIFF: ("fell off the cliff", Ink.BAD),
    Event.TRAP: ("fell in a trap", Ink.BAD),
    Event.GOAL: ("reached the goal", Ink.GOOD),
}


def n(value: float) -> str:
    return number(value, 4)


def term(value: float) -> str:
    return f"({n(value)})" if value < 0 else n(value)


def explained(watch: Watch) -> list[Line]:
    if not watch.recent:
        return []
    run, step = watch.run, watch.recent[-1]
    what, ink = _EVENTS[step.event]
    rows = [
        heading("one step", f"from {run.task.place(step.state)}"),
        line(strong(_HOW[step.chosen_by]), f": {ACTIONS[step.action]} {ARROWS[step.action]}"),
        *_weather(run, step),
        line(
            strong(what.format(run.task.place(step.next_state)), ink),
            GAP,
            muted("reward "),
            strong(n(step.reward)),
        ),
    ]
    if step.ended and step.event < Event.TRAP:
        rows.append(line(muted("cut off at the step cap")))
    if not step.updates:
        waits = run.last_state >= 0
        return [
            *rows,
            line(
                muted("the update waits for your next move" if waits else "no update on this step")
            ),
        ]

    # Driving a learner that needs the next action, the update is for the move before.
    update, before = step.updates[0], watch.recent[-2] if len(watch.recent) > 1 else None
    late = (
        before is not None
        and not before.ended
        and before.next_action < 0
        and run.learner.needs_next_action()
    )
    move = before if late and before else step
    rows += _sums(run, update, move if (move.state, move.action) == update[1:3] else None)
    if other := other_target(run, step, before if late else None):
        rows.append(line(muted(f"{other[0]}'s target would be "), n(other[1])))
    if len(step.updates) > 1:
        rows.append(line(muted(f"and {count(len(step.updates) - 1, 'more update')}")))
    return rows


def _weather(run: Run, step: Step) -> list[Line]:
    maze, told = run.task.maze, []
    assert maze is not None
    if step.outcome:
        own_rules = run.task.world.table is None
        way = ACTIONS[DIRECTIONS[step.action, step.outcome]] if own_rules else "aside"
        told.append(f"{'the wind blew it' if run.settings.wind else 'it slipped'} {way}")
    if maze.push and (push := maze.push[maze.cell(step.state)[1]]):
        told.append(f"the wind pushed it {'up' if push > 0 else 'down'} {abs(push)}")
    return [line(strong(f"≈ {each}", Ink.ACCENT)) for each in told]


def _sums(run: Run, update: Update, move: Step | None) -> list[Line]:
    target, gamma, delta = update.target, run.settings.gamma, round(update.target - update.old, 6)
    rows = [
        line(
            muted("update "),
            f"{update.table}({run.task.place(update.state)}, {ARROWS[update.action]})",
        )
    ]
    # Only for our own rules is it known that the target has the form r + γ · future.
    built_in = run.settings.algo in BUILT_IN
    if move and built_in and move.event >= Event.TRAP:
        rows.append(line(muted("target "), "r alone = ", strong(n(target))))
    elif move and gamma and built_in:
        future = round((target - move.reward) / gamma, 12)
        rows.append(
            line(muted("target "), f"{n(move.reward)} + {setting_text(gamma)} × {term(future)}")
        )
        rows.append(line("       = ", strong(n(target))))
    else:
        rows.append(line(muted("target "), strong(n(target))))
    return [
        *rows,
        line(muted(spelt("δ").ljust(7)), f"{n(target)} − {term(update.old)} = ", strong(n(delta))),
        line(
            muted("Q      "),
            f"{n(update.old)} {'->' if ASCII.get() else '→'} ",
            strong(n(update.new), Ink.GOOD),
            GAP,
            muted(f"α {number(update.alpha)}"),
        ),
    ]
