"""The rules of a maze, written once: where each move leads and what it pays."""

from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from engine.mdp import MDP, Event
from engine.settings import CORE, RULES, Settings
from engine.support.arrays import Codes, Flags, Floats, Ints
from engine.worlds.maze import Maze
from engine.worlds.moves import GUSTS, HOW_MANY, MOVES, turns

_EVENTS = {"goal": Event.GOAL, "trap": Event.TRAP, "cliff": Event.CLIFF}
_RULES = [name for name, each in CORE.items() if each.group == RULES]
_in_use: WeakValueDictionary[object, MDP] = WeakValueDictionary()


def maze_mdp(maze: Maze, rules: Settings) -> MDP:
    """The MDP of walking in `maze`. Tasks with the same one share it, and all known about it."""
    falls = any(tile.kind in ("trap", "cliff") for tile in maze.present.values())
    key = maze, *(getattr(rules, name) for name in _RULES if falls or name != "trap_reward")
    if (mdp := _in_use.get(key)) is None:
        mdp = _in_use[key] = _build(maze, rules)
    return mdp


def is_gusty(maze: Maze, rules: Settings) -> bool:
    return rules.gusts and any(maze.push)


def _build(maze: Maze, rules: Settings) -> MDP:
    """Work out every move from every state under each gust. An outcome is one of those."""
    ways, chances = turns(rules)
    gusts = GUSTS if is_gusty(maze, rules) else GUSTS[:1]
    leaving = maze.where(*(x for x, tile in maze.tiles.items() if tile.leaving)).ravel()
    push = np.tile(maze.push or np.zeros(maze.cols, int), maze.rows) * ~leaving
    results = [_act(maze, rules, *_walk(maze, rules, push + gust * (push != 0))) for gust in gusts]
    *parts, noises = (np.stack(by_gust, axis=2) for by_gust in zip(*results, strict=True))

    def by_outcome(part: NDArray[Any]) -> NDArray[Any]:
        taken: NDArray[Any] = part.take(ways, axis=1)
        return taken.reshape(len(part), len(ways), -1)

    next_state, event, reward = map(by_outcome, parts)
    noise = by_outcome(noises) if noises.any() else None

    prob: Floats = np.broadcast_to(np.repeat(chances / len(gusts), len(gusts)), event.shape)
    if len(gusts) > 1:  # where nothing pushes, nothing gusts
        prob = np.where((push == 0)[:, None, None], np.outer(chances, (1, 0, 0)).ravel(), prob)
    if leaving.any():  # such a tile acts with no wind
        prob = np.where(leaving[:, None, None], np.eye(1, prob.shape[2]), prob)
    start = np.zeros(maze.grid.size)
    start[maze.state(maze.start)] = 1.0
    return MDP(prob, next_state, reward, event, start, maze.live.ravel(), noise)


def _walk(maze: Maze, rules: Settings, push: Ints) -> tuple[Ints, Ints, Flags]:
    """For each state and move: the cell that it aims at, where it ends, and whether it bumped."""
    blocked = np.pad(maze.of_kind("wall"), 1, constant_values=True)
    here = np.arange(maze.grid.size)[:, None]
    row, col = np.divmod(here, maze.cols)
    down, right = np.array([move[2:] for move in MOVES[: HOW_MANY[rules.moves]]]).T

    # At the map's edge, row and column are clamped apart, so a diagonal slides along it.
    to_row = (row + down).clip(0, maze.rows - 1)
    to_col = (col + right).clip(0, maze.cols - 1)
    aim, walled = to_row * maze.cols + to_col, blocked[to_row + 1, to_col + 1]
    there = np.where(walled, here, aim)
    stopped = (there == here) & ((down != 0) | (right != 0))

    if push.any():  # the move and the push add up, and the agent then goes as far as it can
        to_row, to_col = np.divmod(there, maze.cols)
        own_fall = np.where(walled & (right != 0), 0, down)  # a diagonal into a wall is undone
        fall = own_fall - push[:, None] - (to_row - row)
        for travelled in range(min(np.abs(fall).max(), maze.rows)):
            stride = np.sign(fall) * (np.abs(fall) > travelled)
            to_row = to_row + stride * ~blocked[to_row + stride + 1, to_col + 1]
        there = to_row * maze.cols + to_col
    return aim, there, stopped & (there == here)


def _act(
    maze: Maze, rules: Settings, aim: Ints, there: Ints, bumped: Flags
) -> tuple[Ints, Codes, Floats, Floats]:
    """Let the tiles act: each move's next state, event, mean reward and noise."""
    symbols, here = maze.grid.ravel(), np.arange(maze.grid.size)[:, None]
    event = np.where(bumped, Event.BUMP, Event.MOVE).astype(np.uint8)
    reward = np.where(bumped, rules.bump_reward, rules.step_reward)
    noise = np.zeros(event.shape)
    met_at = np.where(bumped, aim, there)
    met = np.where(met_at != here, symbols[met_at], 0)  # the symbol that the move met; 0 if none

    # A tile that is being left has the last word.
    for symbol, tile in sorted(maze.present.items(), key=lambda each: each[1].leaving):
        acts = (symbols == ord(symbol))[:, None] if tile.leaving else met == ord(symbol)
        acts = np.broadcast_to(acts, event.shape)
        if tile.kind in _EVENTS or tile.to:
            event[acts] = _EVENTS.get(tile.kind, Event.MOVE)
            reward[acts], noise[acts] = tile.pays(rules), 0.0
            if tile.lands_on:
                there[acts] = maze.state(maze.find(tile.lands_on))
            elif tile.leaving:
                there = np.where(acts, here, there)
        if tile.reward is not None or tile.noise:
            noise[acts] = tile.noise
        if tile.reward is not None:
            reward[acts] = tile.reward

    over = ~maze.live.ravel()
    event[over], reward[over], noise[over] = Event.TRAP, 0.0, 0.0
    return there, event, reward, noise
