"""Long calls from Python: their progress, and what Ctrl+C leaves of them."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from engine.errors import QmazeError
from engine.support.progress import ProgressBar

_kept: list[Any] = []


def interrupted() -> Any:
    """The run or the sweep that Ctrl+C last stopped, with all that it had done."""
    if not _kept:
        raise QmazeError("No run or sweep has been interrupted.")
    return _kept[0]


@contextmanager
def long_call(
    work: object, noun: str, total: int, shown: bool
) -> Iterator[Callable[[float], None]]:
    """Tell it how much is done whenever `work` is whole. Ctrl+C waits for that, but only once."""
    pressed: list[int] = []
    usual = threading.current_thread() is threading.main_thread()
    usual = usual and signal.getsignal(signal.SIGINT) is signal.default_int_handler

    def note(number: int, _: object) -> None:
        pressed.append(number)
        if pressed[1:]:
            raise KeyboardInterrupt

    def tell(done: float) -> None:
        bar.update(done)
        if pressed:
            raise KeyboardInterrupt

    if usual:
        signal.signal(signal.SIGINT, note)
    try:
        with ProgressBar(_write if shown else lambda _: None, noun, total) as bar:
            yield tell
        if pressed:
            raise KeyboardInterrupt
    except KeyboardInterrupt as stop:
        _kept[:] = [work]
        stop.add_note(f"engine.interrupted() has the work so far: {work!r:.200}")
        raise
    finally:
        if usual:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _write(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)
