"""An experiment's chart or grid of values, as rows of text, for a command or for the app."""

import math
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np
from rich.text import Text

from engine.experiments.charts import Chart, Drawing, Series, ValueGrid
from engine.support.arrays import Floats
from engine.support.wording import number
from tui.reports.labels import exact_label, grid_texts, short, tick_text
from tui.reports.scenes import Scale, shade
from tui.style.text import THEME, inked, line, muted, strong
from tui.style.theme import LIT, Ink
from tui.widgets import charts
from tui.widgets.charts import SCALE_WIDTH, Curve

MOST_SERIES = 12
_GUTTER = 3
_INKS = Ink.ACCENT, Ink.SKY, Ink.GOOD, Ink.PINK, Ink.BAD, Ink.AGENT, Ink.WARN, Ink.TEXT


def mark(number: int) -> str:
    """What a series is called where there may be no colour."""
    return ascii_lowercase[number] if number < len(ascii_lowercase) else str(number + 1)


def plot(drawing: Drawing, width: int, height: int) -> list[Text]:
    """Its title, and then the rest. A grid takes the height that it needs."""
    rows = (
        _chart(drawing, width, height - 1)
        if isinstance(drawing, Chart)
        else _grid(drawing, width, height)
    )
    return [line(strong(drawing.title)), *rows]


def pages(drawings: Sequence[Drawing], width: int, height: int) -> list[list[Text]]:
    """As many to a screenful as fit."""
    across = 2 if width >= 140 and len(drawings) > 1 else 1
    blocks = [plot(each, (width + _GUTTER) // across - _GUTTER, height) for each in drawings]
    groups: list[list[list[Text]]] = []
    for block in blocks:
        if groups and len(side_by_side([*groups[-1], block], width)) <= height:
            groups[-1].append(block)
        else:
            groups.append([block])
    return [side_by_side(group, width) for group in groups]


def side_by_side(blocks: Sequence[list[Text]], width: int) -> list[Text]:
    """As many to a row as fit."""
    widest = max(row.cell_len for block in blocks for row in block) + _GUTTER
    across, rows = min(3, max(1, (width + _GUTTER) // widest)), list[Text]()
    for first in range(0, len(blocks), across):
        group = blocks[first : first + across]
        for y in range(max(map(len, group))):
            parts = [block[y] if y < len(block) else Text() for block in group]
            rows.append(
                line(*(line(x, " " * (widest - x.cell_len)) for x in parts[:-1]), parts[-1])
            )
        rows.append(Text())
    return rows[:-1]


def _chart(chart: Chart, width: int, height: int) -> list[Text]:
    series = [each for each in chart.series if each.number < MOST_SERIES]
    legend = _legend(series, chart, width)
    (left, right), (low, high), room = chart.extent, chart.limits, width - SCALE_WIDTH
    height = max(3, height - 3 - len(legend))

    def scaled(values: Floats) -> Floats:
        return np.log10(values.clip(low / 10)) if chart.log else values

    def curve(each: Series, ink: int, label: str = "") -> Curve:
        places = np.linspace(left, each.at[-1], 4 * room)
        mean, top = (np.interp(places, each.at, scaled(each.mean + k * each.reach)) for k in (0, 1))
        reach = (each.at[-1] - left) / (right - left) if right > left else 1.0
        return Curve(mean, ink, reach, label, top - mean)

    bottom, top = scaled(np.array([low, high])).tolist()
    margin = (top - bottom) / (2 * height)
    ticks = _round_numbers(
        bottom - margin, top + margin, min(8, max(2, height // 2)), whole=chart.log
    )
    body = charts.chart(
        [curve(each, _ink(each), mark(each.number)) for each in series],
        width,
        height,
        (bottom - margin, top + margin),
        dashed=[curve(each, Ink.MUTED) for each in chart.exact],
        marks=[(x - left) / (right - left) for x in chart.marks if left < x < right],
        scale={at: _scale_text(10**at if chart.log else at, chart.kind) for at in ticks},
    )
    return [*body, *_axis(chart, room), *legend]


def _ink(series: Series) -> int:
    return _INKS[series.number % len(_INKS)]


def _scale_text(value: float, kind: str) -> str:
    text = tick_text(value, kind)
    return text if len(text) < SCALE_WIDTH else short(value, SCALE_WIDTH - 1)


def _round_numbers(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten."""
    if high <= low:
        return [low]
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * k for k in (1, 2, 5, 10) if (high - low) / (power * k) <= most)
    step = max(step, 1.0) if whole else step
    return [
        k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]


def _axis(chart: Chart, room: int) -> list[Text]:
    left, right = chart.extent
    named = {float(place): name for place, name in enumerate(chart.names)}
    if not named and len(places := chart.series[0].at) <= 6:
        named = {at: number(at, 4) for at in places.tolist()}
    counted = chart.by in ("episode", "step")
    ticks = named or {x: number(x, 4) for x in _round_numbers(left, right, room // 9, counted)}
    rule, labels = ["─"] * room, ""
    for at, text in ticks.items():
        x = round((room - 1) * (at - left) / ((right - left) or 1))
        start = max(0, min(x - len(text) // 2, room - len(text)))
        if start > len(labels) or not labels:
            rule[x], labels = "┬", labels.ljust(start) + text
    name, indent = f" {chart.by} ", " " * (SCALE_WIDTH - 1)
    under = line(inked(f"{indent}╰{''.join(rule)}", Ink.FAINT))
    return [
        under,
        line(muted(f"{indent} {labels}")),
        line(muted(name.center(room + 2 * SCALE_WIDTH).rstrip())),
    ]


def _legend(series: Sequence[Series], chart: Chart, width: int) -> list[Text]:
    keys = [line(inked(f"━ {mark(x.number)} ", _ink(x)), x.label) for x in series]
    keys += [muted(f"╌ {exact_label(each, chart.kind)}") for each in chart.exact[:MOST_SERIES]]
    keys += [muted("┊ the map changes")] if chart.marks else []
    rows = [Text(" " * (SCALE_WIDTH - 3))]
    for key in keys:
        if rows[-1].plain.strip() and rows[-1].cell_len + 3 + key.cell_len > width:
            rows.append(Text(" " * (SCALE_WIDTH - 3)))
        rows[-1] = line(rows[-1], "   ", key)
    return rows


def _grid(grid: ValueGrid, width: int, height: int) -> list[Text]:
    """Each cell's value, over its greedy moves."""
    maze, values, theme = grid.task.maze, grid.solution.values, THEME.get()
    assert maze is not None
    wide = max(len(text) for pair in grid_texts(grid) for text in pair) + 1
    if wide * maze.cols > width:
        return [muted(f"This needs {wide * maze.cols} columns. --plot and --csv have it all.")]
    roomy = height > 8 * maze.rows
    wide = max(wide, min(width // maze.cols, 11 if roomy else 8))
    texts = [("", *pair, "") if roomy else pair for pair in grid_texts(grid)]
    lit = shade(LIT, Scale.of(grid.colours_by).share(values))
    shades = np.where(grid.task.mdp.live, lit, Ink.WALL).reshape(maze.shape).tolist()
    return [
        line(
            *(
                inked(
                    texts[row * maze.cols + col][half].center(wide), theme.readable_on[x], paper=x
                )
                for col, x in enumerate(shades[row])
            )
        )
        for row in range(maze.rows)
        for half in range(len(texts[0]))
    ]
