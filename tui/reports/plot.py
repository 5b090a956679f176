"""`tui.plot`: the figures of `--plot`, from Python."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

from engine.analysis.assessment import Assessment
from engine.analysis.truth import Truth
from engine.errors import QmazeError
from engine.exact.dynamic_programming import Solution
from engine.experiments.charts import Chart, Drawing, Series, ValueGrid
from engine.experiments.measures.curves import UNITS
from engine.experiments.sweeps import LEARNING_CURVES, Sweep
from engine.support.wording import did_you_mean
from engine.training.run import Run
from engine.training.task import Task
from tui.reports import figures, slides, verdicts
from tui.reports.plotting import require_matplotlib


def plot(x: Any, ax: Any = None, *, show: str | Sequence[str] = (), by: str = "") -> "Figure":  # noqa: UP037 (help() needs no matplotlib)
    """A matplotlib Figure of a run, a solution, an assessment or a sweep.

    `show` picks its panels, and `by` is a sweep's unit.
    Given axes, one or several, it draws a panel on each, and returns their figure.
    """
    require_matplotlib(own_process=False)
    places = [] if ax is None else [*np.ravel(ax)]
    names = [show] if isinstance(show, str) else show
    if isinstance(x, Run):
        truth = Truth(x.task)
        names = _chosen(names, [*figures.CURVES, "wave"], len(places) or 4)
        panels = [partial(figures.draw_panel, run=x, truth=truth, name=each) for each in names]
        return _on(places, panels) if places else _shown(figures.training(x, truth, names))
    title, drawings, caption = _drawings(x, names, by, len(places))
    if places:
        return _on(places, [partial(_with_key, drawing=each) for each in drawings])
    return _shown(slides.slide(title, drawings, caption))


def _chosen(names: Sequence[str], known: Sequence[str], most: int) -> Sequence[str]:
    for name in names:
        if name not in known:
            raise QmazeError(f"There is no {name!r} to show. {did_you_mean(name, known)}")
    return names or known[: most or None]


def _drawings(
    x: Any, names: Sequence[str], by: str, most: int
) -> tuple[str, Sequence[Drawing], str]:
    if isinstance(x, Sweep):
        [unit] = _chosen([by or x.unit], UNITS, 1)
        if not (told := slides.of_a_sweep(x, _chosen(names, LEARNING_CURVES, most), unit))[1]:
            raise QmazeError("This sweep has no finished run to draw.")
        return told
    if isinstance(x, Assessment):
        task, progress = x.progress.task, x.progress
        own = Solution(task.mdp, progress.values, progress.q, progress.policy)
        solutions, caption = {"learned": own, "exact": x.truth.optimum}, repr(x)[1:-1] + "."
    elif isinstance(x, Solution) and x.task:
        task, solutions, caption = x.task, {"exact": x}, verdicts.described(x.task, "gamma")
    elif isinstance(x, Solution):
        return "Values", [_by_state("exact", x)], ""
    else:
        raise QmazeError(
            f"A {type(x).__name__} cannot be plotted. For a Q, plot engine.assess(q, world)."
        )
    values = np.concatenate([each.values[task.mdp.live] for each in solutions.values()])
    drawings = [
        ValueGrid(name.capitalize(), task, solutions[name], values)
        if task.maze
        else _by_state(name, solutions[name], task)
        for name in _chosen(names, [*solutions], most)
    ]
    return task.world.title or verdicts.world_name(task), drawings, caption


def _by_state(name: str, solution: Solution, task: Task | None = None) -> Chart:
    states = np.arange(solution.mdp.states, dtype=float)
    names = task.world.names if task else None
    series = Series("V", states, solution.values, 0 * states, 1)
    return Chart(name.capitalize(), "state", [series], names=names.states if names else ())


def _with_key(axes: Any, drawing: Drawing) -> None:
    slides.draw(axes, drawing)
    if isinstance(drawing, Chart):
        axes.legend(fontsize=9, edgecolor="none")


def _on(places: Sequence[Any], panels: Sequence[Callable[[Any], None]]) -> Figure:
    if len(panels) > len(places):
        raise QmazeError(f"{len(panels)} panels need as many axes, not {len(places)}.")
    for axes, draw in zip(places, panels, strict=False):
        draw(axes)
    return places[0].figure  # type: ignore[no-any-return]


def _shown(figure: Figure) -> Figure:
    """Without pyplot, which would choose a back end, a notebook would not know how to show it."""
    vars(figure)["_repr_png_"] = partial(_png, figure)
    return figure


def _png(figure: Figure) -> bytes:
    figure.savefig(file := io.BytesIO(), format="png")
    return file.getvalue()
