"""A finite Markov decision process. It knows no grid: learners sample it, solvers sum over it."""

from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from engine.mdp.graph import UNREACHED, Graph
from engine.support.arrays import Codes, Flags, Floats, Ints


class Event(IntEnum):
    """What an outcome amounts to. The last two end the episode."""

    MOVE = 0
    BUMP = 1
    CLIFF = 2
    TRAP = 3
    GOAL = 4


@dataclass(frozen=True, eq=False)
class MDP:
    """The first four arrays are indexed [state, action, outcome].

    Outcome 0 is the intended one: what the action does when no wind interferes.
    """

    prob: Floats
    next_state: Ints
    reward: Floats
    event: Codes
    start: Floats  # the chance of starting in each state
    live: Flags  # states that an agent can act in; the others end at once and pay nothing

    @property
    def states(self) -> int:
        return int(self.prob.shape[0])

    @property
    def actions(self) -> int:
        return int(self.prob.shape[1])

    def repaid(self, reward: Floats) -> "MDP":
        """The same moves for other rewards. No search depends on rewards, so all are kept."""
        twin = copy(self)
        object.__setattr__(twin, "reward", reward)
        return twin

    @cached_property
    def terminated(self) -> Flags:
        return self.event >= Event.TRAP

    @cached_property
    def noisy(self) -> bool:
        """Whether any action can turn out other than intended."""
        return bool(self.prob[:, :, 1:].any())

    @property
    def first_state(self) -> int:
        """The start, or the likeliest of several."""
        return int(self.start.argmax())

    def at_start(self, values: Floats) -> float:
        """The mean of `values` over the start distribution."""
        starts = self.start > 0
        return float(values[starts] @ self.start[starts])

    @cached_property
    def distance(self) -> Ints:
        """Intended moves from each state to a goal, avoiding traps and cliffs; or UNREACHED."""
        event, heads = self.event[:, :, 0], self.next_state[:, :, 0]
        walks = event == Event.MOVE
        backwards = Graph(self.states, heads[walks], np.nonzero(walks)[0])
        before = backwards.distances(np.flatnonzero((event == Event.GOAL).any(axis=1)).tolist())
        return np.where(before == UNREACHED, UNREACHED, before + 1)

    @cached_property
    def distance_after(self) -> Floats:
        """Moves still to go after each intended move, [state, action]; inf where there's no way."""
        event, after = self.event[:, :, 0], self.distance[self.next_state[:, :, 0]]
        to_go = np.where((event <= Event.BUMP) & (after != UNREACHED), after, np.inf)
        return np.where(event == Event.GOAL, 0.0, to_go)

    @property
    def shortest(self) -> int | None:
        """Moves on the shortest route from the start, or None if there is no route."""
        moves = int(self.distance[self.first_state])
        return None if moves == UNREACHED else moves

    @cached_property
    def onward(self) -> Flags:
        """Outcomes that can happen, and after which the episode goes on."""
        return (self.prob > 0) & ~self.terminated

    @cached_property
    def reachable(self) -> Flags:
        """States that an agent can find itself in, with a move to make."""
        tails = np.repeat(np.arange(self.states), self.onward.sum(axis=(1, 2)))
        graph = Graph(self.states, tails, self.next_state[self.onward])
        return graph.distances(np.flatnonzero(self.start).tolist()) > UNREACHED

    def route(self, policy: Ints) -> "Route":
        """Follow one action for each state from the start, by intended moves."""
        states = [self.first_state]
        seen = set(states)
        while True:
            move = states[-1], policy[states[-1]], 0
            states.append(int(self.next_state[move]))
            if self.terminated[move]:
                return Route(states, "goal" if self.event[move] == Event.GOAL else "trap")
            if states[-1] in seen:
                return Route(states, "loop")
            seen.add(states[-1])


@dataclass(frozen=True)
class Route:
    """States from the start on. A loop ends with the first state that comes twice."""

    states: list[int]
    outcome: str  # "goal", "trap" or "loop"

    @property
    def moves(self) -> int:
        return len(self.states) - 1
