"""An experiment's charts and grids, as one figure that is fit for a slide."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

from engine.experiments.charts import Chart, Drawing, ValueGrid
from engine.experiments.sweeps import Sweep
from engine.support.wording import count
from tui.reports.labels import exact_label, grid_texts, tick_text
from tui.reports.plotting import dress, ember, literal, new_figure
from tui.reports.scenes import Scale

_DASHES = (0, (6, 3)), (0, (1, 2)), (0, (6, 2, 1, 2))
_MOST_KEYS, _MOST_LETTERED = 24, 400


def slide(title: str, drawings: Sequence[Drawing], caption: str = "") -> Figure:
    across = (
        len(drawings) if len(drawings) <= 3 else -(-len(drawings) // 2) if len(drawings) <= 6 else 3
    )
    mazes = [each.task.maze for each in drawings if isinstance(each, ValueGrid)]
    if len(drawings) == 2 and any(each and each.cols > 2 * each.rows for each in mazes):
        across = 1
    down = -(-len(drawings) // across)
    figure = new_figure(max(8.5, 3.5 + 3.9 * across), 1.7 + 3.7 * down, literal(title))
    for place, drawing in enumerate(drawings, 1):
        draw(figure.add_subplot(down, across, place), drawing)
    keys = {x.get_label(): x for axes in figure.axes for x in axes.get_lines() if x.get_gid()}
    if keys:
        figure.legend(
            handles=[*keys.values()][:_MOST_KEYS], loc="outside right center", frameon=False
        )
    wrapped = textwrap.fill(caption, int(11.5 * figure.get_figwidth()))
    figure.supxlabel(literal(wrapped), size=10, color="#444")
    return figure


def of_a_sweep(sweep: Sweep, names: Iterable[str], unit: str) -> tuple[str, list[Chart], str]:
    """Its title, those of these curves that it has, and its caption."""
    charts = [chart for name in dict.fromkeys(names) if (chart := sweep.chart(name, unit))]
    seeds = count(min((each.runs for x in charts[:1] for each in x.series), default=0), "seed")
    places = ", ".join(x.title or name if x else "Mazes" for name, x in sweep.worlds.items())
    title = f"{places}, by {' and '.join(sweep.axes)}" if sweep.axes else places
    return title, charts, f"Means over {seeds}, with 95% bands."


def draw(axes: Any, drawing: Drawing) -> None:
    if isinstance(drawing, Chart):
        _chart(axes, drawing)
    else:
        _grid(axes, drawing)


def _chart(axes: Any, chart: Chart) -> None:
    for each in chart.series:
        colour, dashes = f"C{each.number}", ("-", "--", ":")[each.number // 10 % 3]
        style = {"linestyle": dashes, "marker": "o" if len(each.at) <= 12 else "", "markersize": 4}
        label = f" {literal(each.label)}"  # one that starts with _ would be left out of the legend
        axes.plot(
            each.at, each.mean, color=colour, label=label, gid=f"series{each.number}", **style
        )
        band = each.mean - each.reach, each.mean + each.reach
        axes.fill_between(each.at, *band, color=colour, alpha=0.18, linewidth=0)
    exact = []
    for number, each in enumerate(chart.exact):
        label, pattern = exact_label(each, chart.kind), _DASHES[number % 3]
        exact += axes.plot(each.at, each.mean, color="#333", lw=1.2, ls=pattern, label=label)
    changes = [x for x in chart.marks if x < chart.extent[1]]
    exact += [axes.axvline(x, color="#aaa", lw=1, label="the map changes") for x in changes][:1]
    if exact:
        axes.legend(handles=exact[:6], fontsize=9, edgecolor="none")
    low, high = chart.limits
    if chart.log:
        axes.set(yscale="log", ylim=(low / 1.5, high * 1.5))
    elif high > low:
        axes.set_ylim(low - 0.05 * (high - low), high + 0.05 * (high - low))
    axes.yaxis.set_major_formatter(lambda value, _: tick_text(value, chart.kind))
    dress(axes, literal(chart.title), chart.by)
    if 0 < len(chart.names) <= 30:
        axes.set_xticks(range(len(chart.names)), [*map(literal, chart.names)])


def _grid(axes: Any, grid: ValueGrid) -> None:
    maze, values, live = grid.task.maze, grid.solution.values, grid.task.mdp.live
    assert maze is not None
    shares = np.where(live, Scale.of(grid.colours_by.round(3)).share(values.round(3)), np.nan)
    style = {"cmap": ember().with_extremes(bad="#ccc"), "edgecolors": "white", "linewidth": 0.5}
    axes.pcolormesh(shares.reshape(maze.shape), vmin=0, vmax=1, **style)
    cell = min(axes.bbox.width / maze.cols, axes.bbox.height / maze.rows) * 72 / axes.figure.dpi
    for state, texts in enumerate(grid_texts(grid) if len(values) <= _MOST_LETTERED else ()):
        (row, col), size = maze.cell(state), min(13, cell / 4)
        font = {"color": "white" if shares[state] < 0.55 else "black", "size": size}
        axes.text(col + 0.5, row + 0.5, literal("\n".join(texts)), font, ha="center", va="center")
    axes.set(title=literal(grid.title), aspect="equal", ylim=(maze.rows, 0))
    axes.set_axis_off()
