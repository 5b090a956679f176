"""Measures of where its greedy policy goes, and of the maze that it goes in."""

from typing import Any

import numpy as np

from engine.experiments.measures.base import NEVER, NOTHING, Measure, measure
from engine.experiments.trial import Trial
from engine.mdp import Event


@measure("route")
def route(it: Trial) -> float:
    """Moves on the greedy route, among the runs in which it reaches a goal."""
    return route_moves(it) if route_outcome(it) == "goal" else NOTHING


@measure("moves")
def route_moves(it: Trial) -> float:
    """Moves on the greedy route, until it ends or comes round again."""
    return it.assessment.progress.route.moves


@measure("ends in", "word")
def route_outcome(it: Trial) -> Any:
    """Where the greedy route ends: goal, trap, end or loop."""
    return it.assessment.progress.route.outcome


@measure("shortest")
def shortest(it: Trial) -> float:
    """Theory: moves on the shortest route."""
    return it.mdp.shortest or NOTHING


@measure("found it", "share")
def found_shortest(it: Trial) -> float:
    """The share of runs whose greedy route is a shortest one."""
    return route(it) == shortest(it)


def moves_onto(symbol: str) -> Measure:
    def read(it: Trial) -> float:
        maze, states = it.run.task.maze, it.assessment.progress.route.states[1:]
        return sum(maze[maze.cell(state)] == symbol for state in states) if maze else NOTHING

    told = "How many moves of the greedy route end on this symbol."
    return Measure(f"moves onto {symbol}", f"onto {symbol}", told, read, "number")


@measure("cells home", "share")
def arriving_cells(it: Trial) -> float:
    """The share of all cells from which its arrows lead to a goal, if no move goes astray."""
    mdp, states = it.mdp, np.arange(it.mdp.states)
    move = states, it.run.q.argmax(axis=1), 0
    ahead = np.where(mdp.terminated[move], states, mdp.next_state[move])
    for _ in range(mdp.states.bit_length()):  # each round looks twice as far
        ahead = ahead[ahead]
    arrives = mdp.event[move][ahead] == Event.GOAL
    return float(arrives[mdp.reachable & mdp.live].mean())


@measure("near it", "share")
def near_shortest(it: Trial) -> float:
    """The share of runs whose greedy route is at most a fifth longer than the shortest."""
    walked = it.mdp.route(it.run.q.argmax(axis=1))
    return walked.outcome == "goal" and walked.moves <= 1.2 * shortest(it)


@measure("solved", "share")
def solved(it: Trial) -> float:
    """The share of runs whose greedy policy arrives; under noise, also within 10% of V*."""
    return it.assessment.solved


def _solves(it: Trial) -> float:
    return it.run.steps > 0 and it.truth.solves(it.run.q.argmax(axis=1))


@measure("solved at", "episode", gauges=(_solves,))
def solved_at(it: Trial) -> float:
    """The episode from which it stays solved, to a fiftieth of the budget."""
    episodes, _, solving = it.seen(_solves)
    since = episodes[np.flatnonzero(solving == 0)[-1] + 1 :]
    return max(1, int(since[0])) if len(since) else NEVER


@measure("arrows ok", "share")
def right_arrows(it: Trial) -> float:
    """The share of all cells in which it would act as the best policy does."""
    return it.assessment.overall.right


@measure("arrives", "share")
def success(it: Trial) -> float:
    """The exact chance that its greedy policy reaches a goal before the step cap."""
    return it.assessment.arrival if it.mdp.has_goal else NOTHING


@measure("π* arrives", "share")
def optimal_success(it: Trial) -> float:
    """Theory: the same chance for the policy that is worth V*."""
    return it.truth.arrival(it.optimum.policy) if it.mdp.has_goal else NOTHING


@measure("π* does", "share")
def optimum_arrives(it: Trial) -> float:
    """Theory: whether that policy arrives about as often as any could."""
    return not it.truth.optimum_avoids if it.mdp.has_goal else NOTHING


@measure("loops")
def loops(it: Trial) -> float:
    """Independent loops in the maze, E − V + 1."""
    maze = it.run.task.maze
    return maze.loops if maze else NOTHING


@measure("expected")
def expected_loops(it: Trial) -> float:
    """Theory: braid × the walls that a spanning tree leaves standing; 16p at 9×9."""
    spare_walls = (it.settings.rows // 2) * (it.settings.cols // 2)
    return it.settings.braid * spare_walls if it.run.task.world.generated else NOTHING


@measure("states")
def states(it: Trial) -> float:
    """How many states it can be in."""
    return int(it.mdp.reachable.sum())


@measure("entries")
def entries(it: Trial) -> float:
    """How many numbers its table has to learn: states that it can be in, × actions."""
    return int(it.mdp.allowed[it.mdp.reachable].sum())
