"""What `--json` prints. The same options give the same bytes, so there are no timings."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.analysis.assessment import Assessment
from engine.analysis.diagnosis import Finding
from engine.analysis.progress import lately
from engine.analysis.truth import Truth
from engine.options import used_by
from engine.support.arrays import Flags, Floats, Ints
from engine.training.history import COLUMNS
from engine.training.run import Run
from engine.training.task import Task


def answer(task: Task, truth: Truth, values: Floats, q: Floats, policy: Ints) -> dict[str, Any]:
    """The keys that `solve` and `train` share."""
    maze, route = task.maze, task.mdp.route(policy)
    return {
        "settings": {"world": task.world.name or None, **task.settings.options()},
        "auto": sorted(task.auto & used_by(task.algorithm, task.settings).keys() - {"total_steps"}),
        "maze": maze and maze.lines,
        "loops": maze and maze.loops,
        "shortest_path": maze and task.mdp.shortest,
        "optimal_value": truth.optimum.value,
        "values": grid(task, values),
        "q": grid(task, q),
        "greedy": {
            "path": [maze.cell(state) for state in route.states] if maze else route.states,
            "outcome": route.outcome,
            "value": truth.value_of(policy),
            "success": truth.arrival(policy) if task.mdp.has_goal else None,
        },
    }


def training(run: Run, assessment: Assessment, findings: list[Finding]) -> dict[str, Any]:
    progress, successes = assessment.progress, lately(run, "success")
    kinds = {"episode": int, "steps": int, "falls": int, "success": bool}
    learned = answer(run.task, assessment.truth, progress.values, progress.q, progress.policy)
    if progress.critic is not None:
        learned |= {"q": None, "preferences": learned["q"]}
    return {
        **learned,
        "episodes": run.episodes,
        "steps": run.steps,
        "solved": assessment.solved,
        "success_rate": float(successes.mean()) if len(successes) and run.mdp.has_goal else None,
        "exploration": progress.exploration.meaning,
        "history": {
            name: run.history[name].astype(kinds.get(name, float)).tolist() for name in COLUMNS
        },
        "diagnosis": [
            {"code": each.code, "message": each.message, "remedy": each.remedy} for each in findings
        ],
    }


def best_actions(task: Task, best: Flags) -> list[Any]:
    """For each state, its best actions by number."""
    lists = (np.flatnonzero(row).tolist() for row in best & task.mdp.live[:, None])
    entries = np.fromiter(lists, object)
    return grid(task, entries)


def grid(task: Task, table: NDArray[Any]) -> list[Any]:
    entries, maze = table.tolist(), task.maze
    if maze is None:
        return list(entries)
    return [
        [
            None if maze.legend[symbol].kind == "wall" else entries[row * maze.cols + col]
            for col, symbol in enumerate(line)
        ]
        for row, line in enumerate(maze.lines)
    ]
