"""Means with 95% confidence intervals."""

import math
from typing import NamedTuple

import numpy as np

from engine.support.arrays import Floats, Ints

_Z = 1.959963984540054


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        return max(self.high - self.mean, self.mean - self.low)


def student_t(freedom: int) -> float:
    """The 97.5th percentile of Student's t, to three figures or better."""
    if freedom <= 6:
        return (12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469)[freedom - 1]
    z = _Z  # Fisher's expansion about the normal percentile
    terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return z + terms[0] / freedom + terms[1] / freedom**2 + third / freedom**3


def mean_of(values: Floats) -> Estimate:
    """Student's interval. One value, or an infinite one, gives no interval: NaN."""
    mean = float(values.mean()) if len(values) else math.nan
    if len(values) < 2 or not math.isfinite(mean):
        return Estimate(mean, math.nan, math.nan)
    reach = student_t(len(values) - 1) * float(values.std(ddof=1)) / math.sqrt(len(values))
    return Estimate(mean, mean - reach, mean + reach)


def median_of(values: Floats) -> Estimate:
    """The interval is between two of the values, by their ranks. With few, it is all of them."""
    ranked, n = np.sort(values).tolist(), len(values)
    if n < 2:
        return Estimate(ranked[0] if n else math.nan, math.nan, math.nan)
    outside = max(0, math.floor((n - _Z * math.sqrt(n)) / 2) - 1)
    return Estimate(ranked[n // 2], ranked[outside], ranked[-1 - outside])


def share_of(flags: Floats) -> Estimate:
    """Wilson's interval, which stays honest at 0% and 100%."""
    n = len(flags)
    if not n:
        return Estimate(math.nan, math.nan, math.nan)
    share = float(flags.mean())
    middle = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    reach = _Z * math.sqrt(share * (1 - share) / n + _Z**2 / (4 * n * n)) / (1 + _Z**2 / n)
    return Estimate(
        share, min(share, max(0.0, middle - reach)), max(share, min(1.0, middle + reach))
    )


class RunningCurve:
    """The mean of many curves and its band, without keeping them. Welford's method."""

    def __init__(self, points: int) -> None:
        self.points, self.count = points, 0
        self.mean = np.zeros(points)
        self._squares = np.zeros(points)

    def add(self, curve: Floats) -> None:
        """Curves may differ in length. Only the part that they all have is kept."""
        points = min(len(curve), len(self.mean))
        curve = curve[:points]
        self.mean = self.mean[:points]
        self._squares = self._squares[:points]
        self.count += 1
        surprise = curve - self.mean
        self.mean = self.mean + surprise / self.count
        self._squares += surprise * (curve - self.mean)

    @property
    def reach(self) -> Floats:
        """Half the width of the 95% band."""
        if self.count < 2:
            return np.zeros_like(self.mean)
        return student_t(self.count - 1) * np.sqrt(self._squares / (self.count - 1) / self.count)


def binned(values: Floats, bins: int) -> Floats:
    """The means of up to `bins` stretches of nearly equal length."""
    if len(values) <= bins:
        return values
    edges = np.arange(bins + 1) * len(values) // bins
    return np.add.reduceat(values, edges[:-1]) / np.diff(edges)


def rolling(values: Floats, window: int | Ints) -> Floats:
    """The mean of each value and those just before it, `window` in all."""
    sums, ends = np.r_[0, values.cumsum()], np.arange(1, len(values) + 1)
    starts = np.maximum(0, ends - window)
    return np.asarray((sums[ends] - sums[starts]) / (ends - starts))
