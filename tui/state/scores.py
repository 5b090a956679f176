"""The player's stars and best answers, in one file that any number of sessions may share."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from engine.game.level import Level
from engine.support.files import replacing
from tui.terminal.system import state_folder

FORMAT, VERSION = "qmaze-progress", 1
_STALE = 2.0  # seconds. A write takes milliseconds, so a lock this old was left by a crash


class Best(NamedTuple):
    stars: int = 0
    cost: int = 0
    answer: str = ""

    @property
    def rank(self) -> tuple[int, int]:
        return self.stars, -self.cost


def key_of(level: Level) -> str:
    source = level.source
    return (
        source.name if source.ours else str(Path(source.folder, Path(source.name).name).resolve())
    )


class Scores:
    def __init__(self) -> None:
        self.path = state_folder() / "progress.json"
        self.best: dict[str, Best] = {}
        self.problem = ""  # to tell the player
        self.sync()

    def of(self, key: str) -> Best:
        return self.best.get(key, Best())

    def record(self, key: str, best: Best) -> None:
        self._keep(key, best)
        self.sync()

    def sync(self) -> None:
        """Take in what other sessions have won, and write out anything that the file lacks."""
        try:
            if self.best or self.path.exists():
                with self._locked():
                    self._merge()
        except OSError as error:
            self.problem = f"Could not keep your stars in {self.path}: {error.strerror}."

    def _keep(self, key: str, best: Best) -> None:
        self.best[key] = max(self.of(key), best, key=lambda each: each.rank)

    def _merge(self) -> None:
        if (stored := self._stored()) is None:
            return
        for key, best in stored.items():
            self._keep(key, best)
        if self.best != stored:
            levels = {key: best._asdict() for key, best in self.best.items()}
            with replacing(self.path) as file:
                whole = {"format": FORMAT, "version": VERSION, "levels": levels}
                file.write(json.dumps(whole, indent=1).encode())

    def _stored(self) -> dict[str, Best] | None:
        """None if the file is not ours to write."""
        try:
            whole = json.loads(self.path.read_bytes())
            if whole["format"] == FORMAT and whole["version"] > VERSION:
                self.problem = f"{self.path} is from a later qmaze, so this one keeps no stars."
                return None
            return {key: _checked(Best(**each)) for key, each in whole["levels"].items()}
        except FileNotFoundError:
            return {}
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            aside = self.path.with_name(f"progress-damaged-{time.time_ns()}.json")
            self.path.rename(aside)
            self.problem = f"Your progress file was damaged. It is set aside as {aside}."
            return {}

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        lock, patience = self.path.with_suffix(".lock"), time.monotonic() + _STALE
        while time.monotonic() < patience:
            with suppress(FileExistsError):
                lock.touch(exist_ok=False)
                break
            time.sleep(0.005)
        try:
            yield
        finally:
            lock.unlink(missing_ok=True)


def _checked(best: Best) -> Best:
    if tuple(map(type, best)) != (int, int, str) or not 0 <= best.stars <= 3:
        raise ValueError
    return best
