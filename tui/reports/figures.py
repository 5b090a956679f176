"""The figures of one run: its learning curves, and its wave."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

from engine.analysis.progress import Progress
from engine.analysis.truth import Truth
from engine.errors import QmazeError
from engine.experiments.statistics import rolling
from engine.saving.snapshot import Snapshot, restore
from engine.support.wording import number
from engine.training.history import RECENT
from engine.training.run import Run
from engine.worlds.moves import MOVES
from engine.worlds.tiles import FLOOR, GOAL, START, WALL
from tui.reports import verdicts
from tui.reports.plotting import destination, dress, ember, literal, new_figure, save
from tui.reports.scenes import Scale, exact_scale
from tui.style.theme import Ink, Theme, rgb

_CURVE, _REFERENCE = "#af0087", "#ff875f"  # from the wave's ramp
CURVES = {
    "return": "Return (discounted), with a rolling mean",
    "success": f"Success rate, % of the last {RECENT}",
    "steps": "Steps, with a rolling mean",
    "epsilon": "",
}


def files_of(run: Run, out: Path | None) -> list[Path]:
    """For the learning curves, and in a maze for the wave."""
    paths = (
        destination(out, "qlearning_training.png"),
        destination(out, "qlearning_snapshots.png", "snapshots"),
    )
    return list(paths if run.task.maze else paths[:1])


def write_run(run: Run, earlier: Sequence[Snapshot], truth: Truth, out: Path | None) -> list[Path]:
    curves, *wave = paths = files_of(run, out)
    save(training(run, truth), curves)
    for path in wave:
        save(_snapshots(run, earlier, truth), path)
    return paths


def training(run: Run, truth: Truth, names: Sequence[str] = (*CURVES,)) -> Figure:
    down = -(-len(names) // 2)
    figure = new_figure(11, max(5, 3.5 * down), title(run))
    for place, name in enumerate(names, 1):
        draw_panel(figure.add_subplot(down, min(2, len(names)), place), run, truth, name)
    return figure


def draw_panel(axes: Any, run: Run, truth: Truth, name: str) -> None:
    """One of CURVES, or the wave."""
    if name == "wave":
        draw_values(axes, Progress.of(run, with_policy=False), exact_scale(truth))
        return
    episodes = run.history["episode"]
    values = run.history[name]
    chooser = run.learner.chooser
    earlier = sum(each.get_gid() == "run" for each in axes.get_lines())  # on the caller's axes
    line = {
        "color": f"C{earlier - 1}" if earlier else _CURVE,
        "gid": "run",
        "label": literal(run.algorithm.title),
    }
    if name in ("return", "steps"):
        axes.plot(episodes, values, color=line["color"], alpha=0.25, linewidth=0.6)
        smooth = rolling(values, max(1, len(episodes) // 50))
        axes.plot(episodes, smooth, **line)
        best, reference = truth.optimum.value, {"color": _REFERENCE, "linestyle": "--"}
        if name == "return" and np.isfinite(best):
            axes.axhline(best, label=f"best, V* = {number(best)}", **reference)
        if name == "steps" and (shortest := run.mdp.shortest) and run.task.maze:
            axes.axhline(shortest, label=f"shortest route, {shortest}", **reference)
        axes.set_ylim(bottom=0 if name == "steps" else None)
    elif name == "success":
        if run.mdp.has_goal:
            axes.plot(episodes, 100 * rolling(values, RECENT), **line)
        else:
            axes.text(0.5, 0.5, "This world has no goal.", ha="center", transform=axes.transAxes)
        axes.set_ylim(-3, 103)
    else:
        axes.plot(episodes, values, **line)
        most = 1 if chooser.is_chance else values.max(initial=chooser.level) or 1
        axes.set_ylim(-0.03 * most, 1.03 * most)
    if earlier or name in ("return", "steps"):
        keys = dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))
        axes.legend(keys.values(), keys, frameon=False)
    for episode, _ in run.marks:
        axes.axvline(episode, color="grey", linestyle=":")
    dress(axes, CURVES[name] or f"{chooser.symbol}, {chooser.meaning}")


def _snapshots(run: Run, earlier: Sequence[Snapshot], truth: Truth) -> Figure:
    moments = wave_moments(run, earlier)
    aspect = min(1.5, run.settings.rows / run.settings.cols)
    figure = new_figure(12, 7.2 * aspect + 1.6, title(run))
    grid, scale = figure.subplots(2, 3), exact_scale(truth)
    for axes in grid.flat:
        axes.set_axis_off()
    for axes, progress in zip(grid.flat, moments, strict=False):
        image = draw_values(axes, progress, scale)
    bar = figure.colorbar(
        image, ax=grid, shrink=0.8, label="V = max Q, mostly spaced by the ranks of V*"
    )
    ticks = np.linspace(0, 1, 6)
    values = np.interp(ticks, np.linspace(0, 1, len(scale.levels)), scale.levels)
    bar.set_ticks(
        list(ticks),
        labels=[number(value, 6 if values[1] - values[0] < 0.01 else 3) for value in values],
    )
    wave = "Lit: its arrows lead to a goal.  " if run.mdp.has_goal else ""
    figure.supxlabel(f"{wave}No arrow: not visited, or a tie.")
    return figure


def wave_moments(run: Run, earlier: Sequence[Snapshot]) -> list[Progress]:
    """Up to six moments, spread by how far the wave has come rather than by time."""
    now = Progress.of(run, with_policy=False)
    past = [
        Progress.of(restore(each), with_policy=False)
        for each in earlier
        if 0 < each.steps < run.steps
    ]
    if (end := verdicts.wave_reach(now)) and not run.task.stage:
        # The wave ebbs as well as flows. Take the longest chain in which it only gains.
        chains: list[list[Progress]] = [[]]
        for each in past:
            if 0 < (reach := verdicts.wave_reach(each)) <= end:
                behind = (x for x in chains if not x or verdicts.wave_reach(x[-1]) < reach)
                chains.append([*max(behind, key=len), each])
        past = max(chains, key=len)
    spread = np.unique(np.linspace(0, len(past) - 1, min(5, len(past))).round().astype(int))
    return [*(past[index] for index in spread), now]


def draw_values(axes: Any, progress: Progress, scale: Scale) -> Any:
    """As the app draws it: all dark but the wave."""

    maze, inks = progress.task.maze, Theme().colours
    if maze is None:
        raise QmazeError("This world is no grid, so it has no wave to draw.")
    ground = np.zeros((*maze.shape, 3), np.uint8)
    ground[:] = rgb(inks[Ink.PAPER] or 0)
    for kinds, ink in (["wall"], Ink.WALL), (["trap", "cliff"], Ink.HAZARD), (["goal"], Ink.GOAL):
        ground[maze.of_kind(*kinds)] = rgb(inks[ink] or 0)
    axes.imshow(ground, interpolation="nearest")
    shares = np.where(progress.lit, scale.share(progress.values), np.nan)
    image = axes.imshow(
        shares.reshape(maze.shape), cmap=ember(), vmin=0, vmax=1, interpolation="nearest"
    )
    lettered = maze.where(START, GOAL, *maze.tiles.keys() - {FLOOR, WALL})
    inked = np.where(np.isnan(shares), "#7f9fcf", np.where(shares < 0.4, "white", "black"))
    if max(maze.shape) <= 31:
        states = np.flatnonzero(progress.decided & progress.visited & ~lettered.ravel())
        down, right = np.array([move[2:] for move in MOVES])[progress.policy[states]].T
        style = {"pivot": "middle", "angles": "xy", "scale_units": "xy", "scale": 1.8}
        axes.quiver(
            states % maze.cols, states // maze.cols, right, down, color=inked[states], **style
        )
    inked[maze.of_kind("goal").ravel()] = "black"
    for row, col in np.argwhere(lettered)[:200].tolist():
        font = {"color": inked[maze.state((row, col))], "weight": "bold"}
        axes.text(col, row, literal(maze[row, col]), font, ha="center", va="center")
    shortest = progress.task.mdp.shortest
    wave = (
        f": wave {verdicts.wave_reach(progress)} of {shortest} moves from the goal"
        if shortest
        else ""
    )
    axes.set_title(f"episode {progress.episodes:,}{wave}", size=10)
    axes.set_axis_on()
    axes.set(xticks=[], yticks=[])
    return image


def title(run: Run) -> str:
    settings = verdicts.described(run.task, "seed", "alpha", "gamma")
    return literal(f"{run.algorithm.title} on {verdicts.world_name(run.task)}    {settings}")
