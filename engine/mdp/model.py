"""A finite Markov decision process. It knows no grid: learners sample it, solvers sum over it."""

from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.mdp.graph import UNREACHED, Graph
from engine.mdp.validation import Arrays
from engine.support.arrays import Codes, Flags, Floats, Ints


class Event(IntEnum):
    """What an outcome amounts to. Saved runs hold these numbers."""

    MOVE = 0
    BUMP = 1
    CLIFF = 2
    TRAP = 3
    GOAL = 4
    END = 5  # an ending that is called neither a success nor a failure

    @property
    def ends(self) -> bool:
        return self in (Event.TRAP, Event.GOAL, Event.END)

    @property
    def is_fall(self) -> bool:
        return self in (Event.CLIFF, Event.TRAP)


@dataclass(frozen=True, eq=False, init=False)
class MDP:
    """The first four arrays are indexed [state, action, outcome].

    Outcome 0 is the intended one: what the action does when no wind interferes.
    """

    prob: Floats  # all 0 for an action that is not allowed
    next_state: Ints
    reward: Floats  # the mean, where there is noise
    event: Codes
    start: Floats  # the chance of starting in each state
    live: Flags  # states that an agent can act in; the others end at once and pay nothing
    noise: Floats | None  # the standard deviation of each reward

    def __repr__(self) -> str:
        return f"<MDP: {self.states:,} states, {self.actions} actions>"

    def __init__(
        self,
        prob: ArrayLike,
        next_state: ArrayLike,
        reward: ArrayLike,
        event: ArrayLike | None = None,
        start: ArrayLike = 0,
        live: ArrayLike | None = None,
        noise: ArrayLike | None = None,
        *,
        terminated: ArrayLike = False,
        success: ArrayLike = False,
        allowed: ArrayLike = True,
    ) -> None:
        """Say which outcomes end an episode with `terminated`, or give each one's `event`.

        Those that reach a goal, if there is one, are `success`. `allowed` is by [state, action].
        `start` is a state, or a chance for each. Any array may be one that broadcasts.
        """
        if event is not None and np.asarray(event).dtype == bool:
            terminated, event = np.asarray(event), None
        given = Arrays.of(prob, next_state, reward, event, start, live, noise)
        if event is None:
            terminated = given.flags("terminated", terminated)
            success = given.flags("success", success)
            given.event = np.select([success, terminated], [Event.GOAL, Event.END]).astype(np.uint8)
        given.restrict(allowed)
        given.check(len(Event))
        if event is None:
            given.likeliest_first()
        given.settle(stays=Event.BUMP, ends=Event.END, everywhere=event is None)
        vars(self).update(vars(given))

    @property
    def states(self) -> int:
        return int(self.prob.shape[0])

    @property
    def actions(self) -> int:
        return int(self.prob.shape[1])

    def repaid(self, reward: Floats) -> MDP:
        """The same moves for other rewards. No search depends on rewards, so all are kept."""
        twin = copy(self)
        object.__setattr__(twin, "reward", reward)
        return twin

    @cached_property
    def terminated(self) -> Flags:
        return np.array([each.ends for each in Event])[self.event]

    @cached_property
    def allowed(self) -> Flags:
        """The actions that can be taken, indexed [state, action]."""
        first: Flags = self.prob[:, :, 0] > 0
        return first if first.all() else np.asarray(self.prob.any(axis=2))

    @cached_property
    def has_goal(self) -> bool:
        return bool(((self.event == Event.GOAL) & (self.prob > 0)).any())

    @cached_property
    def noisy(self) -> bool:
        """Whether any action can turn out other than intended."""
        return bool(self.prob[:, :, 1:].any())

    @property
    def first_state(self) -> int:
        """The start, or the likeliest of several."""
        return int(self.start.argmax())

    def starts(self, anywhere: bool) -> Floats:
        """The chance of starting in each state: its own, or evenly wherever an agent can be."""
        return self.reachable / self.reachable.sum() if anywhere else self.start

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
        to_go = np.where(
            np.isin(event, (Event.MOVE, Event.BUMP)) & (after != UNREACHED), after, np.inf
        )
        return np.where(event == Event.GOAL, 0.0, to_go)

    @property
    def toward_goal(self) -> Ints:
        """A policy that takes a shortest route, wherever there is one."""
        to_go = np.where(self.allowed, np.minimum(self.distance_after, self.states), np.inf)
        return np.asarray(to_go.argmin(axis=1))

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

    def route(self, policy: Ints) -> Route:
        """Follow one action for each state from the start, by intended moves."""
        states = [self.first_state]
        seen = set(states)
        while True:
            move = states[-1], policy[states[-1]], 0
            states.append(int(self.next_state[move]))
            if self.terminated[move]:
                return Route(states, Event(self.event[move]).name.lower())
            if states[-1] in seen:
                return Route(states, "loop")
            seen.add(states[-1])


@dataclass(frozen=True)
class Route:
    """States from the start on. A loop ends with the first state that comes twice."""

    states: list[int]
    outcome: str  # "goal", "trap", "end" or "loop"

    @property
    def moves(self) -> int:
        return len(self.states) - 1
