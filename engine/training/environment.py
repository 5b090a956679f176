"""The world as a learner meets it: one step at a time, by sampling the MDP."""

from bisect import bisect_right

import numpy as np

from engine.mdp import MDP, Event
from engine.streams import NOISE, SIDES, STARTS, Stream
from engine.support.arrays import Ints
from engine.support.native import Action, State, Whole

_ENDS = [each.ends for each in Event]
_FALLS = [each.is_fall for each in Event]


class Outcome:
    """One way that an action can turn out. A gust above `limit` means `otherwise`."""

    __slots__ = (
        "event",
        "fell",
        "fell_or_ended",
        "index",
        "limit",
        "next_state",
        "noise",
        "noisy",
        "otherwise",
        "reward",
        "terminated",
        "tries",
    )

    otherwise: Outcome  # the last of a chain needs none

    def __init__(self, index: int, next_state: int, reward: float, event: int) -> None:
        self.index = index  # 0 is the intended outcome
        self.next_state = next_state
        self.reward = reward
        self.noise = 0.0  # the standard deviation of the reward
        self.noisy = False
        self.event = event
        self.terminated: bool = _ENDS[event]
        self.fell: bool = _FALLS[event]
        self.fell_or_ended: bool = self.terminated or self.fell
        self.limit: Whole = SIDES - 1
        self.tries = 0.0  # of the action, on the first of its chain. Floats add more quickly


class Environment:
    """It builds a state's outcomes when that is first visited, so a huge maze starts at once."""

    def __init__(self, mdp: MDP, anywhere: bool, seed: int) -> None:
        self.starts, self.noise = Stream(seed, STARTS), Stream(seed, NOISE)
        self.earlier_visits: Ints = np.zeros((mdp.states, mdp.actions), np.int64)
        self.gusts: list[int] = []  # a random whole number below SIDES for each turn
        self._built: list[int] = []
        self._heads: list[Outcome] = []
        self.become(mdp, anywhere)

    def reset(self) -> int:
        """A state to begin an episode in."""
        if not self._limits:
            return self._starts[0]
        return self._starts[bisect_right(self._limits, self.starts.below(SIDES))]

    def step(self, state: State, action: Action, turn: Whole) -> Outcome:
        """What comes of this action. Where that is left to chance, the turn's gust decides."""
        try:
            outcome = self._outcomes[state][action]
        except IndexError:  # this is its first visit
            outcome = self._build(state)[action]
        outcome.tries += 1.0
        if self.random:
            gust = self.gusts[turn]
            while gust > outcome.limit:
                outcome = outcome.otherwise
            if outcome.noisy:
                reward = outcome.reward + outcome.noise * self.noise.normal()
                return Outcome(outcome.index, outcome.next_state, reward, outcome.event)
        return outcome

    def become(self, mdp: MDP, anywhere: bool) -> None:
        """Follow other rules from now on. With `anywhere`, episodes start in any state."""
        if self._built:
            self.earlier_visits = self.visits()
        self.mdp = mdp
        self.random: bool = mdp.noisy or mdp.noise is not None
        self._outcomes: list[list[Outcome]] = [[]] * mdp.states
        self._built, self._heads = [], []
        chances = mdp.starts(anywhere)
        self._starts: list[int] = np.flatnonzero(chances).tolist()
        self._limits: list[int] = (chances[chances > 0].cumsum() * SIDES).astype(int).tolist()[:-1]

    def visits(self) -> Ints:
        """How often each action was taken, indexed [state, action]."""
        counts = self.earlier_visits.astype(np.int64)
        tries = np.fromiter([each.tries for each in self._heads], np.int64)
        counts[self._built] += tries.reshape(-1, counts.shape[1])
        return counts

    def times_taken(self, state: int, action: int) -> float:
        """One entry of `visits`."""
        heads = self._outcomes[state]
        return float(self.earlier_visits[state, action]) + (heads[action].tries if heads else 0.0)

    def _build(self, state: int) -> list[Outcome]:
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
                    outcome = Outcome(
                        k, next_states[action][k], rewards[action][k], events[action][k]
                    )
                    outcome.limit = int(total * SIDES) - 1
                    if mdp.noise is not None:
                        outcome.noise = float(mdp.noise[state, action, k])
                        outcome.noisy = outcome.noise > 0
                    chain.append(outcome)
            for k in range(1, len(chain)):
                chain[k - 1].otherwise = chain[k]
            chain = chain or [Outcome(0, state, 0.0, Event.BUMP)]  # this action is not allowed
            chain[-1].limit = SIDES - 1
            heads.append(chain[0])
        self._outcomes[state] = heads
        self._heads += heads
        self._built.append(state)
        return heads
