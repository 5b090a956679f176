"""The rules of a maze, written once: where each move leads and what it pays."""

import numpy as np

from engine.arrays import Codes, Floats, Ints
from engine.maze import CLIFF, FLOOR, GOAL, MOVES, START, TRAP, WALL, Maze
from engine.mdp import MDP, Event
from engine.settings import Settings

# For each action, the way that each outcome really goes: as intended, to either side, backwards.
DIRECTIONS = np.array([[0, 2, 3, 1], [1, 2, 3, 0], [2, 0, 1, 3], [3, 0, 1, 2]])


def maze_mdp(maze: Maze, rules: Settings) -> MDP:
    """The MDP of walking in `maze` under the wind and rewards in `rules`."""
    chances = _chances(rules)
    directions = DIRECTIONS[:, : len(chances)]
    moves = [_move(maze, *move) for move in MOVES]
    next_state, event = (np.stack(part, axis=1) for part in zip(*moves, strict=True))

    pay = {
        Event.MOVE: rules.step_reward,
        Event.BUMP: rules.bump_reward,
        Event.CLIFF: rules.trap_reward,
        Event.TRAP: rules.trap_reward,
        Event.GOAL: rules.goal_reward,
    }
    reward = np.array([pay[kind] for kind in Event])[event]

    live = maze.where(FLOOR, START).ravel()
    event[~live], reward[~live] = Event.TRAP, 0.0
    return MDP(
        prob=np.broadcast_to(chances, (live.size, *directions.shape)),
        next_state=next_state.take(directions, axis=1),
        reward=reward.take(directions, axis=1),
        event=event.take(directions, axis=1),
        start=maze.where(START).ravel().astype(float),
        live=live,
    )


def _chances(rules: Settings) -> Floats:
    """The chance of each outcome, in the order of DIRECTIONS."""
    if rules.wind:
        return np.array([1 - rules.wind + rules.wind / 4, *[rules.wind / 4] * 3])
    if rules.slip:
        return np.array([1 - rules.slip, rules.slip / 2, rules.slip / 2])
    return np.ones(1)


def _move(maze: Maze, down: int, right: int) -> tuple[Ints, Codes]:
    """From every state at once: where this move ends, and what kind of move that is."""
    blocked = np.pad(maze.where(WALL), 1, constant_values=True)
    here = np.arange(maze.grid.size)
    row, col = np.divmod(here, maze.cols)
    bumped = blocked[row + down + 1, col + right + 1]

    # The move and the column's push add up; the agent then goes as far as it can.
    fall = down - (np.array(maze.push)[col] if maze.push else np.zeros_like(col))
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
