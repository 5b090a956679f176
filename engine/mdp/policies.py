"""Policies, as the chance of each action in each state: an array indexed [state, action]."""

import numpy as np

from engine.mdp.model import MDP
from engine.support.arrays import Flags, Floats, Ints


def uniform(mdp: MDP) -> Floats:
    """The random policy."""
    return np.full((mdp.states, mdp.actions), 1 / mdp.actions)


def epsilon_greedy(best: Flags, epsilon: float) -> Floats:
    """Any action with chance ε, and otherwise one of the `best`, all equally likely."""
    chances: Floats = epsilon / best.shape[-1] + (1 - epsilon) * best / best.sum(-1, keepdims=True)
    return chances


def best_of(q: Floats) -> Flags:
    """The actions that tie for the highest value."""
    best: Flags = q == q.max(axis=-1, keepdims=True)
    return best


def only(choices: Ints, actions: int) -> Flags:
    """One chosen action for each state, as flags."""
    chosen: Flags = choices[:, None] == np.arange(actions)
    return chosen
