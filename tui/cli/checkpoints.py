"""Where `train --save` keeps a run until it has finished, against a kill or a power cut."""

import itertools
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engine.errors import QmazeError
from engine.support.files import is_stream
from tui.cli.output import Output

SECONDS = 30
_LONGEST_STEM = 50  # of four-byte characters, which still leaves room in a file's name


class Checkpoints:
    """They go to the file that was asked for, unless they would replace some other run there."""

    def __init__(self, asked: Path, resumed: Path | None, write: Callable[[Path], None]) -> None:
        self._asked, self._resumed, self._write = asked, resumed, write
        self._place: Path | None = None
        self._kept_at = time.monotonic()

    def place(self) -> Path:
        """It is chosen when it is first needed, since another `train` may be at work here too."""
        self._place = self._place or (self._asked if self._may_replace() else self._spare())
        return self._place

    def keep_if_due(self, out: Output) -> None:
        if time.monotonic() - self._kept_at < SECONDS or is_stream(self._asked):
            return
        with suppress(OSError, QmazeError):  # the last save will say what is wrong
            first = self._place is None
            self._write(place := self.place())
            if first and place != self._asked:
                out.complain(f"Until it has finished, this run is kept in {place}")
        self._kept_at = time.monotonic()

    def tidy(self) -> None:
        """Once the run is saved whole."""
        if self._place and self._place != self._asked:
            with suppress(OSError):
                self._place.unlink()

    def _may_replace(self) -> bool:
        path, resumed = self._asked, self._resumed
        return is_stream(path) or not path.is_file() or bool(resumed and path.samefile(resumed))

    def _spare(self) -> Path:
        stem = f"{self._asked.stem[:_LONGEST_STEM]}-unfinished"
        for number in itertools.count(1):
            spare = self._asked.with_stem(f"{stem}-{number}" if number > 1 else stem)
            with suppress(FileExistsError):
                spare.touch(exist_ok=False)
                break
        return spare
