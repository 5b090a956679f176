"""A progress bar with the time left, on stderr. Quick jobs never see it."""

import sys
import time
from collections import deque

from tui.cli.output import Output

_WIDTH = 20


class ProgressBar:
    def __init__(self, out: Output, noun: str, total: int, done: float = 0) -> None:
        self._out, self._noun, self._total = out, noun, total
        self._live = sys.stderr.isatty()
        self._seen = deque([(time.monotonic(), done)], maxlen=40)
        self._due = time.monotonic() + (0.2 if self._live else 1.0)
        self._drawn = False

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn and self._live:
            self._out.aside("\r\x1b[K")

    def update(self, done: float) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due, self._drawn = now + (0.2 if self._live else 15), True
        then, before = self._seen[0]
        self._seen.append((now, done))
        left = (self._total - done) * (now - then) / max(done - before, 1e-9)
        filled = int(_WIDTH * done / self._total)
        line = self._out.text(
            f"{'█' * filled}{'░' * (_WIDTH - filled)} {done / self._total:4.0%}  "
            f"{self._noun} {int(done):,}/{self._total:,}  {_duration(left)} left"
        )
        self._out.aside(f"\r{line}\x1b[K" if self._live else f"{line}\n")


def _duration(seconds: float) -> str:
    for unit, size in ("days", 86400), ("h", 3600), ("min", 60):
        if seconds >= 2 * size:
            return f"{min(seconds / size, 9999):,.0f} {unit}"
    return f"{seconds:.0f} s"
