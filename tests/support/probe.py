"""Drive a terminal program as a black box in a real pty (Linux, pyte).

pyte is slow enough to throttle a busy program by itself. For timing heavy output
pass ``emulate=False`` and use ``wait_for_bytes``. pyte has no alternate screen:
look in ``raw()`` to check that a program restored the terminal.
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import re
import select
import signal
import subprocess
import termios
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

import pyte

_QUERY = re.compile(rb"\x1b\[([56])n")
_UNFINISHED = re.compile(rb"\x1b(?:\[[0-?]{0,64}[ -/]{0,2})?\Z")
# Private sequences that pyte would print, misread or raise on.
_UNSUPPORTED = re.compile(rb"\x1b\[(?:[<=>][0-9;]*[@-~]|\?[0-9;]*[mnrsu])")


class PtyProbe:
    """A command running as session leader on its own controlling terminal.

    ``env`` is laid over a minimal environment; a value of None removes a name.
    ``rate`` limits reading in bytes/s (None: no limit; 0: stalled) and, like
    ``answer`` (reply to status and cursor queries), may be changed at any time.
    With ``emulate=False`` there is no screen, and the cursor is reported at 1;1.
    """

    def __init__(
        self,
        argv: Sequence[str],
        cols: int = 80,
        rows: int = 24,
        *,
        env: Mapping[str, str | None] | None = None,
        cwd: str | Path | None = None,
        rate: float | None = None,
        emulate: bool = True,
        answer: bool = True,
    ) -> None:
        self.rate = rate
        self.answer = answer
        self.screen = pyte.Screen(cols, rows)
        self.lock = threading.Condition()  # hold it while reading ``screen``
        self._stream = pyte.ByteStream(self.screen) if emulate else None
        self._raw = bytearray()
        self._held = b""
        self._sent_at = 0
        self._stop = threading.Event()
        merged = {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": os.environ.get("HOME"),
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            **(env or {}),
        }
        self._fd, slave = os.openpty()
        try:
            self.resize(cols, rows)
            self.started = time.monotonic()
            self.process = subprocess.Popen(
                argv,
                stdin=slave,
                stdout=slave,
                stderr=slave,
                cwd=cwd,
                env={k: v for k, v in merged.items() if v is not None},
                start_new_session=True,
                preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            )
        except BaseException:
            os.close(self._fd)
            raise
        finally:
            os.close(slave)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc: object) -> None:
        self.close()

    def _read(self) -> None:
        while not self._stop.is_set():
            rate = self.rate
            if rate == 0:
                self._stop.wait(0.005)
                continue
            if not select.select([self._fd], [], [], 0.02)[0]:
                continue
            try:
                data = os.read(self._fd, max(1, int(rate / 200)) if rate else 65536)
            except OSError:  # EIO: nobody has the terminal open any more
                return
            if not data:
                return
            due = time.monotonic() + (len(data) / rate if rate else 0)
            with self.lock:
                self._raw += data
                self._interpret(data)
                self.lock.notify_all()
            time.sleep(max(0, due - time.monotonic()))

    def _interpret(self, data: bytes) -> None:
        data = self._held + data
        unfinished = _UNFINISHED.search(data, max(0, len(data) - 70))
        cut = unfinished.start() if unfinished else len(data)
        data, self._held = data[:cut], data[cut:]
        for index, part in enumerate(_QUERY.split(data)):
            if index % 2 == 0:
                if self._stream:
                    self._stream.feed(_UNSUPPORTED.sub(b"", part))
            elif self.answer:
                cursor = self.screen.cursor
                at = cursor.y + 1, min(cursor.x + 1, self.screen.columns)
                with contextlib.suppress(OSError):
                    os.write(self._fd, b"\x1b[0n" if part == b"5" else b"\x1b[%d;%dR" % at)

    def send(self, keys: str | bytes) -> float:
        """Type ``keys``; return the time of sending, for use as ``since``."""
        self._sent_at, now = len(self._raw), time.monotonic()
        os.write(self._fd, keys.encode() if isinstance(keys, str) else keys)
        return now

    def text(self) -> str:
        """The screen as lines of plain text."""
        with self.lock:
            return "\n".join(line.rstrip() for line in self.screen.display)

    def raw(self, start: int = 0) -> bytes:
        """Everything read from byte offset ``start`` on."""
        with self.lock:
            return bytes(self._raw[start:])

    @property
    def bytes_read(self) -> int:
        return len(self._raw)

    def wait_for(self, regex: str, timeout: float = 5, since: float | None = None) -> float:
        """Seconds from ``since`` (default: now) until the screen matches ``regex``."""
        pattern = re.compile(regex, re.MULTILINE)
        return self._wait(lambda: bool(pattern.search(self.text())), regex, timeout, since)

    def wait_for_bytes(
        self, needle: bytes, timeout: float = 5, since: float | None = None
    ) -> float:
        """Like ``wait_for``, for literal bytes read after the last ``send``."""
        start = self._sent_at

        def found() -> bool:
            nonlocal start
            hit = self._raw.find(needle, start) >= 0
            start = max(start, len(self._raw) - len(needle))
            return hit

        return self._wait(found, needle, timeout, since)

    def _wait(
        self, done: Callable[[], bool], what: object, timeout: float, since: float | None
    ) -> float:
        since = time.monotonic() if since is None else since
        with self.lock:
            if not self.lock.wait_for(done, timeout):
                raise TimeoutError(f"{what!r} not seen in {timeout} s; screen:\n{self.text()}")
        return time.monotonic() - since

    def wait_exit(self, timeout: float = 5) -> int | None:
        """Exit status (negative: ended by that signal), or None if still running."""
        try:
            status = self.process.wait(timeout)
        except subprocess.TimeoutExpired:
            return None
        self._reader.join(0.5)
        return status

    def resize(self, cols: int, rows: int) -> None:
        """Change the window size; the kernel sends SIGWINCH."""
        with self.lock:
            self.screen.resize(rows, cols)
            termios.tcsetwinsize(self._fd, (rows, cols))

    def hang_up(self) -> None:
        """Close the terminal, as a dropped connection does."""
        if not self._stop.is_set():
            self._stop.set()
            self._reader.join()
            os.close(self._fd)
            self._fd = -1

    def _stats(self) -> list[list[str]]:
        """The /proc/PID/stat fields, from 'state' on, of the command and its descendants."""
        pids, stats = [str(self.process.pid)], []
        for pid in pids:
            with contextlib.suppress(OSError):
                stats.append(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split())
                for children in Path(f"/proc/{pid}/task").glob("*/children"):
                    pids += children.read_text().split()
        return stats

    def cpu_time(self) -> float:
        """User plus system seconds of the running command and its descendants."""
        ticks = sum(int(n) for stat in self._stats() for n in stat[11:15])
        return ticks / os.sysconf("SC_CLK_TCK")

    def rss(self) -> int:
        """Resident bytes, summed over the same processes (shared pages count in each)."""
        return sum(int(stat[21]) for stat in self._stats()) * os.sysconf("SC_PAGE_SIZE")

    def close(self) -> None:
        """Kill the command's process group if it still runs, and free the pty."""
        if self.process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.hang_up()
        self.process.wait()
