"""Policies, as the chance of each action in each state: an array indexed [state, action]."""

import numpy as np

from engine.mdp.model import MDP
from engine.support.arrays import Flags, Floats, Ints


def uniform(mdp: MDP) -> Floats:
    """The random policy."""
    return _evenly(mdp.allowed)


def epsilon_greedy(best: Flags, epsilon: float, allowed: Flags | None = None) -> Floats:
    """Any `allowed` action with chance ε, and otherwise one of the `best`, all equally likely."""
    anything = 1 / best.shape[-1] if allowed is None else _evenly(allowed)
    chances: Floats = epsilon * anything + (1 - epsilon) * _evenly(best)
    return chances


def best_of(q: Floats) -> Flags:
    """The actions that tie for the highest value."""
    best: Flags = q == q.max(axis=-1, keepdims=True)
    return best


def only(choices: Ints, actions: int) -> Flags:
    """One chosen action for each state, as flags."""
    chosen: Flags = choices[:, None] == np.arange(actions)
    return chosen


def _evenly(among: Flags) -> Floats:
    chances: Floats = among / among.sum(axis=-1, keepdims=True)
    return chances
