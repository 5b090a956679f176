"""Gymnasium's transition tables as MDPs, and back.

There, P[state][action] lists (probability, next state, reward, terminated).
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.mdp import MDP, Event
from engine.settings import Settings
from engine.support.arrays import Flags, Floats
from engine.worlds.dynamics import maze_mdp
from engine.worlds.maze import Maze
from engine.worlds.moves import directions

Outcome = tuple[float, int, float, bool]
Transitions = Mapping[int, Mapping[int, Sequence[Outcome]]]


def grid_mdp(table: Transitions, start: Floats, maze: Maze, order: Sequence[int]) -> MDP:
    """A grid's table, with its actions as up, down, left, right, which it numbers as `order`.

    Where a move can slip, Gymnasium lists the ways that it numbers a − 1, a and a + 1.
    """
    plain = maze_mdp(maze, Settings())
    ways = directions(4)[:, : len(table[maze.state(maze.start)][0])]

    def outcomes(state: int, action: int) -> list[Outcome]:
        if not plain.live[state]:  # Gymnasium lets an agent walk on from some end states
            return [(1.0, state, 0.0, True)]
        listed = table[state][order[action]]
        return [listed[(order[way] - order[action] + 1) % 4 % len(listed)] for way in ways[action]]

    rows = [[outcomes(state, action) for action in range(4)] for state in range(plain.states)]
    return replace(_stacked(rows, start), event=plain.event[:, ways, 0], live=plain.live)


def general_mdp(table: Transitions, start: Floats, actions: int) -> MDP:
    """Any table, with its own action numbers, and each action's likeliest outcome first."""
    rows = [
        [merged(table[state][action]) for action in range(actions)] for state in range(len(start))
    ]
    mdp = _stacked(rows, start)
    mdp = _only(mdp, mdp.reachable)

    # A table does not say which endings are successes. Take those that pay, or else cost least.
    ends = mdp.terminated & (mdp.prob > 0) & mdp.live[:, None, None]
    best = mdp.reward[ends].max(initial=-np.inf)
    success = ends & ((mdp.reward > 0) | (mdp.reward == best))
    return replace(mdp, event=np.where(success, Event.GOAL, mdp.event).astype(np.uint8))


def transitions(mdp: MDP) -> dict[int, dict[int, list[Outcome]]]:
    """An MDP as Gymnasium writes one. Walls and end states lead to themselves and pay nothing."""
    parts = [part.tolist() for part in (mdp.prob, mdp.next_state, mdp.reward, mdp.terminated)]

    def outcomes(state: int, action: int) -> list[Outcome]:
        if not mdp.live[state]:
            return [(1.0, state, 0.0, True)]
        return merged(list(zip(*(part[state][action] for part in parts), strict=True)))

    return {
        state: {action: outcomes(state, action) for action in range(mdp.actions)}
        for state in range(mdp.states)
    }


def merged(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The outcomes that can happen, likeliest first. Only those alike in every way are joined."""
    chances: dict[tuple[int, float, bool], float] = defaultdict(float)
    for chance, next_state, reward, terminated in outcomes:
        chances[int(next_state), float(reward), bool(terminated)] += float(chance)
    merged = [(chance, *what) for what, chance in chances.items() if chance != 0]
    return sorted(merged, key=lambda outcome: -outcome[0])


def _stacked(rows: Sequence[Sequence[list[Outcome]]], start: Floats) -> MDP:
    """Lists of outcomes as arrays, with the shorter lists filled out by ones that never happen."""
    most = max(len(outcomes) for row in rows for outcomes in row)
    filled = [
        [outcomes + [(0.0, state, 0.0, True)] * (most - len(outcomes)) for outcomes in row]
        for state, row in enumerate(rows)
    ]
    prob, next_state, reward, terminated = np.moveaxis(np.array(filled, float), -1, 0).copy()
    stays = next_state == np.arange(len(rows))[:, None, None]
    event = np.select([terminated > 0, stays], [Event.TRAP, Event.BUMP], Event.MOVE)
    live = np.ones(len(rows), bool)
    return MDP(prob, next_state.astype(np.int64), reward, event.astype(np.uint8), start, live)


def _only(mdp: MDP, live: Flags) -> MDP:
    """States that no episode gets to end at once, for nothing."""
    keep = live[:, None, None]
    return MDP(
        prob=np.where(keep, mdp.prob, np.arange(mdp.prob.shape[2]) == 0),
        next_state=np.where(keep, mdp.next_state, np.arange(mdp.states)[:, None, None]),
        reward=np.where(keep, mdp.reward, 0.0),
        event=np.where(keep, mdp.event, Event.TRAP).astype(np.uint8),
        start=mdp.start,
        live=live,
    )
