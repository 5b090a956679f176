"""Ctrl+C, SIGTERM and a hang-up all mean the same: stop, and keep what there is."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tui.cli.output import Output, discard
from tui.system import stop_signals


@dataclass
class Stop:
    status: int = 0  # what to exit with, once a signal has come
    urgent: bool = False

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
    """Signals are only noted, so work stops where it can be saved. A second Ctrl+C is obeyed."""
    stop = Stop()

    def note(number: int, _: object) -> None:
        now = number == signal.SIGINT if stop else stop.urgent
        stop.status = stop.status or 128 + number
        if now:
            raise KeyboardInterrupt

    previous = {number: signal.signal(number, note) for number in stop_signals()}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
