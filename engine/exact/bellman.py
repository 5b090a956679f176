"""The Bellman equation of one MDP: one backup of it, or its exact solution for a policy."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from engine.exact.linear import Links
from engine.mdp import MDP
from engine.mdp.graph import UNREACHED, Graph
from engine.support.arrays import Flags, Floats

# With γ = 1, I − P has no inverse if the policy can go on for ever. With this γ it always has.
ALMOST_ONE = 1 - 2.0**-43

_known: WeakKeyDictionary[MDP, Bellman] = WeakKeyDictionary()


class Bellman:
    """Holds the live states only, laid out [outcome, action, state] so that sums run along rows."""

    def __init__(self, mdp: MDP) -> None:
        self.live = np.flatnonzero(mdp.live)
        self.shape = mdp.states, mdp.actions
        renumbered = np.maximum(mdp.live.cumsum() - 1, 0)
        prob, heads = mdp.prob[self.live], mdp.next_state[self.live]
        onward = mdp.onward[self.live] & mdp.live[heads]
        self.reward = np.einsum("sak,sak->as", prob, mdp.reward[self.live]).copy()
        self.ending = np.einsum("sak,sak->as", prob, ~onward).copy()
        self.chance = (prob * onward).T.copy()
        self.heads = renumbered[heads].T.copy()
        self.barred = np.nonzero(~mdp.allowed[self.live].T)
        flat = -1, len(self.live)
        self._links = Links(self.heads.reshape(flat), self.chance.reshape(flat) > 0)

    @classmethod
    def of(cls, mdp: MDP) -> Bellman:
        """Made once for an MDP in use, but not kept for every one that undo remembers."""
        if (known := _known.get(mdp)) is None:
            if len(_known) >= 3:
                _known.clear()
            known = _known[mdp] = cls(mdp)
        return known

    def backup(self, values: Floats, gamma: float) -> Floats:
        """Q(s, a) = Σ P(s′ | s, a) [r + γ V(s′)], indexed [action, live state]."""
        ahead = values.take(self.heads)
        if np.isinf(values).any():  # what cannot happen must not count as 0 × ∞
            ahead[self.chance == 0] = 0.0
        q: Floats = self.reward + gamma * np.einsum("kas,kas->as", self.chance, ahead)
        q[self.barred] = -np.inf
        return q

    def mean(self, policy: Floats, q: Floats) -> Floats:
        """V(s) = Σ π(a | s) Q(s, a), over the actions that are ever taken."""
        values: Floats = (policy * np.where(policy > 0, q, 0.0)).sum(axis=0)
        return values

    def solve(
        self, policy: Floats, gamma: complex | Floats, reward: Floats | None = None
    ) -> Floats:
        """V = (I − γP)⁻¹ R, where `policy` is indexed [action, live state].

        Each state may have a γ of its own. It may be 1 only where the policy ends, sooner or later.
        """
        weights: Any = (self.chance * (gamma * policy)).reshape(-1, len(self.live))
        leaks: Floats = (1 - gamma) + gamma * (policy * self.ending).sum(axis=0)
        paid = (policy * self.reward).sum(axis=0) if reward is None else reward
        return self._links.solve(weights, leaks, paid)

    def solve_undiscounted(self, policy: Floats, reward: Floats | None = None) -> Floats:
        """V for γ = 1: ±inf where the policy can go on for ever and its rewards keep coming."""
        paid = (policy * self.reward).sum(axis=0) if reward is None else reward
        moves = self.chance * policy > 0
        backwards = Graph(len(self.live), self.heads[moves], np.flatnonzero(moves) % len(self.live))

        def can_reach(states: Flags) -> Flags:
            return backwards.distances(np.flatnonzero(states).tolist()) > UNREACHED

        ends = can_reach((policy * self.ending).any(axis=0))
        if ends.all():
            return self.solve(policy, 1.0, paid)
        # Where nothing more is ever paid, the episode might as well have ended.
        idle = ~can_reach(paid != 0)
        endless = ~(ends | can_reach(idle))
        gamma = np.select([idle, endless], [0.0, ALMOST_ONE], 1.0)
        values = self.solve(policy, gamma, paid)

        # The mean pay of an endless state's steps decides, unless its gains and losses cancel.
        net, gross = (self.solve(policy, gamma, each * endless) for each in (paid, np.abs(paid)))
        drifts = endless & (np.abs(net) > 1e-7 * gross)
        up, down = can_reach(drifts & (net > 0)), can_reach(drifts & (net < 0))
        return np.select([up & down, up, down], [np.copysign(np.inf, net), np.inf, -np.inf], values)

    def spread(self, table: Floats) -> Floats:
        """From live states back to all states, as [state] or [state, action]; 0 elsewhere."""
        whole = np.zeros(self.shape[: table.ndim])
        whole[self.live] = table.T
        return whole
