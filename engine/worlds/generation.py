"""Making mazes: a spanning tree, then loops, then traps."""

import numpy as np

from engine.errors import SettingError
from engine.settings import Settings, check
from engine.support.arrays import Flags
from engine.worlds.dynamics import maze_mdp
from engine.worlds.maze import Maze
from engine.worlds.moves import MOVES
from engine.worlds.tiles import FLOOR, GOAL, START, TRAP, WALL


def generate(
    rows: int = 9, cols: int = 9, *, braid: float = 0.0, traps: int = 0, seed: int = 0
) -> Maze:
    """A maze with rooms at even coordinates, from the top left to the far corner."""
    shape = Settings.of(check(dict(rows=rows, cols=cols, braid=braid, traps=traps, seed=seed)))  # noqa: C408
    rng = np.random.default_rng(shape.seed)
    opened = braided(backtracker(shape.rows, shape.cols, rng), shape.braid, rng)
    grid = np.where(opened, ord(FLOOR), ord(WALL)).astype(np.uint8)
    grid[0, 0], grid[-1, -1] = ord(START), ord(GOAL)
    maze = Maze(tuple(row.tobytes().decode() for row in grid))
    return with_traps(maze, shape.traps, rng) if shape.traps else maze


def backtracker(rows: int, cols: int, rng: np.random.Generator) -> Flags:
    """Walk to unvisited rooms at random, backing up at dead ends. Returns the open cells."""
    width = cols + 4  # a margin that counts as visited saves checking for the edge
    opened = bytearray(np.pad(np.zeros((rows, cols), bool), 2, constant_values=True).tobytes())
    strides = [down * width + right for _, _, down, right in MOVES[:4]]
    path = [2 * width + 2]
    opened[path[0]] = True
    while path:
        room = path[-1]
        if ways := [stride for stride in strides if not opened[room + 2 * stride]]:
            stride = ways[rng.integers(len(ways)) if len(ways) > 1 else 0]
            opened[room + stride] = opened[room + 2 * stride] = True
            path.append(room + 2 * stride)
        else:
            path.pop()
    return np.frombuffer(opened, bool).reshape(-1, width)[2:-2, 2:-2]


def braided(opened: Flags, fraction: float, rng: np.random.Generator) -> Flags:
    """Open each wall between two rooms with this chance. Each one opened adds one loop."""
    row, col = np.indices(opened.shape)
    between_rooms = (row + col) % 2 == 1
    loopy: Flags = opened | (between_rooms & (rng.random(opened.shape) < fraction))
    return loopy


def with_traps(maze: Maze, count: int, rng: np.random.Generator) -> Maze:
    """Lay traps off one shortest route, which therefore stays open."""
    mdp = maze_mdp(maze, Settings())
    route = mdp.route(mdp.toward_goal).states
    free = mdp.live.copy()
    free[route] = False
    # A route can wind through every room. Traps that find no floor then take the place of walls.
    spare = (np.flatnonzero(each) for each in (free, maze.where(WALL)))
    places = np.concatenate([rng.permutation(each) for each in spare])
    if count > len(places):
        raise SettingError(
            "traps", f"{count} would block this maze's route. Use at most {len(places)}."
        )
    if maze.loops:
        # With a way round to be had, a trap beside the route makes a real choice.
        beside = places[np.isin(places, mdp.next_state[route[:-1]])][: (count + 1) // 2]
        places = np.r_[beside, places[~np.isin(places, beside)]]
    return maze.painted({maze.cell(state): TRAP for state in places[:count].tolist()})
