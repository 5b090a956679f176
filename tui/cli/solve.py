"""`qmaze solve`"""

from argparse import Namespace
from dataclasses import replace

import numpy as np

from engine.analysis.answers import MOST_SWEEPS, POLICIES, answer
from engine.analysis.truth import Truth
from engine.api import make_task
from engine.exact import dynamic_programming
from engine.exact.dynamic_programming import Solution
from engine.mdp import Route
from engine.settings import Setting
from engine.support.wording import count, number
from engine.training.task import Task
from tui.cli import options, printing, records
from tui.cli.output import Output, strict_json
from tui.reports import scenes, verdicts

_MOST_ROWS = 40
_WIDEST = 40
_ITERATIONS = Setting("iterations", 3, "", "Stop after K sweeps from 0.", low=0, high=MOST_SWEEPS)
_FATES = {"goal": "reaches the goal", "trap": "ends in a trap", "end": "ends", "loop": "loops"}


def add_arguments(parser: options.Parser) -> None:
    parser.usage = "%(prog)s [options]"
    parser.add_argument("--json", action="store_true", help="Print the result as JSON.")
    parser.add_argument(
        "--policy",
        type=str.lower,
        choices=POLICIES,
        default="optimal",
        help="Whose values to give.",
    )
    parser.add_argument("--iterations", metavar="K", help=_ITERATIONS.help)
    options.add_settings(parser)


def run(args: Namespace, out: Output) -> int:
    first = make_task(options.chosen_world(args), **options.given(args))
    sweeps = None if args.iterations is None else int(_ITERATIONS.parse(args.iterations))
    answers = []
    for stage, step in enumerate([0, *(change.step for change in first.world.changes)]):
        task = first.at_stage(stage)
        truth = Truth(task)
        solution, title = answer(task, truth, args.policy, sweeps)
        if args.json:
            record = records.answer(task, truth, solution.values, solution.q, solution.policy)
            answers.append({**record, "policy": args.policy, "policy_value": solution.value})
            if sweeps is not None:
                best = records.best_actions(task, solution.tied)
                answers[-1] |= {"iterations": sweeps, "best_actions": best}
            answers[-1] |= {"step": step} if stage else {}
            continue
        if stage:
            out.say(f"\nAfter step {step:,}, the map changes.")
        printing.print_world(out, task, title)
        out.say(verdicts.described(task, "gamma"))
        _report(out, task, solution, truth, exact=sweeps is None)
    if args.json:
        out.write(strict_json({**answers[0], "changes": answers[1:]}))
    return 0


def _report(out: Output, task: Task, solution: Solution, truth: Truth, exact: bool) -> None:
    """The maze comes last, so that it is what stays on the screen."""
    mdp, route = task.mdp, task.mdp.route(solution.policy)
    if task.world.names:
        _report_states(out, task, solution, truth)
        return
    if exact:
        _print_route(out, task, solution, route, truth)
    scene = scenes.solved(task, solution, scenes.Scale.of(solution.values[mdp.reachable]))
    if solution is not truth.optimum:
        scene = replace(scene, best=solution.tied)
    if task.settings.cols <= _WIDEST:
        texts = [number(value, 4) for value in solution.values.tolist()]
        width = max(map(len, texts)) + 1

        def cell(state: int, symbol: str) -> str:
            return (texts[state] if mdp.live[state] else symbol).center(width)

        printing.print_grid(out, task, scene, width, cell)
    else:
        out.say("The maze is too wide to print every value. --json has them all.")
    printing.print_arrows(out, task, scene)

    out.fact("V at the start", number(solution.value, 6))
    if solution is not truth.optimum:
        out.fact("V* there", f"{number(truth.optimum.value, 6)}; the arrows are greedy on V")
    if task.maze and mdp.shortest:
        out.fact("shortest route", count(mdp.shortest, "move"))
    if not exact:
        return
    intended = " (by intended moves, which chance may change)" if mdp.noisy else ""
    out.fact("route", f"{_FATES[route.outcome]} after {count(route.moves, 'move')}{intended}")


def _report_states(out: Output, task: Task, solution: Solution, truth: Truth) -> None:
    exact = None if solution is truth.optimum else truth.optimum
    printing.print_states(out, task, solution.values, solution.tied, exact)
    out.fact("V at the start", number(round(solution.value, 12), 6))


def _print_route(out: Output, task: Task, solution: Solution, route: Route, truth: Truth) -> None:
    plain = not truth.by_value and task.world.table is None and route.moves == task.mdp.shortest
    closed = solution is truth.optimum and plain and route.outcome == "goal"
    rows = [["at", "go", "V", "d", "V(d)"]]
    for index in np.unique(np.linspace(0, route.moves - 1, _MOST_ROWS).round().astype(int)):
        state, distance = route.states[index], route.moves - index
        row = [task.place(state), task.action_name(state, solution.policy[state])]
        exact = f"{float(dynamic_programming.closed_form(distance, task.settings)):.4f}"
        rows.append([*row, f"{solution.values[state]:.4f}", str(distance), exact])
    out.say()
    if closed:
        step, goal = (number(x, 6) for x in (task.settings.step_reward, task.settings.goal_reward))
        walk = "(d−1)" if task.settings.gamma == 1 else "(1 − γ^(d−1)) / (1 − γ)"
        out.say(f"The closed form, d moves from the goal: V(d) = {goal} γ^(d−1) + ({step}) {walk}")
    out.table(rows if closed else [row[:3] for row in rows], left=2)
    out.say()
