"""Getting out of a user's learner that does not return."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from types import FrameType

from engine.errors import Stuck
from engine.learners import Algorithm
from engine.learners.custom import MODULE
from engine.learners.surroundings import own_namespaces
from tui.terminal import system

LIMIT = 2.5  # seconds in one call
LAST_RESORT = 10  # seconds of computing in which no other thread got a turn
_GLANCE = 0.25


class StuckGuard:
    """Throws `Stuck` into any thread that stays in one call of the user's code, `when` it may."""

    def __init__(
        self, algorithms: Iterable[Algorithm], *, when: Callable[[], bool] = lambda: True
    ) -> None:
        self._when = when
        self._namespaces = [x for each in algorithms if each.own for x in own_namespaces(each.rule)]
        self._overdue: FrameType | None = None
        self._over, self._handle = threading.Event(), ExitStack()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> StuckGuard:
        if self._namespaces:
            self.start()
        return self

    def start(self) -> None:
        """For a learner's file that is loaded later on."""
        if not self._thread.is_alive():
            self._nudge = system.main_thread_nudge(self._throw_here)
            self._hold_on = self._handle.enter_context(system.dead_mans_handle(LAST_RESORT))
            self._hold_on()
            self._thread.start()

    def __exit__(self, *_: object) -> None:
        if self._thread.is_alive():
            self._over.set()
            self._thread.join()
            self._handle.close()

    def _watch(self) -> None:
        began: dict[FrameType, float] = {}
        while not self._over.wait(_GLANCE):
            self._hold_on()
            now = time.monotonic()
            calls = {self._call(frame): thread for thread, frame in sys._current_frames().items()}
            began = {call: began.get(call, now) for call in calls if call}
            for call, since in began.items():
                if self._when() and now - since > LIMIT:
                    self._throw(call, calls[call])

    def _call(self, frame: FrameType | None) -> FrameType | None:
        """The outermost call into the user's code, on one thread's stack."""
        outermost = None
        while frame:
            loaded = str(frame.f_globals.get("__name__")).startswith(MODULE)
            if loaded or any(frame.f_globals is each for each in self._namespaces):
                outermost = frame
            frame = frame.f_back
        return outermost

    def _throw(self, call: FrameType, thread: int) -> None:
        if self._nudge and thread == threading.main_thread().ident:
            self._overdue = call
            self._nudge()  # a signal also ends a sleep, or a wait for input()
        else:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread), ctypes.py_object(Stuck)
            )

    def _throw_here(self, frame: FrameType | None) -> None:
        if self._overdue and self._call(frame) is self._overdue:
            raise Stuck
