"""Exact answers: the value of any policy, and the best policy. Sutton & Barto, chapter 4."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import QmazeError
from engine.exact.bellman import ALMOST_ONE, Bellman
from engine.exact.validation import checked_gamma, checked_policy
from engine.mdp import MDP, policies
from engine.settings import Settings
from engine.support.arrays import Flags, Floats, Ints
from engine.support.wording import number

_ROUNDING = 1e-11  # values closer than this, relative to their size, count as equal
_LOOKAHEAD = 16  # sweeps between two rounds of policy iteration


@dataclass(frozen=True, eq=False)
class Solution:
    """V and Q for every state, with 0 at walls and terminals, and a greedy action for each."""

    mdp: MDP
    values: Floats
    q: Floats
    policy: Ints
    task: Any = None  # the Task, if it came from `engine.solve`

    def __repr__(self) -> str:
        place = self.task.world if self.task else f"{self.mdp.states:,} states"
        return f"<Solution of {place}: V = {number(self.value, 6)} at the start>"

    def _repr_html_(self) -> str | None:
        return self.task.shown(repr(self)[1:-1], self.values, self.best) if self.task else None

    @property
    def value(self) -> float:
        """V at the start."""
        return self.mdp.at_start(self.values)

    @cached_property
    def tied(self) -> Flags:
        """Every action whose Q is the highest, to within rounding."""
        top = self.q.max(axis=1, keepdims=True)
        with np.errstate(invalid="ignore"):
            tied = (self.q == top) | (top - self.q <= _ROUNDING * np.abs(top))
        return np.asarray(tied & self.mdp.allowed)

    @cached_property
    def best(self) -> Flags:
        """Every best action. Where float64 cannot tell them apart, the distance decides."""
        tied = self.tied
        to_go = np.where(tied, self.mdp.distance_after, np.inf)
        nearest: Flags = tied & (to_go == to_go.min(axis=1, keepdims=True))
        return nearest | policies.only(self.policy, self.mdp.actions)


def evaluate(mdp: MDP, policy: ArrayLike, gamma: float, reward: Floats | None = None) -> Floats:
    """The exact value of a policy in every state, V = (I − γP)⁻¹R.

    `policy` is an action for each state, or the chances of the actions as [state, action].
    `reward`, indexed [state, action], stands in for the MDP's own.
    """
    bellman, gamma = Bellman.of(mdp), checked_gamma(gamma)
    chances = checked_policy(mdp, policy)[bellman.live].T
    paid = None if reward is None else (chances * reward[bellman.live].T).sum(axis=0)
    if gamma < 1:
        return bellman.spread(bellman.solve(chances, gamma, paid))
    return bellman.spread(_tidied(bellman.solve_undiscounted(chances, paid)))


def action_values(mdp: MDP, values: Floats, gamma: float) -> Floats:
    """Q(s, a) = Σ P(s′ | s, a) [r + γ V(s′)], with nothing to follow a termination."""
    bellman = Bellman.of(mdp)
    return bellman.spread(bellman.backup(values[bellman.live], gamma))


def value_iteration(mdp: MDP, gamma: float, policy: ArrayLike | None = None) -> Iterator[Solution]:
    """V ← max Q, sweep after sweep from V = 0, without end. Given a policy, V ← Σ π Q instead."""
    bellman, gamma = Bellman.of(mdp), checked_gamma(gamma)
    chances = None if policy is None else checked_policy(mdp, policy)[bellman.live].T
    values = np.zeros(len(bellman.live))
    while True:
        q = bellman.backup(values, gamma)
        values = q.max(axis=0) if chances is None else bellman.mean(chances, q)
        whole = bellman.spread(q)
        yield Solution(mdp, bellman.spread(values), whole, whole.argmax(axis=1))


def after_sweeps(mdp: MDP, gamma: float, sweeps: int, policy: ArrayLike | None = None) -> Floats:
    """V after so many sweeps of `value_iteration`."""
    values = np.zeros(mdp.states)
    for solution in islice(value_iteration(mdp, gamma, policy), sweeps):
        if np.array_equal(solution.values, values):
            break
        values = solution.values
    return values


def policy_iteration(
    mdp: MDP, gamma: float, start: Ints | None = None, *, epsilon: float = 0.0, lookahead: int = 0
) -> Iterator[Solution]:
    """Evaluate a policy, make it greedy, and repeat until it no longer changes.

    It starts from the shortest routes unless told otherwise, and changes an action only for a
    real gain. So where values are too flat for float64, the arrows still lead to the goal.
    With `epsilon`, the policies are ε-greedy. `lookahead` sweeps speed up each improvement.
    """
    bellman, gamma = Bellman.of(mdp), min(checked_gamma(gamma), ALMOST_ONE)
    policy = mdp.toward_goal if start is None else start
    allowed = mdp.allowed[bellman.live] if epsilon else None
    at_random = policies.uniform(mdp)[bellman.live].T if epsilon else None
    seen = set()
    while (key := hash(policy.tobytes())) not in seen:  # rounding must not make it circle
        seen.add(key)
        choices = policy[bellman.live]
        chances = policies.epsilon_greedy(policies.only(choices, mdp.actions), epsilon, allowed).T
        values = bellman.solve(chances, gamma)
        q = bellman.backup(values, gamma)
        yield Solution(mdp, bellman.spread(values), bellman.spread(q), policy)

        if (_improved(choices, q) == choices).all():
            return
        for _ in range(lookahead):
            values = q.max(axis=0)
            if at_random is not None:
                values = (1 - epsilon) * values + epsilon * bellman.mean(at_random, q)
            q = bellman.backup(values, gamma)
        policy = policy.copy()
        policy[bellman.live] = _improved(choices, q)


def optimum(mdp: MDP, gamma: float, epsilon: float = 0.0) -> Solution:
    """V*, Q* and an optimal policy. With `epsilon`, the best of the ε-greedy policies."""
    if gamma < 1:
        return _last(policy_iteration(mdp, gamma, epsilon=epsilon, lookahead=_LOOKAHEAD))
    if (mdp.reward[mdp.onward] > 0).any():
        # Beside a vast prize at the end, a slow gain that never stops would be lost in rounding.
        _undiscounted_optimum(mdp.repaid(mdp.reward * mdp.onward), epsilon)
    return _undiscounted_optimum(mdp, epsilon)


def _undiscounted_optimum(mdp: MDP, epsilon: float) -> Solution:
    # At γ = 1, loitering for free gains nothing in any one step. A slight discount shows it up.
    start = optimum(mdp, 1 - 1e-8, epsilon).policy
    policy = _last(policy_iteration(mdp, 1.0, start, epsilon=epsilon, lookahead=_LOOKAHEAD)).policy
    chances = policies.epsilon_greedy(policies.only(policy, mdp.actions), epsilon, mdp.allowed)
    values = evaluate(mdp, chances, 1)
    if np.isposinf(values[mdp.reachable]).any():
        raise QmazeError(
            "The value is unbounded: with γ = 1, the agent can collect rewards for ever.\n"
            "Use --gamma below 1, or let only the end of an episode pay."
        )
    return Solution(mdp, values, action_values(mdp, values, 1.0), policy)


def _last(rounds: Iterator[Solution]) -> Solution:
    return deque(rounds, maxlen=1).pop()


def closed_form(distance: ArrayLike, rules: Settings) -> Floats:
    """V(d), the value of walking d moves to a goal: d − 1 step rewards, and then the goal's."""
    steps, gamma = np.asarray(distance) - 1, rules.gamma
    walk = steps if gamma == 1 else (1 - gamma**steps) / (1 - gamma)
    values: Floats = rules.step_reward * walk + gamma**steps * rules.goal_reward
    return values


def _tidied(values: Floats) -> Floats:
    """To 13 significant digits, so that a whole number of steps reads as one."""
    with np.errstate(divide="ignore"):
        scale = 10 ** (12 - np.floor(np.log10(np.abs(values))).clip(-250, 12))
    tidy: Floats = np.round(values * scale) / scale
    return tidy


def _improved(choices: Ints, q: Floats) -> Ints:
    kept = q[choices, np.arange(len(choices))]
    gains = q.max(axis=0) - kept > _ROUNDING * np.abs(kept)
    return np.where(gains, q.argmax(axis=0), choices)
