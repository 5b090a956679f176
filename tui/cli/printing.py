"""A maze and its facts, as lines on stdout."""

import shutil
from collections.abc import Callable
from itertools import groupby

import numpy as np

from engine.support.wording import count
from engine.training.task import Task
from engine.worlds.moves import MOVES
from engine.worlds.tiles import FLOOR
from tui.cli.output import Output
from tui.reports import verdicts
from tui.reports.scenes import NO_ARROW, Scene
from tui.style.theme import DIM, Ink

_SHADES = {"wall": Ink.WALL, "goal": Ink.GOAL, "trap": Ink.HAZARD, "cliff": Ink.HAZARD}


def print_world(out: Output, task: Task, title: str) -> None:
    maze = task.maze
    facts = [title, verdicts.world_name(task), *verdicts.weather(task)]
    facts += [count(maze.loops, "loop") if maze else count(task.mdp.states, "state")]
    out.heading("  ".join([*facts, f"seed {task.settings.seed}"]))
    if task.world.note:
        out.say(task.world.note)


def print_arrows(out: Output, task: Task, scene: Scene) -> None:
    """Tied best actions stand side by side, or as a + where the maze is too wide for that."""
    arrows, cols, columns = (
        scene.arrows.tolist(),
        task.settings.cols,
        shutil.get_terminal_size().columns,
    )
    ties = (
        np.zeros(len(arrows), int) if scene.best is None else scene.best.sum(axis=1) * task.mdp.live
    )
    widths = (max(1, int(ties.max())) + 2, 3)
    width = next((each for each in widths if each * cols + 2 <= columns), 2)

    def cell(state: int, symbol: str) -> str:
        if not task.mdp.live[state]:
            return f" {symbol}".ljust(width)
        arrow = "·" if arrows[state] == NO_ARROW else MOVES[arrows[state]].arrow
        if scene.best is not None and ties[state] > 1:
            tied = "".join(MOVES[action].arrow for action in np.flatnonzero(scene.best[state]))
            arrow = tied if len(tied) < width else "+"
        return f"{' ' if symbol == FLOOR else symbol}{arrow}".ljust(width)

    print_grid(out, task, scene, width, cell)


def print_grid(
    out: Output, task: Task, scene: Scene, width: int, cell: Callable[[int, str], str]
) -> None:
    """Each cell `width` characters wide, on its shade."""
    if (maze := task.maze) is None:
        return
    shades = scene.shades.tolist()
    out.write(out.styled(f"╭{'─' * width * maze.cols}╮", Ink.FAINT))
    for row, line in enumerate(maze.lines):
        cells = [
            (
                _SHADES.get(maze.legend[symbol].kind, shades[state]),
                "█" * width if maze.legend[symbol].kind == "wall" else cell(state, symbol),
            )
            for state, symbol in enumerate(line, row * maze.cols)
        ]
        stretches = (
            out.styled(
                "".join(text for _, text in stretch),
                shade if shade in (Ink.WALL, *DIM) else out.look.readable_on[shade],
                Ink.PAPER if shade in DIM else shade,
            )
            for shade, stretch in groupby(cells, key=lambda each: each[0])
        )
        side = out.styled("│", Ink.FAINT)
        out.write(side + "".join(stretches) + side)
    out.write(out.styled(f"╰{'─' * width * maze.cols}╯", Ink.FAINT))
    if maze.push:
        out.say(" " + "".join(f"{push:^{width}}" for push in maze.push) + "  push")
