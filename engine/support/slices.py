"""Cutting training into slices of a set time, whatever one step costs."""

import time
from collections.abc import Callable


class Slicer:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.steps = 16

    def run(self, advance: Callable[[int], object], most: float = float("inf")) -> int:
        """Call `advance` with as many steps as should fill a slice, up to `most`."""
        steps = int(min(self.steps, most))
        began = time.perf_counter()
        advance(steps)
        took = max(time.perf_counter() - began, 1e-6)
        if steps == self.steps or took > self.seconds:
            self.steps = max(1, int(steps * min(2.0, max(0.25, self.seconds / took))))
        return steps
