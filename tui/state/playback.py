"""Pause, speed and time slices: training on the event loop without holding up a key."""

import asyncio
import math
import time
from typing import Protocol

from engine.support.slices import Slicer

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 2e5, math.inf)
FRAME = 1 / 18
FRAME_AT_SPEED = 1 / 7  # the agent is then a blur, and more would only cost training and the link
SLICE = 0.005


class Player(Protocol):
    """What is being played."""

    @property
    def crowded(self) -> bool:
        """Whether another thread needs the processor."""

    def pace(self, chosen: float | None) -> float:
        """Steps a second, given the user's choice if they have made one."""

    def advance(self, steps: int) -> None: ...

    def redraw(self) -> None: ...


class Playback:
    def __init__(self, speed: float | None = None) -> None:
        self.speed = speed  # None is automatic
        self.stops_at_budget = True
        self.moving = False  # running, or paused a moment ago
        self.rate = 0.0  # steps a second, as measured
        self.turn = asyncio.Lock()  # training waits while anyone else holds it
        self._playing = asyncio.Event()

    @property
    def running(self) -> bool:
        return self._playing.is_set()

    def play(self) -> None:
        self._playing.set()

    def pause(self) -> None:
        self._playing.clear()

    def shift(self, pace: float, faster: bool) -> None:
        """The next speed up or down from the present one."""
        now = self.speed or pace
        if faster:
            self.speed = next((each for each in SPEEDS if each > now), math.inf)
        else:
            self.speed = next((each for each in reversed(SPEEDS) if each < now), SPEEDS[0])

    async def drive(self, player: Player) -> None:
        """For ever. While paused, it sleeps and costs nothing."""
        while True:
            await self._playing.wait()
            self.moving = True
            await self._play(player)
            await asyncio.sleep(0.02)  # so that PAUSED is on its way before the last picture is
            self.moving = False
            player.redraw()

    async def _play(self, player: Player) -> None:
        slicer, owed, undrawn = Slicer(SLICE), 1.0, False
        then = drawn_at = counted_at = time.monotonic()
        counted, self.rate = 0, 0.0
        while await self._may_go_on():
            now, speed = time.monotonic(), player.pace(self.speed)
            owed = min(owed + (now - then + 1e-9) * speed, 1 + speed / 4, 1e12)
            then = now
            if owed >= 1:
                taken = slicer.run(player.advance, owed)
                owed, counted, undrawn = owed - taken, counted + taken, True
            if now - counted_at >= 1:
                self.rate, counted, counted_at = counted / (now - counted_at), 0, now
            frame = FRAME if speed <= 100 else FRAME_AT_SPEED
            if not self.running or (undrawn and now - drawn_at >= frame):
                drawn_at, undrawn = max(drawn_at + frame, now - frame / 2), False
                player.redraw()

            if owed < 1:
                await asyncio.sleep(FRAME if speed > 20 else FRAME / 4)
            elif player.crowded:
                await asyncio.sleep(SLICE / 2)
            else:
                await let_others_finish()

    async def _may_go_on(self) -> bool:
        async with self.turn:
            return self.running


async def let_others_finish() -> None:
    """A key takes many turns of the loop to reach the screen, so yield until one passes idle."""
    quiet = 0
    for _ in range(60):
        began = time.perf_counter()
        await asyncio.sleep(0)
        quiet = quiet + 1 if time.perf_counter() - began < 3e-5 else 0
        if quiet == 3:
            return
