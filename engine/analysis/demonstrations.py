"""The exact methods at work, one round at a time, each beside the answer that it tends to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine import learners
from engine.exact import dynamic_programming
from engine.exact.dynamic_programming import Solution
from engine.mdp import policies
from engine.support.arrays import Floats
from engine.training.run import Run
from engine.training.task import Task

SAMPLES = 10_000  # steps that each learner takes in a round
_SETTLING = 60  # rounds


@dataclass(frozen=True, eq=False)
class Estimate:
    """One method's values after one round."""

    method: str
    solution: Solution
    error: float  # the largest, over the states that can be reached
    bound: float | None = None  # what theory allows the error to be
    settled: bool = False


Rounds = Iterator[list[Estimate]]


def value_iteration(task: Task, exact: Solution) -> Rounds:
    """From V = 0. Each sweep is a contraction, so after k the error is within γᵏ of the first."""
    gamma = task.settings.gamma
    sweeps = dynamic_programming.value_iteration(task.mdp, gamma)
    solution = _from_values(task, np.zeros(task.mdp.states))
    bound = first = _error(task, solution.values, exact.values)
    while (error := _error(task, solution.values, exact.values)) > 1e-9 * first:
        yield [Estimate("value iteration", solution, error, bound)]
        solution, bound = _from_values(task, next(sweeps).values), gamma * bound
    yield [Estimate("value iteration", solution, error, bound, settled=True)]


def policy_iteration(task: Task, exact: Solution) -> Rounds:
    """From the policy that always takes the first action. It is at least as quick as the above."""
    mdp, gamma = task.mdp, task.settings.gamma
    bound = None
    for solution in dynamic_programming.policy_iteration(
        mdp, gamma, np.zeros(mdp.states, np.int64)
    ):
        if gamma == 1:
            values = dynamic_programming.evaluate(mdp, solution.policy, gamma)
            solution = Solution(mdp, values, solution.q, solution.policy)
        error = _error(task, solution.values, exact.values)
        bound = error if bound is None else gamma * bound
        yield [Estimate("policy iteration", solution, error, bound)]
    yield [Estimate("policy iteration", solution, error, bound, settled=True)]


def random_policy(task: Task, _: Solution) -> Rounds:
    """The random policy's value four ways. The last two are the ordinary learners, with ε at 1."""
    mdp, gamma, chances = task.mdp, task.settings.gamma, policies.uniform(task.mdp)
    exact = _from_values(task, dynamic_programming.evaluate(mdp, chances, gamma))
    sweeps = dynamic_programming.value_iteration(mdp, gamma, chances)
    always_explore = {
        "gamma": gamma,
        "explore": "epsilon-greedy",
        "epsilon": 1,
        "epsilon_decay": 1,
        "random_starts": True,
    }
    rules = learners.BUILT_IN
    frozen = replace(task, world=replace(task.world, maze=task.maze, changes=()), stage=0)
    runs = {
        method: Run(frozen.for_learner(rules[algo], {"algo": algo, **always_explore}))
        for method, algo in (("Monte Carlo", "monte-carlo"), ("TD", "expected-sarsa"))
    }
    found = dict.fromkeys(["sweeps", *runs], _from_values(task, np.zeros(mdp.states)))
    for k in range(1, 10**9):
        ways = {"matrix solve": exact, **found}
        yield [Estimate(name, x, _error(task, x.values, exact.values)) for name, x in ways.items()]
        found["sweeps"] = next(sweeps)
        for method, run in runs.items():
            run.change(run.task.changed(alpha=0.1 * _SETTLING / (_SETTLING + k)), "")
            run.advance(SAMPLES)
            q = run.q
            found[method] = Solution(mdp, q.mean(axis=1, where=mdp.allowed), q, q.argmax(axis=1))


def _from_values(task: Task, values: Floats) -> Solution:
    q = dynamic_programming.action_values(task.mdp, values, task.settings.gamma)
    if not values.any():  # no arrow is shown before the first sweep
        q = np.where(task.mdp.allowed, 0.0, q)
    return Solution(task.mdp, values, q, q.argmax(axis=1))


def _error(task: Task, values: Floats, exact: Floats) -> float:
    differ = task.mdp.reachable & (values != exact)
    return float(np.abs(values[differ] - exact[differ]).max(initial=0))
