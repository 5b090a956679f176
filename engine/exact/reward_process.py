"""A Markov reward process of your own: states, chances and rewards, with nothing to choose."""

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import QmazeError
from engine.exact.validation import check_rows, checked_gamma
from engine.support.arrays import Floats


def solve_reward_process(transitions: ArrayLike, rewards: ArrayLike, gamma: float) -> Floats:
    """V = (I − γP)⁻¹R for your own P and R. An end state leads to itself and pays 0."""
    gamma = checked_gamma(gamma)
    try:
        p, r = np.array(transitions, dtype=float), np.array(rewards, dtype=float)
    except TypeError, ValueError:
        raise QmazeError("P and R must be arrays of numbers, with rows of one length.") from None
    if r.ndim != 1 or p.shape != (r.size, r.size) or not r.size:
        raise QmazeError(f"P must be n×n and R have n entries, not {p.shape} and {r.shape}.")
    if not np.isfinite(r).all():
        raise QmazeError("R holds a value that is not a finite number.")
    check_rows("P", p)
    ends = np.flatnonzero((p.diagonal() == 1) & (r == 0))
    p[ends] = 0.0
    matrix = np.eye(r.size) - gamma * p
    if gamma == 1 and np.linalg.matrix_rank(matrix) < r.size:
        raise QmazeError("With γ = 1, every state must lead to an end state. Use a γ below 1.")
    return np.linalg.solve(matrix, r).astype(float)
