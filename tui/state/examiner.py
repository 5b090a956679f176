"""Judging in a process of its own. There it holds up no key, and a player's code harms nothing."""

import faulthandler
import json
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from engine.game.answer import Answer
from engine.game.judge import SEEDS, Mark, marks
from engine.game.level import Level
from engine.game.reading import read
from tui.state.last_words import last_words


class Examination:
    """What the player's rule prints in its first run goes to `prints`, or else to stderr."""

    def __init__(
        self, level: Level, answer: Answer, first_seed: int, prints: IO[bytes] | None = None
    ) -> None:
        self._level, self._file = level, answer.file or str(level.starter)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", __name__],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=prints,
            start_new_session=True,  # Ctrl+C is for us
        )
        self._job = pickle.dumps((level.source, answer, first_seed))

    def __iter__(self) -> Iterator[Mark]:
        """Each waits for its seed."""
        with self._process as process:
            assert process.stdin and process.stdout
            try:
                with suppress(BrokenPipeError):
                    process.stdin.write(self._job)
                yield from self._read(process.stdout)
            finally:
                process.kill()

    def stop(self) -> None:
        self._process.kill()

    def _read(self, lines: IO[bytes]) -> Iterator[Mark]:
        for _ in range(SEEDS):
            if not (line := lines.readline()).startswith(b"["):
                dump = (line + lines.read()).decode(errors="replace")
                overdue = f"one run took over {self._level.patience} s."
                yield Mark(error=last_words(dump, self._file, overdue))
                return
            yield (mark := Mark(*json.loads(line)))
            if mark.error:
                return


def _end_with_the_game(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(0)


def main() -> None:
    source, answer, first_seed = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_the_game, args=[os.dup(0)], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    level, results = read(source), os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    faulthandler.enable(results)

    def wind_up() -> None:
        if level.starter:
            faulthandler.dump_traceback_later(level.patience, exit=True, file=results)

    wind_up()
    for mark in marks(level, answer, range(first_seed, first_seed + SEEDS), before_a_run=wind_up):
        sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
        print(json.dumps(mark), file=results, flush=True)


if __name__ == "__main__":
    main()
