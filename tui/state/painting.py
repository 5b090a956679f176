"""What a brush does to a maze."""

from engine.errors import QmazeError
from engine.worlds.maze import Cell, Maze
from engine.worlds.tiles import FLOOR, GOAL, START

EXTRA_GOAL = "another goal"


def painted(maze: Maze, cell: Cell, brush: str) -> Maze:
    """The maze with one cell changed. It keeps its start, a goal, and each tile's landing place."""
    goals = [maze.cell(state) for state in maze.of_kind("goal").ravel().nonzero()[0].tolist()]
    symbol = GOAL if brush == EXTRA_GOAL else brush
    landings = {tile.to: each for each, tile in maze.present.items() if tile.to}
    if maze[cell] == symbol:
        return maze
    if maze[cell] == START:
        raise QmazeError("That is the start. Move it first: s puts it under the cursor.")
    if maze[cell] in landings:
        raise QmazeError(
            f"{landings[maze[cell]]} leads there. Move it first, by painting it elsewhere."
        )
    if goals == [cell] and maze.legend[symbol].kind != "goal":
        raise QmazeError("That is the only goal. Move it first: g puts it under the cursor.")
    left = []
    if brush == GOAL:
        left = [each for each in goals if maze[each] not in landings or maze[each] == GOAL]
    elif symbol in maze.present and (symbol == START or symbol in landings):
        left = [maze.find(symbol)]
    return maze.painted({**dict.fromkeys(left, FLOOR), cell: symbol})
