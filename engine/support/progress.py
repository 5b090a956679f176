"""A progress bar with the time left, on stderr. Quick jobs never see it."""

import sys
import time
from collections import deque
from collections.abc import Callable

_WIDTH = 20


class ProgressBar:
    def __init__(self, write: Callable[[str], object], noun: str, total: int) -> None:
        self._write, self._noun, self._total = write, noun, total
        self._live = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._seen = deque([(time.monotonic(), 0.0)], maxlen=40)
        self._width = 0
        self._due = time.monotonic() + (0.2 if self._live else 1.0)

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width and self._live:
            self._write(f"\r{' ' * self._width}\r")

    def update(self, done: float) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + (0.2 if self._live else 15)
        then, before = self._seen[0]
        self._seen.append((now, done))
        left = (self._total - done) * (now - then) / max(done - before, 1e-9)
        filled = int(_WIDTH * done / self._total)
        line = (
            f"{'█' * filled}{'░' * (_WIDTH - filled)} {done / self._total:4.0%}  "
            f"{self._noun} {int(done):,}/{self._total:,}  {_duration(left)} left"
        )
        self._width = max(self._width, len(line))
        self._write(f"\r{line:<{self._width}}" if self._live else f"{line}\n")


def _duration(seconds: float) -> str:
    for unit, size in ("days", 86400), ("h", 3600), ("min", 60):
        if seconds >= 2 * size:
            return f"{min(seconds / size, 9999):,.0f} {unit}"
    return f"{seconds:.0f} s"
