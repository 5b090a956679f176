"""Line charts made of characters: in braille, or in half-blocks where there is none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from engine.experiments.statistics import binned
from engine.support.arrays import Flags, Floats, Ints
from engine.support.wording import number
from tui.reports.labels import short
from tui.style.text import THEME, inked, line, muted
from tui.style.theme import PALETTE, Ink, Theme

Glyphs = NDArray[np.str_]
SCALE_WIDTH = 6
_BRAILLE = np.array([chr(0x2800 + bits) if bits else " " for bits in range(256)])
_BRAILLE_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_HALVES = np.array([[1], [2]])


@dataclass(frozen=True, eq=False)
class Curve:
    values: Floats  # evenly spaced
    ink: int
    reach: float = 1.0  # how far across the chart they go
    label: str = ""  # written at its end
    band: Floats | None = None  # how far it reaches to each side of the values


def span(series: Sequence[Floats], *references: float | None) -> tuple[float, float]:
    """The range that holds all of these."""
    values = np.concatenate([*series, [each for each in references if each is not None]])
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)


def chart(
    curves: Sequence[Curve],
    width: int,
    height: int,
    limits: tuple[float, float],
    *,
    reference: float | None = None,
    dashed: Sequence[Curve] = (),
    marks: Sequence[float] = (),
    scale: Mapping[float, str] | None = None,
) -> list[Text]:
    """With a scale, or else its two ends, at the left; dashed references; and ┊ at each mark."""
    if height < 1 or (width := width - SCALE_WIDTH) < 2:
        return []
    glyphs, bits = _dots_of(THEME.get())
    shape = height * len(bits), width * len(bits[0])
    drawn, inks = np.zeros((height, width), np.int64), np.full((height, width), Ink.FAINT)
    for index, curve in enumerate(curves):
        own = _cells(_line(curve, shape, limits), bits)
        # Where curves share a character they take turns, so that none is hidden.
        shows = (own > 0) & ((drawn == 0) | (np.arange(width) % (index + 1) == 0))
        drawn, inks[shows] = drawn | own, curve.ink
    cells = glyphs[drawn]
    banded = np.any([_band(curve, shape, limits, bits) for curve in curves], axis=0)
    if not (tinted := THEME.get().depth >= PALETTE and THEME.get().dark is not None):
        cells[(cells == " ") & banded] = "░"  # there is no ground that is sure to suit
    grounds = np.broadcast_to(banded & tinted, cells.shape)
    for curve in dashed:
        dashes = _cells(_line(curve, shape, limits), bits) * (np.arange(width) % 2)
        free = (drawn == 0) & (dashes > 0)
        cells[free], inks[free] = glyphs[dashes[free]], curve.ink
    if reference is not None and limits[0] <= reference <= limits[1]:
        y = _level(np.array([reference]), shape[0], limits)[0] // len(bits)
        cells[y, drawn[y] == 0] = "╌"
    for x in (min(width - 1, int(mark * width)) for mark in marks):
        clear = drawn[:, x] == 0
        cells[clear, x], inks[clear, x] = "┊", Ink.MUTED
    _label(cells, inks, curves, limits)

    low, high = ("", "") if scale else _ends(*limits)
    ticks = [high, *[""] * (height - 2), low][:height] if low != high else [""] * height
    ticks[(height - 1) // 2] = ticks[(height - 1) // 2] or (high if low == high else "")
    for value, text in (scale or {}).items():
        ticks[_level(np.array([value]), shape[0], limits)[0].clip(0, shape[0] - 1) // len(bits)] = (
            text
        )
    return [
        line(muted(tick.rjust(SCALE_WIDTH - 1)), inked("│", Ink.FAINT), *_runs(*row))
        for tick, *row in zip(ticks, cells.tolist(), inks.tolist(), grounds.tolist(), strict=True)
    ]


def _dots_of(theme: Theme) -> tuple[Glyphs, Ints]:
    """The glyph for each sum of bits, and the bit for each dot of a character."""
    if theme.ascii:
        return np.array(list(" '.:")), _HALVES
    return (_BRAILLE, _BRAILLE_BITS) if theme.braille else (np.array(list(" ▀▄█")), _HALVES)


def _level(values: Floats, rows: int, limits: tuple[float, float]) -> Ints:
    """The row of dots for each value, from the top. Some may be just off the chart."""
    low, high = limits
    flat = np.isclose(low, high, rtol=1e-9, atol=1e-12)
    shares = np.full(len(values), 0.5) if flat else (high - values) / (high - low)
    levels = np.nan_to_num(shares).clip(-1, 2).round(6) * (rows - 1)
    return np.asarray(levels.round().clip(-1, rows), np.int64)


def _line(curve: Curve, shape: tuple[int, int], limits: tuple[float, float]) -> Flags:
    dots = np.zeros(shape, bool)
    length = min(shape[1], max(1, round(curve.reach * shape[1])))
    if len(curve.values):
        here = _level(_spread(curve.values, length), shape[0], limits)
        rise = np.diff(here, prepend=here[0])
        joins = here - rise + np.sign(rise)  # one dot short of the column before
        rows = np.arange(shape[0])[:, None]
        dots[:, :length] = (np.minimum(here, joins) <= rows) & (rows <= np.maximum(here, joins))
    return dots


def _band(curve: Curve, shape: tuple[int, int], limits: tuple[float, float], bits: Ints) -> Flags:
    """The characters whose middles it covers."""
    tall, wide = bits.shape
    covered = np.zeros((shape[0] // tall, shape[1] // wide), bool)
    if curve.band is not None:
        length = max(1, round(curve.reach * covered.shape[1]))
        edges = (_spread(curve.values + side * curve.band, length) for side in (1, -1))
        top, bottom = (_level(edge, shape[0], limits) for edge in edges)
        middles = np.arange(len(covered))[:, None] * tall + (tall - 1) / 2
        covered[:, :length] = (top <= middles) & (middles <= bottom)
    return covered


def _spread(values: Floats, length: int) -> Floats:
    values = binned(values, length)
    return np.asarray(
        np.interp(np.linspace(0, len(values) - 1, length), np.arange(len(values)), values)
    )


def _cells(dots: Flags, bits: Ints) -> Ints:
    tall, wide = bits.shape
    grouped = dots.reshape(len(dots) // tall, tall, -1, wide)
    return np.asarray((grouped * bits[:, None]).sum(axis=(1, 3)))


def _label(cells: Glyphs, inks: Ints, curves: Sequence[Curve], limits: tuple[float, float]) -> None:
    """Each label goes at its curve's end, or just before another that is already there."""
    (height, width), taken = cells.shape, set[tuple[int, int]]()
    for curve in (each for each in curves if each.label and len(each.values)):
        x = min(width - 1, round(curve.reach * width))
        levels = _level(_spread(curve.values, max(1, x)), 4 * height, limits)
        if len(shows := np.flatnonzero((levels >= 0) & (levels < 4 * height))):
            x = int(shows[-1]) + (x > 0)  # it may have run off the chart
        y = int(levels[x - 1].clip(0, 4 * height - 1)) // 4
        while (y, x) in taken and x:
            x -= 1
        taken.add((y, x))
        cells[y, x], inks[y, x] = curve.label, curve.ink


def _ends(low: float, high: float) -> tuple[str, str]:
    """Tiny or close ones get more digits, if that tells them apart."""
    room = SCALE_WIDTH - 1
    for told in (
        (short(low, room), short(high, room)),
        (number(low, 4), number(high, 4)),
        (f"{low:.0e}", f"{high:.0e}"),
    ):
        if told[0] != told[1] and max(map(len, told)) <= room:
            return told
    return short(low, room), short(high, room)


def _runs(glyphs: list[str], inks: list[int], tinted: list[bool]) -> list[Text]:
    stretches = groupby(zip(glyphs, inks, tinted, strict=True), key=lambda each: each[1:])
    return [
        inked("".join(each[0] for each in stretch), ink, paper=Ink.BAR if tint else None)
        for (ink, tint), stretch in stretches
    ]
