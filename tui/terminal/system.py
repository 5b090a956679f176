"""The process and its operating system. Nothing else in qmaze makes a POSIX-only call."""

import faulthandler
import gc
import os
import select
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import FrameType
lazy import asyncio
lazy import resource
lazy import subprocess

POSIX = sys.platform != "win32"
# Forked workers start at once, and need no helper process that a hang-up could kill under them.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# Given a stack dump, this puts the terminal right and shows the deepest line.
_LAST_WORDS = r"""
trap '' INT TERM HUP
read -r _ && read -r place || exit 0
[ -t 2 ] && stty sane <&2
[ -t 2 ] && printf '\033[<u\033[?1049l\033[?25h' >&2
[ -t 2 ] && printf '\033[?%sl' 1000 1002 1003 1004 1006 1015 2004 2048 >&2
[ -t 2 ] && printf '\033[?7h\033[m\n' >&2
printf 'qmaze: this call never returned, and could not be stopped:\n  %s\n' "$place" >&2
"""


@contextmanager
def no_collections() -> Iterator[None]:
    """Importing makes many objects and no garbage, so looking for some only slows the start."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def state_folder() -> Path:
    chosen = Path(os.environ.get("XDG_STATE_HOME" if POSIX else "LOCALAPPDATA", ""))
    return (chosen if chosen.is_absolute() else Path("~/.local/state").expanduser()) / "qmaze"


def stop_signals() -> list[int]:
    """Those that ask a process to end, less any that it was told to ignore, as by nohup."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if POSIX:
        numbers.append(signal.SIGHUP)
    return [each for each in numbers if signal.getsignal(each) is not signal.SIG_IGN]


def main_thread_nudge(handler: Callable[[FrameType | None], None]) -> Callable[[], None] | None:
    """A way to have the main thread call `handler` at once, whatever it is doing."""
    if not POSIX:
        return None
    signal.signal(signal.SIGUSR2, lambda _, frame: handler(frame))
    return partial(signal.pthread_kill, threading.get_ident(), signal.SIGUSR2)


@contextmanager
def dead_mans_handle(seconds: float) -> Iterator[Callable[[], object]]:
    """End the process if it computes for this long without a call of what is yielded.

    No Python runs during one call of C, such as `sum(count())`, so only the system can do this.
    """
    if not POSIX:
        yield lambda: None
        return

    with subprocess.Popen(["sh", "-c", _LAST_WORDS], stdin=subprocess.PIPE) as witness:
        assert witness.stdin
        faulthandler.register(signal.SIGVTALRM, witness.stdin, all_threads=False, chain=True)
        try:
            yield partial(signal.setitimer, signal.ITIMER_VIRTUAL, seconds)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            faulthandler.unregister(signal.SIGVTALRM)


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


def take_keys_from_terminal() -> None:
    """Once all that was piped in has been read. With no terminal, the app will say so."""
    with suppress(OSError):
        os.dup2(os.open(os.ttyname(1) if POSIX else "CONIN$", os.O_RDWR), 0)


def stand_apart(memory: int) -> None:
    """Lead a group of processes, each with at most so many bytes."""
    if POSIX:
        os.setsid()
        with suppress(ValueError, OSError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def end_group(leader: int) -> None:
    if POSIX:
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
