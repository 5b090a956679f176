"""Ctrl+C, SIGTERM and a hang-up all mean the same: stop, and keep what there is."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tui.cli.output import Output, discard
from tui.terminal.system import stop_signals

_GRACE = 10  # seconds to save in, before a second Ctrl+C is obeyed


@dataclass
class Stop:
    status: int = 0  # what to exit with, once a signal has come
    urgent: bool = False
    saved: bool = False  # nothing is left to lose
    since: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.status)

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """In here there is nothing to finish, so a signal leaves the block straight away."""
        self.urgent = True
        try:
            yield
        except KeyboardInterrupt:
            self.status = self.status or 128 + signal.SIGINT
        finally:
            self.urgent = False

    @contextmanager
    def terminal_may_be_gone(self, out: Output) -> Iterator[None]:
        """After a hang-up, a report that cannot be printed does not change the exit status."""
        try:
            yield
            out.stream.flush()
        except OSError:
            if not self:
                raise
            discard(out.stream)


@contextmanager
def noting_signals() -> Iterator[Stop]:
    """Signals are only noted, so that work stops where it can be saved."""
    stop = Stop()

    def note(number: int, _: object) -> None:
        if stop:
            now = number == signal.SIGINT and (stop.saved or time.monotonic() > stop.since + _GRACE)
        else:
            stop.status, stop.since, now = 128 + number, time.monotonic(), stop.urgent
        if now:
            raise KeyboardInterrupt

    previous = {number: signal.signal(number, note) for number in stop_signals()}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
