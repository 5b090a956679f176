"""Random numbers. Each purpose has its own stream, so that one never disturbs another."""

import math
from typing import Final

import numpy as np

from engine.support.native import Whole

EXPLORATION: Final = 1
WIND: Final = 2
STARTS: Final = 3
LEARNER: Final = 4
GLOBAL: Final = 5  # `random` and `np.random`, in a user's learner
NOISE: Final = 6  # on rewards

# A roll is a whole number below SIDES, the largest size that Python does quick sums with.
SIDES: Final = 1 << 30
BLOCK: Final = 8192


class Stream:
    """Rolls, drawn a block at a time. Block n depends only on (seed, purpose, n)."""

    def __init__(self, seed: int, purpose: int, position: int = 0) -> None:
        self.seed = seed
        self.purpose = purpose
        self.position = position
        self._number = -1
        self._rolls: list[int] = []

    def block(self, number: int) -> list[int]:
        """BLOCK rolls and a spare, for the choice that follows a block's last step."""
        if number != self._number:
            bits = np.random.PCG64([self.seed, self.purpose, number]).random_raw(BLOCK + 1)
            self._number, self._rolls = number, (bits >> np.uint64(34)).tolist()
        return self._rolls

    def below(self, count: Whole) -> Whole:
        """The next roll, as one of 0 … count − 1."""
        roll = self.block(self.position // BLOCK)[self.position % BLOCK]
        self.position += 1
        return roll % count

    def take(self, count: Whole) -> list[int]:
        """The next so many rolls, far more quickly than one at a time."""
        first = self.position % BLOCK
        if first + count > BLOCK:
            return [self.below(SIDES) for _ in range(count)]
        rolls = self.block(self.position // BLOCK)[first : first + count]
        self.position += count
        return rolls

    def normal(self) -> float:
        """A draw from the standard normal distribution, by Box and Muller's method."""
        radius = math.sqrt(-2 * math.log((float(self.below(SIDES)) + 0.5) / SIDES))
        return radius * math.cos(2 * math.pi * float(self.below(SIDES)) / SIDES)
