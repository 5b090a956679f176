"""One cell: what the learner believes, beside the truth and the sum that gives it."""

from collections import defaultdict

import numpy as np

from engine.analysis.assessment import Truth
from engine.mdp import policies
from engine.support.wording import count, number, setting_text
from engine.worlds.maze import CLIFF, GOAL, TRAP, WALL
from tui.cards.progress import UNKNOWN
from tui.cards.step import ARROWS, n, term
from tui.lines import Line, heading, line, muted, strong, table, wrapped
from tui.look import Ink
from tui.watch import Watch

_NO_CHOICE = {
    WALL: "A wall. Walking into it pays {bump}.",
    GOAL: "A goal. Moving in pays {goal} and ends the episode, so its own value is 0.",
    TRAP: "A trap. Moving in pays {trap} and ends the episode.",
    CLIFF: "The cliff. Moving in pays {trap} and leads back to the start.",
}


def inspected(watch: Watch, state: int, width: int) -> list[Line]:
    run, task, truth = watch.run, watch.task, watch.truth
    assert task.maze is not None
    title = f"cell {task.place(state)}"
    if about := _NO_CHOICE.get(task.maze[task.maze.cell(state)]):
        rules = task.settings
        pay = {"bump": rules.bump_reward, "goal": rules.goal_reward, "trap": rules.trap_reward}
        told = {name: "its reward" if task.world.table else n(x) for name, x in pay.items()}
        return [heading(title), *wrapped(about.format(**told), width)]

    q, distance = np.array(run.learner.table.q[state]), int(run.mdp.distance[state])
    best = policies.best_of(q)
    chances = policies.epsilon_greedy(best, run.learner.epsilon)
    rows = [["", "Q", "Q*", "visits", "π"]]
    for action, arrow in enumerate(ARROWS):
        exact = n(truth.optimum.q[state, action]) if truth else UNKNOWN
        visits = int(watch.progress.visits[state, action]) if watch.progress else 0
        shown = f"{visits:,}" if visits < 10**5 else f"{visits // 1000:,}k"
        rows.append([arrow, n(q[action]), exact, shown, f"{chances[action]:.0%}"])
    lines = table(rows, gap=max(1, min(3, (width - 25) // 4)))
    for action in range(4):
        name, learned, exact_cell, *rest = lines[action + 1]
        if best[action] and not best.all():
            learned = strong(learned.text, Ink.ACCENT)
        if truth and truth.optimum.best[state, action]:
            exact_cell = strong(exact_cell.text, Ink.GOOD)
        lines[action + 1] = (name, learned, exact_cell, *rest)
    away = f"{count(distance, 'move')} to goal" if distance > 0 else "no route to goal"
    if truth:
        lines += _backup(truth, state)
    return [heading(title, away), *lines]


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
