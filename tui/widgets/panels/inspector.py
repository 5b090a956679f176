"""One cell: what the learner believes, beside the truth and the sum that gives it."""

from collections import defaultdict

import numpy as np

from engine.analysis.progress import chances_in
from engine.analysis.truth import Truth
from engine.errors import LearnerError
from engine.mdp import policies
from engine.support.wording import count, number, setting_text
from engine.training.task import Task
from engine.worlds.tiles import Tile
from tui.state.tracked_run import TrackedRun
from tui.style.lines import Line, heading, line, muted, strong, table, wrapped
from tui.style.theme import Ink
from tui.widgets.panels.progress import UNKNOWN
from tui.widgets.panels.step import ARROWS, n, term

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


def inspected(tracked: TrackedRun, state: int, width: int) -> list[Line]:
    run, task, truth, maze = tracked.run, tracked.task, tracked.truth, tracked.task.maze
    assert maze is not None
    title, symbol = f"cell {task.place(state)}", maze[maze.cell(state)]
    about = [] if maze.legend[symbol] == Tile() else wrapped(described(task, symbol), width)
    if not maze.live.flat[state]:
        return [heading(title), *about]

    q, distance = np.array(run.learner.table.q[state]), int(run.mdp.distance[state])
    best = policies.best_of(q)
    try:
        chances, why_not = chances_in(run, [state]), "π is unknown: it has choose, but no policy."
    except LearnerError as error:
        chances, why_not = None, str(error)
    if chances is None:
        about += wrapped(why_not, width, Ink.MUTED)
    rows = [["", "Q", "Q*", "visits", "π"]]
    for action, arrow in enumerate(ARROWS[: len(q)]):
        exact = n(truth.optimum.q[state, action]) if truth else UNKNOWN
        visits = int(tracked.progress.visits[state, action]) if tracked.progress else 0
        shown = f"{visits:,}" if visits < 10**5 else f"{visits // 1000:,}k"
        rows.append(
            [arrow, n(q[action]), exact, shown, f"{chances[0][action]:.0%}" if chances else "?"]
        )
    lines = table(rows, gap=max(1, min(3, (width - 25) // 4)))
    for action in range(len(q)):
        name, learned, exact_cell, *rest = lines[action + 1]
        if best[action] and not best.all():
            learned = strong(learned.text, Ink.ACCENT)
        if truth and truth.optimum.best[state, action]:
            exact_cell = strong(exact_cell.text, Ink.GOOD)
        lines[action + 1] = (name, learned, exact_cell, *rest)
    away = f"{count(distance, 'move')} to goal" if distance > 0 else "no route to goal"
    lines += about
    if truth:
        lines += _backup(truth, state)
    return [heading(title, away if run.mdp.has_goal else ""), *lines]


def _backup(truth: Truth, state: int) -> list[Line]:
    """The Bellman equation for this state's best action, outcome by outcome."""
    mdp, optimum = truth.mdp, truth.optimum
    action, gamma = optimum.policy[state], setting_text(truth.gamma)
    terms: dict[tuple[float, float], float] = defaultdict(float)
    for outcome in np.flatnonzero(mdp.prob[state, action]):
        move = state, action, outcome
        future = 0.0 if mdp.terminated[move] else optimum.values[mdp.next_state[move]]
        terms[mdp.reward[move], future] += mdp.prob[move]
    return [
        line(muted(f"V* = Σ P·(r + γV*), going {ARROWS[action]}")),
        *(
            line(f"{'+' if k else '='} {number(p)} × ({n(reward)} + {gamma} × {term(future)})")
            for k, ((reward, future), p) in enumerate(terms.items())
        ),
        line("= ", strong(n(optimum.values[state]), Ink.GOOD)),
    ]
