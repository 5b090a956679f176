"""Whether a policy reaches a goal before the step cap, and the policy that is likeliest to."""

import cmath
import math

import numpy as np

from engine.exact.bellman import Bellman
from engine.exact.dynamic_programming import evaluate, optimum
from engine.mdp import MDP, Event, policies
from engine.support.arrays import Floats, Ints

_DAMPING = 1e-4


def success_chance(mdp: MDP, policy: Ints, max_steps: int, enough: float = 1.0) -> float:
    """The chance that `policy` reaches a goal within `max_steps`, counted no further than `enough`.

    It follows where the agent may be, step by step, until nothing more can arrive in time.
    """
    states, scores = np.arange(mdp.states), _scores(mdp)
    heads, onward = mdp.next_state[states, policy], (mdp.prob * mdp.onward)[states, policy]
    hope = np.e * evaluate(mdp, policy, _patience(max_steps), scores)  # no more can arrive in time
    here = np.flatnonzero(mdp.start)
    mass, arrived = mdp.start[here], 0.0
    too_long = max(2000, mdp.states // 8)  # by then, it has cost about what the transform does
    for step in range(max_steps):
        if arrived >= enough or mass @ hope[here] < 1e-12:
            break
        if step == too_long and (inverted := _by_transform(mdp, policy, max_steps)) is not None:
            return inverted
        arrived += float(mass @ scores[here, policy[here]])
        flows = (mass[:, None] * onward[here]).ravel()
        here, slots = np.unique(heads[here].ravel(), return_inverse=True)
        mass = np.bincount(slots, flows).astype(float)
        here, mass = here[mass > 1e-20], mass[mass > 1e-20]
    return min(1.0, round(arrived, 10))


def surest_policy(mdp: MDP, max_steps: int) -> Ints:
    """The best way of arriving in about this many steps, whatever the rewards."""
    paid_to_arrive = mdp.repaid((mdp.event == Event.GOAL).astype(float))
    return optimum(paid_to_arrive, _patience(max_steps)).policy


def mean_length(mdp: MDP, policy: Ints) -> float:
    """How many steps an episode takes on average, with no cap; inf if it may never end."""
    return mdp.at_start(evaluate(mdp, policy, 1.0, np.ones((mdp.states, mdp.actions))))


def _scores(mdp: MDP) -> Floats:
    """The chance that a move arrives, indexed [state, action]."""
    scores: Floats = (mdp.prob * (mdp.event == Event.GOAL)).sum(axis=-1)
    return scores


def _patience(steps: int) -> float:
    """The γ at which a goal this far off still keeps 1/e of its worth."""
    return 1 - 1 / (steps + 1)


def _by_transform(mdp: MDP, policy: Ints, max_steps: int) -> float | None:
    """The same chance from a few dozen solves, however large the cap; None if it will not settle.

    Pay 1 for arriving and discount by z. Then V(start) / (1 − z) = Σ P(arrived by step n + 1) zⁿ,
    and one coefficient of that series is an alternating sum of its values on a circle, which
    Euler's averaging cuts short (Abate and Whitt's method). It fails to settle only where arrivals
    bunch tightly around the cap, and there following the agent is quick.
    """
    bellman, n = Bellman.of(mdp), max_steps - 1
    chances = policies.only(policy[bellman.live], mdp.actions).T.astype(float)
    scores = _scores(mdp)[bellman.live, policy[bellman.live]]
    start = mdp.start[bellman.live]
    tolerance = max(1e-8, 1e-14 * n)  # the nearer z is to 1, the more digits a solve loses

    averages: list[float] = []  # the latest partial sum, averaged 0, 1, 2… times with those before
    estimates: list[float] = []
    for k in range(max(50, min(n, 25 * n // len(start)))):
        z = cmath.exp(complex(math.log(_DAMPING), math.pi * k) / n)
        series = start @ bellman.solve(chances, z, scores.astype(complex)) / (1 - z)
        term = (-1) ** k * series.real / (n * _DAMPING)
        latest = [averages[0] + term if k else term / 2]
        for earlier in averages[:30]:
            latest.append((latest[-1] + earlier) / 2)
        averages = latest
        estimates.append(averages[-1])
        if k >= 3 and np.ptp(estimates[-4:]) < tolerance:
            return min(1.0, max(0.0, round(float(estimates[-1]), 7)))
    return None
