"""The rules of a maze, written once: where each move leads and what it pays."""

import numpy as np

from engine.mdp import MDP, Event
from engine.settings import Settings
from engine.support.arrays import Codes, Flags, Floats, Ints
from engine.worlds.maze import CLIFF, FLOOR, GOAL, MOVES, START, TRAP, WALL, Maze

# For each action, the way that each outcome really goes: as intended, to either side, backwards.
DIRECTIONS = np.array([[0, 2, 3, 1], [1, 2, 3, 0], [2, 0, 1, 3], [3, 0, 1, 2]])


def maze_mdp(maze: Maze, rules: Settings) -> MDP:
    """The MDP of walking in `maze` under the wind and rewards in `rules`."""
    chances = _chances(rules)
    directions = DIRECTIONS[:, : len(chances)]
    live = maze.where(FLOOR, START).ravel()
    next_state, event = _moves(maze)
    event[~live] = Event.TRAP
    event = event.take(directions, axis=1)
    return MDP(
        prob=np.broadcast_to(chances, event.shape),
        next_state=next_state.take(directions, axis=1),
        reward=rewards(event, live, rules),
        event=event,
        start=maze.where(START).ravel().astype(float),
        live=live,
    )


def rewards(event: Codes, live: Flags, rules: Settings) -> Floats:
    """The reward follows what really happened."""
    pay = {
        Event.MOVE: rules.step_reward,
        Event.BUMP: rules.bump_reward,
        Event.CLIFF: rules.trap_reward,
        Event.TRAP: rules.trap_reward,
        Event.GOAL: rules.goal_reward,
    }
    reward = np.array([pay[kind] for kind in Event], float)[event]
    reward[~live] = 0.0
    return reward


def _chances(rules: Settings) -> Floats:
    """The chance of each outcome, in the order of DIRECTIONS."""
    if rules.wind:
        return np.array([1 - rules.wind + rules.wind / 4, *[rules.wind / 4] * 3])
    if rules.slip:
        return np.array([1 - rules.slip, rules.slip / 2, rules.slip / 2])
    return np.ones(1)


def _moves(maze: Maze) -> tuple[Ints, Codes]:
    """For every state and direction at once: where the move ends, and what kind of move it is."""
    blocked = np.ones((maze.rows + 2, maze.cols + 2), bool)
    blocked[1:-1, 1:-1] = maze.where(WALL)
    here = np.arange(maze.grid.size)[:, None]
    (row, col), (down, right) = np.divmod(here, maze.cols), np.array(MOVES).T
    bumped = blocked[row + down + 1, col + right + 1]

    # The move and the column's push add up; the agent then goes as far as it can.
    fall = down - np.array(maze.push)[col] if maze.push else down
    col = col + right * ~bumped
    for travelled in range(min(np.abs(fall).max(), maze.rows)):
        stride = np.sign(fall) * (np.abs(fall) > travelled)
        row = row + stride * ~blocked[row + stride + 1, col + 1]

    there = row * maze.cols + col
    event = np.where(bumped & (there == here), Event.BUMP, Event.MOVE).astype(np.uint8)
    for symbol, kind in (CLIFF, Event.CLIFF), (TRAP, Event.TRAP), (GOAL, Event.GOAL):
        event[maze.where(symbol).ravel()[there]] = kind
    there[event == Event.CLIFF] = maze.state(maze.start)
    return there, event
