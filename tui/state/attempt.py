"""One try at a level: the seeds that are being judged, as they tick in."""

import tempfile
import time
from collections.abc import Callable

from engine.game.answer import Answer
from engine.game.judge import SEEDS, Mark, Result
from engine.game.level import Level
from tui.state.examiner import Examination
from tui.state.jobs import BackgroundJob

_TICKS_A_SECOND = 14
_PRINTED = 400  # bytes of it are kept


class Attempt:
    def __init__(
        self, level: Level, answer: Answer, seed: int, judged: Callable[[Result], None]
    ) -> None:
        self.level, self.answer, self._judged = level, answer, judged
        self.marks: list[Mark] = []
        self.hurried, self.printed = False, ""
        self._cost, self._began = level.cost(answer), time.monotonic()
        self._prints = tempfile.TemporaryFile()  # noqa: SIM115 (it is closed with the last mark)
        self._examination = Examination(level, answer, seed, self._prints)
        self._coming, self._over = iter(self._examination), False

    @property
    def result(self) -> Result:
        """Of the marks that have been shown."""
        due = int((time.monotonic() - self._began) * _TICKS_A_SECOND)
        at_once = self.hurried or any(each.error for each in self.marks)
        return Result(self.level, self.marks if at_once else self.marks[:due], self._cost)

    @property
    def decided(self) -> bool:
        result = self.result
        return len(result.marks) == SEEDS or bool(result.error)

    def follow(self, job: BackgroundJob) -> None:
        def keep(mark: Mark | None) -> None:
            if mark is None:
                self._finish()
            else:
                self.marks.append(mark)
                if len(self.marks) == SEEDS:
                    self._judged(Result(self.level, self.marks, self._cost))
                self.follow(job)

        if not (self._over or job.busy):
            job.start(lambda: next(self._coming, None), keep)

    def call_off(self) -> None:
        self._examination.stop()

    def _finish(self) -> None:
        self._over = True
        with self._prints as prints:
            prints.seek(max(0, prints.seek(0, 2) - _PRINTED))
            self.printed = prints.read().decode(errors="replace").strip()
