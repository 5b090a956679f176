"""All that differs between operating systems. Nothing else in qmaze makes a POSIX-only call."""

import asyncio
import os
import select
import signal
import sys
from collections.abc import Callable
from pathlib import Path

POSIX = sys.platform != "win32"


def state_folder() -> Path:
    chosen = Path(os.environ.get("XDG_STATE_HOME" if POSIX else "LOCALAPPDATA", ""))
    return (chosen if chosen.is_absolute() else Path("~/.local/state").expanduser()) / "qmaze"


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_termination(handler: Callable[[int], None]) -> None:
    """Call `handler` with the signal's number, on the event loop and so between two steps."""
    if POSIX:
        for number in signal.SIGHUP, signal.SIGTERM, signal.SIGINT:
            asyncio.get_running_loop().add_signal_handler(number, handler, number)


def read_terminal(descriptor: int, timeout: float) -> bytes | None:
    """What has been typed, if anything has; None once the terminal has gone."""
    try:
        if not select.select([descriptor], [], [], timeout)[0]:
            return b""
        return os.read(descriptor, 4096) or None
    except OSError:
        return None
