"""Keeping a session's work in the user's state folder. Each session has a file of its own."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engine.errors import QmazeError
from engine.saving import storage
from tui.state.session import Session
from tui.terminal.system import state_folder

EVERY = 30.0
NEWEST, HAND_MADE, LARGEST = 20, 100, 5  # how many files are kept: the latest, then of the rest


def saves() -> list[Path]:
    """The autosaves, newest first."""
    try:
        files = (state_folder() / "autosave").glob("*.qmaze")
        return sorted(files, key=lambda file: file.stat().st_mtime_ns, reverse=True)
    except OSError:
        return []


class Autosave:
    def __init__(self, session: Session) -> None:
        self.path = (
            state_folder() / "autosave" / f"{time.strftime('%F-%H%M%S')}-{os.getpid()}.qmaze"
        )
        self.written = False
        self.problem = ""
        self._session = session
        self._saved = self._stamp()
        self._lock = threading.Lock()

    def prepare(self) -> Callable[[], None] | None:
        """Freeze the session, if it has new work. What is returned writes it, on any thread."""
        stamp = self._stamp()
        if stamp == self._saved:
            return None
        groups = self._session.groups()
        if not any(each.worked for group in groups for each in group):
            return None

        def write() -> None:
            with self._lock:
                if self._latest is not write:
                    return
                first = not self.written
                try:
                    self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                    storage.write(groups, self.path)
                    self._saved, self.written, self.problem = stamp, True, ""
                    if left_out := storage.shortfall(groups):
                        self.problem = f"{left_out} All else is saved."
                    if first:
                        _prune()
                except (OSError, QmazeError) as error:
                    cause = error.strerror if isinstance(error, OSError) else error
                    self.problem = f"Could not autosave in {self.path.parent}: {cause}"

        self._latest = write  # so that an older write that is slow to start never wins
        return write

    def save_now(self) -> None:
        if write := self.prepare():
            write()

    def _stamp(self) -> tuple[int, ...]:
        return self._session.changes, *(each.run.steps for each in self._session.tracked_runs)


def _prune() -> None:
    older = saves()[NEWEST:]
    made = list(filter(_holds_handiwork, older))[:HAND_MADE]
    with suppress(OSError):  # another session is pruning too
        rest = sorted(set(older) - set(made), key=lambda file: file.stat().st_size, reverse=True)
        for file in rest[LARGEST:]:
            file.unlink(missing_ok=True)


def _holds_handiwork(file: Path) -> bool:
    try:
        return storage.holds_handiwork(file)
    except QmazeError:
        return False
