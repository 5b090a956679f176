"""Work done off the event loop, so that keys are answered meanwhile."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

Result = TypeVar("Result")
SHARE = 0.04  # of the processor, for any one job that keeps being asked for


class BackgroundJob:
    """One job at a time. Its thread is a daemon, so that quitting never waits for it."""

    def __init__(self, deliver: Callable[[Callable[[], None]], None]) -> None:
        self._deliver = deliver
        self._thread: threading.Thread | None = None
        self._rested_at = 0.0
        self._outcome: Callable[[], None] | None = None
        self.busy = False

    def ready(self, eager: bool) -> bool:
        return not self.busy and (eager or time.monotonic() >= self._rested_at)

    def start(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], None],
        failed: Callable[[Exception], None] | None = None,
        *,
        rest: float = 0.0,
    ) -> None:
        """`then` or `failed` is called back on the event loop."""

        def run_work() -> None:
            began = time.thread_time()
            try:
                self._outcome = partial(then, work())
            except Exception as error:
                self._outcome = partial(failed or _reraise, error)
            self._rested_at = time.monotonic() + max(rest, (time.thread_time() - began) / SHARE)
            self._deliver(self._finish)

        self.busy = True
        self._thread = threading.Thread(target=run_work, daemon=True)
        self._thread.start()

    def wait(self, seconds: float) -> None:
        """Finish here and now, if the job is done within this time."""
        if self._thread is not None:
            self._thread.join(seconds)
            self._finish()

    def _finish(self) -> None:
        if self.busy and (outcome := self._outcome):
            self.busy, self._outcome = False, None
            outcome()


class BackgroundJobs:
    """One for each kind of work, so that a slow one never holds up another kind."""

    def __init__(self, deliver: Callable[[Callable[[], None]], None]) -> None:
        self._all: dict[Hashable, BackgroundJob] = defaultdict(lambda: BackgroundJob(deliver))

    def __getitem__(self, kind: Hashable) -> BackgroundJob:
        return self._all[kind]

    @property
    def busy(self) -> bool:
        return any(job.busy for job in self._all.values())


def _reraise(error: Exception) -> None:
    raise error
