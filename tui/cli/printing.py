"""A maze and its facts, as lines on stdout."""

import shutil
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from engine.exact.dynamic_programming import Solution
from engine.experiments.charts import Drawing
from engine.support.arrays import Flags, Floats
from engine.support.wording import count, number
from engine.training.task import Task
from engine.worlds.moves import MOVES
from engine.worlds.tiles import FLOOR
from tui.cli.output import Output
from tui.reports import verdicts
from tui.reports.scenes import NO_ARROW, Scene
from tui.style.theme import DIM, Ink
lazy from tui.style.text import THEME
lazy from tui.widgets import plots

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
    arrows = scene.arrows.tolist()
    cols = task.settings.cols
    columns = shutil.get_terminal_size().columns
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


def print_states(
    out: Output, task: Task, values: Floats, best: Flags, exact: Solution | None
) -> None:
    """For a world of named states: each one's value and best actions, beside any `exact` ones."""
    columns = {"state": list(map(task.place, np.flatnonzero(task.mdp.live).tolist()))}
    if task.mdp.actions > 1:
        columns["greedy"] = _actions(task, best)
        columns |= {"best": _actions(task, exact.tied)} if exact else {}
    words = len(columns)
    for name, shown in ("V", values), ("V*", exact.values if exact else None):
        if shown is not None:
            columns[name] = [number(round(value, 9), 4) for value in shown[task.mdp.live]]
    out.say()
    out.table([list(columns), *zip(*columns.values(), strict=True)], left=words)
    out.say()


def _actions(task: Task, chosen: Flags) -> list[str]:
    return [
        "any"
        if chosen[state].sum() == task.mdp.allowed[state].sum() > 1
        else ", ".join(task.action_name(state, each) for each, it in enumerate(chosen[state]) if it)
        for state in np.flatnonzero(task.mdp.live).tolist()
    ]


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
                shade if shade in (Ink.WALL, *DIM) else out.theme.readable_on[shade],
                Ink.PAPER if shade in DIM else shade,
            )
            for shade, stretch in groupby(cells, key=lambda each: each[0])
        )
        side = out.styled("│", Ink.FAINT)
        out.write(side + "".join(stretches) + side)
    out.write(out.styled(f"╰{'─' * width * maze.cols}╯", Ink.FAINT))
    if maze.push:
        out.say(" " + "".join(f"{push:^{width}}" for push in maze.push) + "  push")


def print_drawings(out: Output, drawings: Sequence[Drawing], height: int) -> None:
    THEME.set(out.theme)
    width = min(110, max(30, shutil.get_terminal_size().columns - 2))
    if blocks := [plots.plot(each, width, height) for each in drawings]:
        out.say()
        out.show(plots.side_by_side(blocks, width))
