"""The MDP in the form that is quickest to take one step in."""

from bisect import bisect_right

import numpy as np

from engine.mdp import MDP, Event
from engine.streams import SIDES, Stream
from engine.support.arrays import PIECE, Ints


class Outcome:
    """One way that an action can turn out. A roll of `limit` or more means `otherwise`."""

    __slots__ = (
        "event",
        "index",
        "limit",
        "next_state",
        "notable",
        "otherwise",
        "reward",
        "terminated",
        "tries",
    )

    otherwise: "Outcome"  # the last of a chain needs none

    def __init__(self, index: int, next_state: int, reward: float, event: int, limit: int) -> None:
        self.index = index  # 0 is the intended outcome
        self.next_state = next_state
        self.reward = reward
        self.event = event
        self.terminated = event >= _TRAP
        self.notable = event >= _CLIFF
        self.limit = limit
        self.tries = 0  # of the action, counted on the first of its chain


_CLIFF, _TRAP = int(Event.CLIFF), int(Event.TRAP)


class Sampler:
    """Builds a state's outcomes when it is first visited, so a huge maze starts at once."""

    def __init__(self, mdp: MDP, anywhere: bool) -> None:
        self.mdp = mdp
        self.noisy: bool = mdp.noisy
        self.outcomes: list[list[Outcome]] = [[]] * mdp.states
        self._built: list[int] = []
        self._heads: list[Outcome] = []
        chances = mdp.reachable / mdp.reachable.sum() if anywhere else mdp.start
        self._starts: list[int] = np.flatnonzero(chances).tolist()
        self._limits: list[int] = (chances[chances > 0].cumsum() * SIDES).astype(int).tolist()[:-1]

    def start(self, stream: Stream) -> int:
        """A state to begin an episode in."""
        return self._starts[bisect_right(self._limits, stream.below(SIDES)) if self._limits else 0]

    def tries(self) -> Ints:
        """How often each action was taken, indexed [state, action]."""
        counts = np.zeros((self.mdp.states, self.mdp.actions), np.int64)
        built, width = self._built.copy(), self.mdp.actions
        for first in range(0, len(built), PIECE):
            states = built[first : first + PIECE]
            heads = self._heads[first * width : (first + len(states)) * width]
            counts[states] = np.fromiter([each.tries for each in heads], int).reshape(-1, width)
        return counts

    def build(self, state: int) -> list[Outcome]:
        """For each action, the head of a chain of its outcomes."""
        mdp = self.mdp
        chances: list[list[float]] = mdp.prob[state].tolist()
        next_states: list[list[int]] = mdp.next_state[state].tolist()
        rewards: list[list[float]] = mdp.reward[state].tolist()
        events: list[list[int]] = mdp.event[state].tolist()
        heads: list[Outcome] = []
        for action in range(len(chances)):
            total = 0.0
            chain: list[Outcome] = []
            for k, chance in enumerate(chances[action]):
                if chance > 0:
                    total += chance
                    there, reward = next_states[action][k], rewards[action][k]
                    limit = int(total * SIDES)
                    chain.append(Outcome(k, there, reward, events[action][k], limit))
            for k in range(1, len(chain)):
                chain[k - 1].otherwise = chain[k]
            chain[-1].limit = SIDES
            heads.append(chain[0])
        self.outcomes[state] = heads
        self._heads += heads
        self._built.append(state)
        return heads
