"""One cell: what the learner believes, beside the truth and the sum that gives it."""

from collections import defaultdict

import numpy as np
from rich.text import Text

from engine.analysis.progress import chances_in
from engine.errors import LearnerError
from engine.mdp import policies
from engine.support.arrays import Floats
from engine.support.wording import count, number, setting_text
from engine.training.task import Task
from engine.worlds.tiles import Tile
from tui.state.tracked_run import TrackedRun
from tui.style.text import Row, heading, line, muted, strong, table, wrapped
from tui.style.theme import Ink
from tui.widgets.panels.progress import UNKNOWN
from tui.widgets.panels.step import n, sign, term

_ENDS = {"goal": "ends the episode, so its own value is 0", "trap": "ends the episode"}


def described(task: Task, symbol: str) -> str:
    """What a tile does, in words."""
    assert task.maze is not None
    tile, rules = task.maze.legend[symbol], task.settings
    pay = "its reward" if task.world.table else n(tile.pays(rules))
    if tile.noise:
        pay += f" ± {n(tile.noise)}"
    when = (
        "Any move from here"
        if tile.leaving
        else "Walking into it"
        if tile.kind == "wall"
        else "Moving in"
    )
    then = ""
    if tile.kind in _ENDS:
        then = f" and {_ENDS['trap' if tile.leaving else tile.kind]}"
    elif tile.lands_on:
        then = f" and leads to {tile.to}" if tile.to else " and leads back to the start"
    name = f"Tile {symbol}" if symbol in task.maze.tiles else f"A {tile.kind}"
    return f"{name}. {when} pays {pay}{then}."


def _title(task: Task, state: int) -> str:
    return f"{'cell' if task.maze else 'state'} {task.place(state)}"


def _about(task: Task, state: int, width: int) -> list[Row]:
    if (maze := task.maze) is None:
        ends = not task.mdp.live[state]
        return [*wrapped("It ends the episode, so its own value is 0.", width)] if ends else []
    symbol = maze[maze.cell(state)]
    return [] if maze.legend[symbol] == Tile() else [*wrapped(described(task, symbol), width)]


def _signs(task: Task, state: int) -> list[str]:
    """Of the actions that it allows, which come first."""
    return [sign(task, state, action) for action in range(task.mdp.allowed[state].sum())]


def inspected(tracked: TrackedRun, state: int, width: int) -> list[Row]:
    run, task, truth = tracked.run, tracked.task, tracked.truth
    title, about = _title(task, state), _about(task, state, width)
    if not task.mdp.live[state]:
        return [heading(title), *about]

    q, distance = np.array(run.learner.table.q[state]), int(run.mdp.distance[state])
    best = policies.best_of(q)
    try:
        chances = chances_in(run, [state])
        why_not = "π is unknown: it has choose, but no policy."
    except LearnerError as error:
        chances, why_not = None, str(error)
    if chances is None:
        about += wrapped(why_not, width, Ink.MUTED)
    rows: list[list[Text | str]] = [["", run.learner.table.name, "Q*", "visits", "π"]]
    for action, arrow in enumerate(signs := _signs(task, state)):
        learned = _marked(q[action], best[action] and not best.all(), Ink.ACCENT)
        exact = (
            _marked(truth.optimum.q[state, action], truth.optimum.best[state, action], Ink.GOOD)
            if truth
            else UNKNOWN
        )
        visits = int(tracked.progress.visits[state, action]) if tracked.progress else 0
        shown = f"{visits:,}" if visits < 10**5 else f"{visits // 1000:,}k"
        rows.append([arrow, learned, exact, shown, f"{chances[0][action]:.0%}" if chances else "?"])
    away = f"{count(distance, 'move')} to goal" if distance > 0 else "no route to goal"
    told: list[Row] = [
        heading(title, away if run.mdp.has_goal else ""),
        table(rows, gap=1 + (width > 40)),
        *about,
    ]
    if truth:
        action = truth.optimum.policy[state]
        told += wrapped(f"V* = Σ P·(r + γV*), going {signs[action]}", width, Ink.MUTED)
        told += _sum(task, truth.optimum.values, state, action, width)
    return told


def backed_up(task: Task, values: Floats, state: int, width: int, *, best: bool) -> list[Row]:
    """One backup of a cell from these values: by its `best` move, or by the mean of its moves."""
    title = _title(task, state)
    if not task.mdp.live[state]:
        return [heading(title), *_about(task, state, width)]
    signs = _signs(task, state)
    q = np.array([_worth(task, _outcomes(task, values, state, a)) for a in range(len(signs))])
    top = policies.best_of(q)
    moves = [
        line(f"{signs[a]} ", _marked(q[a], best and top[a], Ink.GOOD), "  ") for a in range(len(q))
    ]
    across = max(2, width // (10 + max(map(len, signs))))
    listed = [line(*moves[first : first + across]) for first in range(0, len(moves), across)]
    rows: list[Row] = [
        heading(title, f"V {n(values[state])}"),
        line(muted("each move: Σ P·(r + γV(s′))")),
        *listed,
    ]
    if not best:
        return [*rows, line(muted("backup: their mean = "), strong(n(q.mean()), Ink.GOOD))]
    tied = " ".join(signs[action] for action in np.flatnonzero(top))
    rows.append(line(muted(f"backup: the best, {tied}")))
    return rows + _sum(task, values, state, int(q.argmax()), width)


def _marked(value: float, best: bool, ink: int) -> Text:
    return strong(n(value), ink) if best else line(n(value))


def _outcomes(
    task: Task, values: Floats, state: int, action: int
) -> dict[tuple[float, float], float]:
    """The chance of each reward, together with the value of where it leads."""
    mdp, chances = task.mdp, defaultdict[tuple[float, float], float](float)
    for outcome in np.flatnonzero(mdp.prob[state, action]):
        move = state, action, outcome
        future = 0.0 if mdp.terminated[move] else values[mdp.next_state[move]]
        chances[mdp.reward[move], future] += mdp.prob[move]
    return chances


def _worth(task: Task, outcomes: dict[tuple[float, float], float]) -> float:
    return sum(
        p * (reward + task.settings.gamma * future) for (reward, future), p in outcomes.items()
    )


def _sum(task: Task, values: Floats, state: int, action: int, width: int) -> list[Row]:
    """The Bellman equation for one move, outcome by outcome."""
    gamma = setting_text(task.settings.gamma)
    outcomes = _outcomes(task, values, state, action)
    terms = [
        f"{'+' if k else '='} {number(p)} × ({n(reward)} + {gamma} × {term(future)})"
        for k, ((reward, future), p) in enumerate(outcomes.items())
    ]
    if max(map(len, terms)) > width:
        terms = [each.replace(" × ", "×") for each in terms]
    return [
        *wrapped("\n".join(terms), width),
        line("= ", strong(n(_worth(task, outcomes)), Ink.GOOD)),
    ]
