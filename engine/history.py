"""What happened in each episode, in bounded memory."""

from typing import Final

import numpy as np

from engine.arrays import Floats

# `return` is discounted, and `reward` is the plain sum. Falls are into traps and off cliffs.
COLUMNS: Final = ("episode", "return", "reward", "steps", "epsilon", "success", "falls")
WHOLE: Final = 100_000  # beyond this many episodes, only every 2nd, 4th, 8th… is kept
RECENT: Final = 100
_CHUNK: Final = 1024 * 7


class History:
    """`history["steps"]` is an array with an entry for each kept episode."""

    def __init__(self) -> None:
        self.stride = 1
        self.chunks: list[Floats] = []  # never changed once made, so snapshots share them
        self.tail = np.empty((0, len(COLUMNS)))  # the last episodes packed, none left out
        self.fresh: list[float | int] = []  # rows end to end, not yet packed

    def add(
        self,
        episode: int,
        return_: float,
        reward: float,
        steps: int,
        epsilon: float,
        success: bool,
        falls: int,
    ) -> None:
        row: list[float | int] = [episode, return_, reward, steps, epsilon, success, falls]
        self.fresh.extend(row)
        if len(self.fresh) == _CHUNK:
            self._pack()

    def __getitem__(self, column: str) -> Floats:
        fresh = self._fresh_rows()
        stride = self._stride_for(int(fresh[-1, 0]) + 1) if len(fresh) else self.stride
        parts = [*self.chunks, fresh[fresh[:, 0] % self.stride == 0]]
        values = np.concatenate([part[:, COLUMNS.index(column)] for part in parts])
        return values[:: stride // self.stride]

    def recent(self, column: str) -> Floats:
        """The last 100 episodes, with none left out."""
        rows = np.concatenate([self.tail, self._fresh_rows(RECENT)])
        return rows[-RECENT:, COLUMNS.index(column)]

    def recent_mean(self, column: str) -> float | None:
        """The mean over the last 100 episodes, or None before the first has ended."""
        values = self.recent(column)
        return float(values.mean()) if len(values) else None

    def _fresh_rows(self, most: int = _CHUNK) -> Floats:
        return np.array(self.fresh[-most * len(COLUMNS) :], float).reshape(-1, len(COLUMNS))

    def _stride_for(self, episodes: int) -> int:
        stride = self.stride
        while episodes > WHOLE * stride:
            stride *= 2
        return stride

    def _pack(self) -> None:
        rows = self._fresh_rows()
        self.fresh, self.tail = [], rows[-RECENT:].copy()
        self.chunks.append(rows[rows[:, 0] % self.stride == 0])
        stride = self._stride_for(int(rows[-1, 0]) + 1)
        if stride != self.stride or len(self.chunks) > 128:
            self.chunks = [np.concatenate(self.chunks)[:: stride // self.stride].copy()]
            self.stride = stride
