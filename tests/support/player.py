"""The real app, headless, played by its keys."""

import asyncio
import contextlib
import math

from textual import events

import engine
from tui.app import QmazeApp
from tui.state.session import Session
from tui.style.theme import Theme


class Player:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.controller, self.session = (
            app,
            pilot,
            app.controller,
            app.controller.session,
        )

    @property
    def run(self):
        return self.session.run

    @property
    def text(self):
        return "\n".join("".join(cell.text for cell in row) for row in self.app.wire.wanted)

    def send(self, key):
        self.app.post_message(
            events.Key(key, " " if key == "space" else key if len(key) == 1 else None)
        )

    async def press(self, *keys):
        for key in keys:
            self.send(key)
            await self.pilot.pause(0)
        await self.until(self.app.inputs.idle.is_set)
        await self.pilot.pause(0)

    async def mouse(self, kind, x, y, button=1):
        self.app.post_message(kind(None, x, y, 0, 0, button, False, False, False))
        await self.pilot.pause(0)
        await self.press()

    async def click(self, text):
        x, y = self.find(text)
        for kind in events.MouseDown, events.MouseUp:
            await self.mouse(kind, x, y)

    def find(self, text):
        rows = enumerate(self.text.splitlines())
        return next((row.index(text), y) for y, row in rows if text in row)

    async def type(self, text):
        await self.press(*text, "enter")

    async def fill(self, **values):
        """Move to each field of the open form, type its value, and then apply them."""
        names, at = (
            [each.name for each in self.controller.dialog.fields],
            self.controller.dialog.index,
        )
        for name, value in values.items():
            moves, at = names.index(name) - at, names.index(name)
            await self.press(*["down" if moves > 0 else "up"] * abs(moves), *str(value))
        await self.press("enter")

    async def until(self, done):
        for _ in range(3000):
            if done():
                return
            await asyncio.sleep(0.01)
        raise AssertionError(f"it never happened:\n{self.text}")

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def train(self):
        await self.press("space")
        await self.until(lambda: not self.controller.playback.running)


@contextlib.asynccontextmanager
async def playing(world=None, size=(80, 24), theme=None, speed=math.inf, **settings):
    app = QmazeApp(Session([engine.start(world, **settings)]), theme or Theme(), speed)
    async with app.run_test(size=size) as pilot:
        player = Player(app, pilot)
        await player.sees("Help")
        yield player
