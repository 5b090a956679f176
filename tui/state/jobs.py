"""Work done off the event loop. It reads only what cannot change, and returns a value."""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from functools import partial

from engine.errors import QmazeError

Deliver = Callable[[Callable[[], None]], None]  # has the event loop call something
SHARE = 0.04  # of the processor, for any one job that keeps being asked for


async def in_background[Result](work: Callable[[], Result]) -> Result:
    return await asyncio.wrap_future(_on_a_thread(work))


def _on_a_thread[Result](work: Callable[[], Result]) -> Future[Result]:
    """Python waits for an executor's threads at exit, and quitting must never wait."""

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    future = Future[Result]()
    future.set_running_or_notify_cancel()
    threading.Thread(target=run, daemon=True).start()
    return future


class BackgroundJob:
    """Work that nobody waits for, one piece at a time."""

    def __init__(self, deliver: Deliver) -> None:
        self._deliver = deliver
        self._rested_at = 0.0
        self.busy = False

    def ready(self, eager: bool) -> bool:
        return not self.busy and (eager or time.monotonic() >= self._rested_at)

    def start[Result](
        self,
        work: Callable[[], Result],
        then: Callable[[Result], None],
        failed: Callable[[QmazeError], None] | None = None,
        *,
        rest: float = 0.0,
    ) -> None:
        """`then` or `failed` is called back on the event loop."""

        def timed() -> tuple[Result, float]:
            return work(), time.thread_time()

        def finish(future: Future[tuple[Result, float]]) -> None:
            self.busy = False
            if failed and isinstance(error := future.exception(), QmazeError):
                failed(error)
            else:
                result, took = future.result()
                self._rested_at = time.monotonic() + max(rest, took / SHARE)
                then(result)

        # `finish` is handed the future. To hold it would be a cycle, which keeps the result alive.
        self.busy = True
        _on_a_thread(timed).add_done_callback(lambda done: self._deliver(partial(finish, done)))


class BackgroundJobs:
    """One for each kind of work, so that a slow one never holds up another kind."""

    def __init__(self, deliver: Deliver) -> None:
        self._all: dict[Hashable, BackgroundJob] = defaultdict(lambda: BackgroundJob(deliver))

    def __getitem__(self, kind: Hashable) -> BackgroundJob:
        return self._all[kind]

    @property
    def busy(self) -> bool:
        return any(job.busy for job in self._all.values())
