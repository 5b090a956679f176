"""`qmaze solve`"""

from argparse import Namespace
from dataclasses import replace

import numpy as np

from engine.analysis.truth import Truth
from engine.api import make_task
from engine.exact import dynamic_programming
from engine.exact.dynamic_programming import Solution
from engine.mdp import Route, policies
from engine.settings import Setting
from engine.support.wording import count, number, setting_text
from engine.training.task import Task
from tui.cli import options, printing, records
from tui.cli.output import Output, strict_json
from tui.reports import scenes, verdicts

POLICIES = ("optimal", "random", "epsilon-greedy")
_MOST_ROWS = 40
_WIDEST = 40
_ITERATIONS = Setting("iterations", 3, "", "Stop after K sweeps from 0.", low=0, high=10**6)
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
        truth, solution, title = _solved(task, args.policy, sweeps)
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


def _solved(task: Task, policy: str, sweeps: int | None) -> tuple[Truth, Solution, str]:
    truth, mdp, rules = Truth(task), task.mdp, task.settings
    chances, title = None, "The optimal policy" if sweeps is None else "Value iteration"
    if policy != "optimal":
        fixed = "epsilon" in task.given or rules.epsilon_decay == 1
        epsilon = 1.0 if policy == "random" else rules.epsilon if fixed else rules.epsilon_min
        title = (
            "The random policy" if epsilon == 1 else f"ε-greedy on Q*, ε {setting_text(epsilon)}"
        )
        chances = policies.epsilon_greedy(truth.optimum.best, epsilon, mdp.allowed)
    if sweeps is not None:
        values = dynamic_programming.after_sweeps(mdp, rules.gamma, sweeps, chances)
        title += f", after {count(sweeps, 'sweep')}"
    elif chances is not None:
        values = dynamic_programming.evaluate(mdp, chances, rules.gamma)
    else:
        return truth, truth.optimum, title
    q = dynamic_programming.action_values(mdp, values, rules.gamma)
    return truth, Solution(mdp, values, q, q.argmax(axis=1)), title


def _report(out: Output, task: Task, solution: Solution, truth: Truth, exact: bool) -> None:
    """The maze comes last, so that it is what stays on the screen."""
    mdp, route = task.mdp, task.mdp.route(solution.policy)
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


def _print_route(out: Output, task: Task, solution: Solution, route: Route, truth: Truth) -> None:
    plain = not truth.by_value and task.world.table is None and route.moves == task.mdp.shortest
    closed = solution is truth.optimum and plain and route.outcome == "goal"
    rows = [["at", "go", "V", "d", "V(d)"]]
    for index in np.unique(np.linspace(0, route.moves - 1, _MOST_ROWS).round().astype(int)):
        state, distance = route.states[index], route.moves - index
        row = [task.place(state), task.action_name(solution.policy[state])]
        exact = f"{float(dynamic_programming.closed_form(distance, task.settings)):.4f}"
        rows.append([*row, f"{solution.values[state]:.4f}", str(distance), exact])
    out.say()
    if closed:
        step, goal = (number(x, 6) for x in (task.settings.step_reward, task.settings.goal_reward))
        walk = "(d−1)" if task.settings.gamma == 1 else "(1 − γ^(d−1)) / (1 − γ)"
        out.say(f"The closed form, d moves from the goal: V(d) = {goal} γ^(d−1) + ({step}) {walk}")
    out.table(rows if closed else [row[:3] for row in rows], left=2)
    out.say()
