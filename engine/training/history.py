"""What happened in each episode, in bounded memory."""

from collections.abc import Iterator
from typing import Any, Final

import numpy as np

from engine.support.arrays import Floats

# `return` is discounted, and `reward` is the plain sum. Falls are into traps and off cliffs.
COLUMNS: Final = ("episode", "return", "reward", "steps", "epsilon", "success", "falls")
_KINDS: Final[dict[str, type]] = {"episode": int, "steps": int, "success": bool, "falls": int}
WHOLE: Final = 100_000  # beyond this many episodes, only every 2nd, 4th, 8th… is kept
RECENT: Final = 100
_CHUNK: Final = 1024 * len(COLUMNS)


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
        index, width = COLUMNS.index(column), len(COLUMNS)
        fresh, stride = self.fresh[index::width], self.stride
        if fresh:
            first = int(self.fresh[0])
            stride = self._stride_for(first + len(fresh))
            fresh = fresh[-first % self.stride :: self.stride]
        values = np.concatenate([*(each[:, index] for each in self.chunks), np.array(fresh, float)])
        return values[:: stride // self.stride]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """A row for each kept episode, as `pandas.DataFrame` takes them."""
        columns = [self[name].astype(_KINDS.get(name, float)).tolist() for name in COLUMNS]
        return iter([dict(zip(COLUMNS, row, strict=True)) for row in zip(*columns, strict=True)])

    def __repr__(self) -> str:
        return f"<History of {len(self['episode']):,} episodes: {', '.join(COLUMNS)}>"

    def recent(self, column: str) -> Floats:
        """The last 100 episodes, with none left out."""
        index, width = COLUMNS.index(column), len(COLUMNS)
        fresh = self.fresh[-RECENT * width :][index::width]
        return np.concatenate([self.tail[:, index], np.array(fresh, float)])[-RECENT:]

    def recent_mean(self, column: str) -> float | None:
        """The mean over the last 100 episodes, or None before the first has ended."""
        values = self.recent(column)
        return float(values.mean()) if len(values) else None

    def _stride_for(self, episodes: int) -> int:
        stride = self.stride
        while episodes > WHOLE * stride:
            stride *= 2
        return stride

    def _pack(self) -> None:
        rows = np.array(self.fresh, float).reshape(-1, len(COLUMNS))
        self.fresh, self.tail = [], rows[-RECENT:].copy()
        self.chunks.append(rows[rows[:, 0] % self.stride == 0])
        stride = self._stride_for(int(rows[-1, 0]) + 1)
        if stride != self.stride or len(self.chunks) > 128:
            self.chunks = [np.concatenate(self.chunks)[:: stride // self.stride].copy()]
            self.stride = stride
