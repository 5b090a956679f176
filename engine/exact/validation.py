"""Refusing a γ or a policy that the solvers cannot use."""

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import QmazeError
from engine.mdp import MDP, policies
from engine.settings import CORE
from engine.support.arrays import Floats


def checked_gamma(gamma: float) -> float:
    return float(CORE["gamma"].parse(gamma))


def checked_policy(mdp: MDP, policy: ArrayLike) -> Floats:
    table = np.asarray(policy)
    if table.shape == (mdp.states,):
        table = policies.only(table, mdp.actions)
    if table.shape != (mdp.states, mdp.actions):
        raise QmazeError(f"A policy needs the shape ({mdp.states},) or {mdp.states, mdp.actions}.")
    chances = table.astype(float)
    check_rows("the policy", np.where(mdp.live[:, None], chances, 1 / mdp.actions))
    if len(barred := np.argwhere((chances > 0) & ~mdp.allowed)):
        raise QmazeError(
            "In state {} the policy takes action {}, which is not allowed.".format(*barred[0])
        )
    return chances


def check_rows(name: str, chances: Floats) -> None:
    valid = (chances >= 0).all(axis=1) & (np.abs(chances.sum(axis=1) - 1) <= 1e-8)
    if not valid.all():
        row = int(valid.argmin())
        raise QmazeError(
            f"Row {row} of {name} is {chances[row].tolist()}. "
            "Its probabilities must each be from 0 to 1, and sum to 1."
        )
