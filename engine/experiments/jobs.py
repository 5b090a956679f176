"""Doing numbered jobs here or on any executor, with the results taken in order."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future


class Jobs[Result]:
    """So the results don't depend on who worked them out, or when. What is done is kept at once."""

    def __init__(
        self,
        job: Callable[[int], Callable[[], Result]],
        keep: Callable[[int, Result], None],
        failure: Callable[[BaseException], Result],
    ) -> None:
        self._job, self._keep, self._failure = job, keep, failure
        self._collected = self._suspect_until = 0
        self._waiting: deque[Future[Result]] = deque()
        self._spared: dict[int, Future[Result]] = {}  # done out of turn, before an executor broke

    def run(self, total: int, executor: Executor | None, ahead: int) -> None:
        """Do the jobs that are left of the first `total`, with up to `ahead` sent at a time.

        If the executor breaks, call this again with another. The jobs that it had are then sent one
        at a time, so that only a job that ends its own process is given up.
        """
        try:
            for number in range(self._collected, total):
                if executor is None:
                    self._add(self._job(number)())
                    continue
                spared = self._spared.pop(number, None)
                self._waiting.append(spared or executor.submit(self._job(number)))
                if len(self._waiting) >= ahead or number < self._suspect_until:
                    self._collect()
            while self._waiting:
                self._collect()
        except BrokenExecutor:
            self._suspect_until = max(self._suspect_until, self._collected + len(self._waiting))
            self._spared |= self._done_out_of_turn()
            self._waiting.clear()
            raise
        except BaseException:  # interrupted, so there will be no turn to wait for
            for number, future in sorted((self._spared | self._done_out_of_turn()).items()):
                self._keep(number, future.result())
            raise

    def give_up(self, total: int, error: BaseException) -> None:
        """Record this error as the result of every job that is still to do."""
        for number in range(self._collected, total):
            spared = self._spared.pop(number, None)
            self._add(spared.result() if spared else self._failure(error))

    def call_off(self) -> None:
        for future in self._waiting:
            future.cancel()

    def _collect(self) -> None:
        error = self._waiting[0].exception()
        if isinstance(error, BrokenExecutor) and self._collected >= self._suspect_until:
            raise error
        future = self._waiting.popleft()
        self._add(self._failure(error) if error else future.result())
        if isinstance(error, BrokenExecutor):
            raise error

    def _add(self, result: Result) -> None:
        self._collected += 1
        self._keep(self._collected - 1, result)

    def _done_out_of_turn(self) -> dict[int, Future[Result]]:
        return {
            number: future
            for number, future in enumerate(self._waiting, self._collected)
            if future.done() and not future.cancelled() and not future.exception()
        }
