"""The installed `qmaze`, in a real pseudo-terminal."""

import re
import sys
import time
from pathlib import Path

from tests.support.probe import PtyProbe

QMAZE = str(Path(sys.executable).with_name("qmaze"))
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
ESCAPE = "\x1b[27u"  # unlike a bare ESC, this is never taken for the start of something longer
LEAVE_SCREEN = b"\x1b[?1049l"


def launch(home, *args, cols=80, rows=24, env=None, **options):
    """Start the app with its state kept under `home`, and wait for its first screen."""
    env = {"XDG_STATE_HOME": str(home), **(env or {})}
    probe = PtyProbe([QMAZE, *args], cols, rows, env=env, cwd=home, **options)
    try:
        word = "quits" if cols < 60 else "Help"
        if options.get("emulate", True):
            probe.wait_for(word, 30)  # on a slow link, a word can be split between two frames
        else:
            probe.wait_for_bytes(word.encode(), 30)
    except BaseException:
        probe.close()
        raise
    return probe


def count(probe, what):
    """The panel's count of episodes or steps."""
    return int(re.search(rf"\b{what} ([\d,]+)", probe.text())[1].replace(",", ""))


def settle(probe, quiet=0.5, timeout=30):
    """Wait until nothing has been sent for a while."""
    deadline, seen = time.monotonic() + timeout, -1
    while seen != probe.bytes_read:
        assert time.monotonic() < deadline, "the screen never settled"
        seen = probe.bytes_read
        time.sleep(quiet)


def cells(probe):
    """Every cell as it looks: the ink of a blank can't be seen."""
    with probe.lock:
        screen = probe.screen
        return [
            [
                (c.data, c.bg, c.reverse, (c.fg, c.bold) if c.data != " " or c.reverse else None)
                for c in (screen.buffer[y][x] for x in range(screen.columns))
            ]
            for y in range(screen.lines)
        ]
