"""The Bellman equation of one MDP: one backup of it, or its exact solution for a policy."""

from weakref import WeakKeyDictionary

import numpy as np

from engine.exact.linear import Links
from engine.mdp import MDP, Event
from engine.support.arrays import Floats

# With γ = 1, I − P has no inverse if the policy can go on for ever. With this γ it always has.
ALMOST_ONE = 1 - 2.0**-43

_known: "WeakKeyDictionary[MDP, Bellman]" = WeakKeyDictionary()


class Bellman:
    """Holds the live states only, laid out [outcome, action, state] so that sums run along rows."""

    def __init__(self, mdp: MDP) -> None:
        self.live = np.flatnonzero(mdp.live)
        self.shape = mdp.states, mdp.actions
        renumbered = np.maximum(mdp.live.cumsum() - 1, 0)
        self.reward = np.einsum("sak,sak->as", mdp.prob[self.live], mdp.reward[self.live]).copy()
        self.chance = (mdp.prob[self.live] * mdp.onward[self.live]).T.copy()
        self.heads = renumbered[mdp.next_state[self.live]].T.copy()
        flat = -1, len(self.live)
        falls = mdp.event[self.live].T == Event.CLIFF
        self._links = Links(
            self.heads.reshape(flat), self.chance.reshape(flat) > 0, falls.reshape(flat)
        )

    @classmethod
    def of(cls, mdp: MDP) -> "Bellman":
        """Made once for an MDP in use, but not kept for every one that undo remembers."""
        if (known := _known.get(mdp)) is None:
            if len(_known) >= 3:
                _known.clear()
            known = _known[mdp] = cls(mdp)
        return known

    def backup(self, values: Floats, gamma: float) -> Floats:
        """Q(s, a) = Σ P(s′ | s, a) [r + γ V(s′)], indexed [action, live state]."""
        future = np.einsum("kas,kas->as", self.chance, values.take(self.heads))
        q: Floats = self.reward + gamma * future
        return q

    def solve(self, policy: Floats, gamma: complex, reward: Floats | None = None) -> Floats:
        """V = (I − γP)⁻¹ R for |γ| < 1, where `policy` is indexed [action, live state]."""
        weights: Floats = (self.chance * (gamma * policy)).reshape(-1, len(self.live))
        paid = (policy * self.reward).sum(axis=0) if reward is None else reward
        return self._links.solve(weights, paid)

    def solve_undiscounted(self, policy: Floats, reward: Floats | None = None) -> Floats:
        """V for γ = 1: ±inf where the policy can go on for ever and its rewards keep coming."""
        values = self.solve(policy, ALMOST_ONE, reward)
        # What the slight discount took away. It is tiny if the sum converges, and huge if not.
        lost = (1 - ALMOST_ONE) * self.solve(policy, ALMOST_ONE, values)
        endless = np.abs(lost) > 1e-3 * np.abs(values) + 1e-6
        return np.where(endless, np.copysign(np.inf, values), np.round(values + lost, 10) + 0.0)

    def spread(self, table: Floats) -> Floats:
        """From live states back to all states, as [state] or [state, action]; 0 elsewhere."""
        whole = np.zeros(self.shape[: table.ndim])
        whole[self.live] = table.T
        return whole
