"""`optimum` against policy iteration on scipy's sparse LU, from the same first policy."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import splu

import engine
from benchmarks.common import UNSEEN_SEED, best_time, header, ms, row
from engine.support.arrays import Floats, Ints


def with_scipy(mdp: engine.MDP, gamma: float, start: Ints) -> Floats:
    live = np.flatnonzero(mdp.live)
    size, place = len(live), np.maximum(mdp.live.cumsum() - 1, 0)
    chances = (mdp.prob * ~mdp.terminated)[live]
    moves = np.repeat(np.arange(size * mdp.actions), chances.shape[2])
    heads = place[mdp.next_state[live]].ravel()
    p = csr_array((chances.ravel(), (moves, heads)), (size * mdp.actions, size))
    r = (mdp.prob * mdp.reward)[live].sum(axis=2).ravel()
    policy, first = start[live], np.arange(size) * mdp.actions
    while True:
        chosen = first + policy
        values = splu((eye_array(size) - gamma * p[chosen]).tocsc()).solve(r[chosen])
        q = (r + gamma * (p @ values)).reshape(size, -1)
        gains = q.max(axis=1) - values > 1e-11 * np.abs(values) + 1e-12
        if not gains.any():
            return values
        policy = np.where(gains, q.argmax(axis=1), policy)


def ours(mdp: engine.MDP, gamma: float) -> Floats:
    """On a copy, so that nothing worked out for an earlier try is used again."""
    fresh = replace(mdp)
    vars(fresh)["distance_after"] = mdp.distance_after  # both sides are given the first policy
    return engine.optimum(fresh, gamma).values[mdp.live]


def main() -> None:
    header("Wind 0.1", "γ", "qmaze", "scipy", "Share of its time")
    for side in 201, 501:
        for braid in 0, 0.3:
            task = engine.make_task(rows=side, cols=side, braid=braid, wind=0.1, seed=UNSEEN_SEED)
            for gamma in 0.99, task.settings.gamma:
                start = task.mdp.toward_goal
                both = partial(ours, task.mdp, gamma), partial(with_scipy, task.mdp, gamma, start)
                assert np.allclose(both[0](), both[1](), rtol=1e-6)
                mine, theirs = (best_time(each, 2) for each in both)
                name, shown = f"{side}×{side}, braid {braid}", "0.99" if gamma == 0.99 else "auto"
                row(name, shown, ms(mine), ms(theirs), f"{mine / theirs:.2f}")
