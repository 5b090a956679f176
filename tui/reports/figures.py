"""The PNG figures. This is the only file that uses matplotlib, the extra `plot`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.analysis.progress import Progress
from engine.analysis.truth import Truth
from engine.errors import QmazeError
from engine.experiments.statistics import rolling
from engine.saving.snapshot import Snapshot, restore
from engine.support.extras import how_to_install
from engine.support.files import replacing
from engine.support.wording import count, number
from engine.training.history import RECENT
from engine.training.run import Run
from engine.worlds.moves import MOVES
from engine.worlds.tiles import FLOOR, GOAL, START, WALL
from tui.reports import verdicts
from tui.reports.scenes import Scale, exact_scale
from tui.style.theme import EMBER, Ink, Look, hex_of, rgb

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from engine.experiments.sweeps import Sweep

TRAINING, SNAPSHOTS, SWEEP = (f"qlearning_{x}.png" for x in ("training", "snapshots", "sweep"))
OF_A_RUN = TRAINING, SNAPSHOTS
_CURVE, _REFERENCE = "#af0087", "#ff875f"  # from the wave's ramp


def require_matplotlib() -> None:
    """Import it now, so that whatever is wrong shows before any training."""
    # Files need no back end, and a notebook passes on one that this environment may not have.
    backend = os.environ.pop("MPLBACKEND", None)
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise QmazeError(f"Figures need matplotlib. {how_to_install('matplotlib')}") from None
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend


def write_run(run: Run, earlier: Sequence[Snapshot], truth: Truth, folder: Path) -> list[Path]:
    """The learning curves, and for a maze the wave."""
    paths = [_save(_training(run, truth), folder / TRAINING)]
    if run.task.maze is not None:
        paths.append(_save(_snapshots(run, earlier, truth), folder / SNAPSHOTS))
    return paths


def write_sweep(sweep: "Sweep", folder: Path) -> Path:
    unit = next(each.axis.unit for each in sweep.results if each.curves)
    figure = _figure(12, 5, f"Mean and 95% band over {count(len(sweep.seeds), 'seed')}")
    for axes, measure in zip(figure.subplots(1, 2), ("reward", "steps"), strict=True):
        for index, each in enumerate(sweep.results):
            if (curve := each.curves.get(measure)) and each.axis.unit == unit:
                episodes = each.places(curve)
                style = {"color": f"C{index}", "label": _literal(each.variant.label)}
                axes.plot(
                    episodes, curve.mean, linestyle=("-", "--", ":")[index // 10 % 3], **style
                )
                band = curve.mean - curve.reach, curve.mean + curve.reach
                axes.fill_between(episodes, *band, color=f"C{index}", alpha=0.18, linewidth=0)
        _dress(axes, f"{measure.capitalize()} per episode", unit)
    axes.set_ylim(bottom=0)
    if others := [x.variant.label for x in sweep.results if x.axis.unit != unit]:
        figure.supxlabel(_literal(f"Not counted in {unit}s, so not drawn: {', '.join(others)}"))
    figure.legend(handles=axes.get_lines()[:24], loc="outside right center", frameon=False)
    return _save(figure, folder / SWEEP)


def _training(run: Run, truth: Truth) -> "Figure":
    figure = _figure(11, 7, _title(run))
    returns, success, steps, epsilon = figure.subplots(2, 2).flat
    history, episodes = run.history, run.history["episode"]
    for axes, column in (returns, "return"), (steps, "steps"):
        axes.plot(episodes, history[column], color=_CURVE, alpha=0.25, linewidth=0.6)
        smooth = rolling(history[column], max(1, len(episodes) // 50))
        axes.plot(episodes, smooth, color=_CURVE, label="rolling mean")
    best = truth.optimum.value
    if np.isfinite(best):
        returns.axhline(best, color=_REFERENCE, linestyle="--", label=f"best, V* = {number(best)}")
    if run.mdp.shortest and run.task.maze:
        steps.axhline(
            run.mdp.shortest,
            color=_REFERENCE,
            linestyle="--",
            label=f"shortest route, {run.mdp.shortest}",
        )
    steps.set_ylim(bottom=0)
    if run.mdp.has_goal:
        success.plot(episodes, 100 * rolling(history["success"], RECENT), color=_CURVE)
    else:
        success.text(0.5, 0.5, "This world has no goal.", ha="center", transform=success.transAxes)
    success.set_ylim(-3, 103)
    epsilon.plot(episodes, history["epsilon"], color=_CURVE)
    chooser = run.learner.chooser
    most = 1 if chooser.is_chance else history["epsilon"].max(initial=chooser.level) or 1
    epsilon.set_ylim(-0.03 * most, 1.03 * most)
    for episode, _ in run.marks:
        for axes in returns, success, steps, epsilon:
            axes.axvline(episode, color="grey", linestyle=":")
    returns.legend(frameon=False)
    steps.legend(frameon=False)
    _dress(returns, "Return (discounted)")
    _dress(success, f"Success rate, % of the last {RECENT}")
    _dress(steps, "Steps")
    _dress(epsilon, f"{chooser.symbol}, {chooser.meaning}")
    return figure


def _snapshots(run: Run, earlier: Sequence[Snapshot], truth: Truth) -> "Figure":
    moments = wave_moments(run, earlier)
    aspect = min(1.5, run.settings.rows / run.settings.cols)
    figure = _figure(12, 7.2 * aspect + 1.6, _title(run))
    grid, scale = figure.subplots(2, 3), exact_scale(truth)
    for axes in grid.flat:
        axes.set_axis_off()
    for axes, progress in zip(grid.flat, moments, strict=False):
        image = _draw_values(axes, progress, scale)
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


def _draw_values(axes: Any, progress: Progress, scale: Scale) -> Any:
    """As the app draws it: all dark but the wave."""
    from matplotlib import colors

    maze, inks = progress.task.maze, Look().colours
    assert maze is not None
    ground = np.zeros((*maze.shape, 3), np.uint8)
    ground[:] = rgb(inks[Ink.PAPER] or 0)
    for kinds, ink in (["wall"], Ink.WALL), (["trap", "cliff"], Ink.HAZARD), (["goal"], Ink.GOAL):
        ground[maze.of_kind(*kinds)] = rgb(inks[ink] or 0)
    axes.imshow(ground, interpolation="nearest")
    ember = colors.LinearSegmentedColormap.from_list("ember", [hex_of(x) for x in EMBER])
    shares = np.where(progress.lit, scale.share(progress.values), np.nan)
    image = axes.imshow(
        shares.reshape(maze.shape), cmap=ember, vmin=0, vmax=1, interpolation="nearest"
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
    for row, col in np.argwhere(lettered)[:200]:
        font = {"color": inked[maze.state((row, col))], "weight": "bold"}
        axes.text(col, row, _literal(maze[row, col]), font, ha="center", va="center")
    shortest = progress.task.mdp.shortest
    wave = f": from {verdicts.wave_reach(progress)} of {shortest} moves away" if shortest else ""
    axes.set_title(f"episode {progress.episodes:,}{wave}", size=10)
    axes.set_axis_on()
    axes.set(xticks=[], yticks=[])
    return image


def _title(run: Run) -> str:
    settings = verdicts.described(run.task, "seed", "alpha", "gamma")
    return _literal(f"{run.algorithm.title} on {verdicts.world_name(run.task)}    {settings}")


def _literal(text: str) -> str:
    return text.replace("$", r"\$")  # or matplotlib would read it as mathematics


def _figure(width: float, height: float, title: str) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure((width, height), layout="constrained")
    figure.suptitle(title, weight="bold")
    return figure


def _dress(axes: Any, title: str, unit: str = "episode") -> None:
    axes.set(title=title, xlabel=unit)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.locator_params("x", nbins=5)


def _save(figure: "Figure", path: Path) -> Path:
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=110)
    return path
