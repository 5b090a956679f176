"""Keys and clicks act one at a time, in order, however far ahead they were typed."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from textual import events

from tui.keys import Action

Input = events.Event | Action
_MOST = 2000


class InputQueue:
    def __init__(self) -> None:
        self._waiting: deque[Input] = deque()
        self._arrived = asyncio.Event()
        self.idle = asyncio.Event()
        self.idle.set()

    def add(self, event: Input) -> None:
        if len(self._waiting) < _MOST:
            self._waiting.append(event)
            self._wake()

    def follow_up(self, action: Input) -> None:
        """What the key or click in hand has led to. It comes before all that was typed later."""
        self._waiting.appendleft(action)
        self._wake()

    @property
    def waiting_keys(self) -> list[str]:
        return [each.key for each in self._waiting if isinstance(each, events.Key)]

    async def serve(self, handle: Callable[[Input], Awaitable[None]]) -> None:
        while await self._arrived.wait():
            try:
                while self._waiting:
                    await handle(self._waiting.popleft())
                    await asyncio.sleep(0)
            finally:
                self._arrived.clear()
                self.idle.set()

    def _wake(self) -> None:
        self.idle.clear()
        self._arrived.set()
