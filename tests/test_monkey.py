"""Random keys, clicks and resizes: no crash, no dead end, and esc leads home."""

import asyncio
import contextlib
import os
import random

import pytest
from textual import events

from engine.game import campaign
from engine.learners import BUILT_IN
from engine.learners.exploration import EXPLORATIONS
from engine.worlds.built_in import BUILT_IN_WORLDS
from tests.support.player import playing
from tests.test_run import RULES
from tui.modes.play.chapters import PlayMode
from tui.style.theme import ANSI, MONO, PALETTE, TRUECOLOR, Theme

WORLDS = [None, *BUILT_IN_WORLDS, "gym:FrozenLake-v1", *sorted(RULES.parent.glob("*.toml"))]
ANYWHERE = ["enter", "enter", "tab", "backspace", "up", "down", "right", "escape", "y", *"0139.-é"]
NEVER = {"q", "ctrl+c", "x"}  # leaving, and the slow figures
MONKEYS, MOVES = int(os.environ.get("MONKEYS", 6)), int(os.environ.get("MOVES", 100))
LEVELS = "carrot", "coin", "toll", "blindfold", "relay", "casino"  # one of each kind


@pytest.mark.parametrize("seed", range(0, 5 * MONKEYS, 5))
async def test_monkey(seed):
    dice, modes = random.Random(seed), set()
    theme = Theme([PALETTE, MONO, ANSI, TRUECOLOR][seed % 4], ascii=seed % 3 == 1)
    algo = list(BUILT_IN)[seed % len(BUILT_IN)]
    explore = list(EXPLORATIONS)[seed % len(EXPLORATIONS)]
    async with playing(
        WORLDS[seed % len(WORLDS)], theme=theme, algo=algo, explore=explore, speed=500
    ) as app:
        if seed % 2:  # some faults show only in a run that has learned
            app.session.tracked.train(30_000)
        for _ in range(MOVES):
            await random_move(app, dice)
            modes.add(type(app.controller.mode))
        await goes_home(app)
    assert len(modes) >= 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(MONKEYS))
async def test_monkey_in_the_game(seed):
    dice, level = random.Random(seed), campaign.load(LEVELS[seed % len(LEVELS)])
    async with playing(theme=Theme([PALETTE, MONO][seed % 2], ascii=seed % 3 == 1)) as app:
        for _ in range(MOVES // 50):
            await PlayMode.start(app.controller, level, seed)
            for _ in range(25):
                await random_move(app, dice)
        await goes_home(app)


async def goes_home(app):
    await app.pilot.resize_terminal(80, 24)
    await app.press(*["escape"] * 4)  # a dialog, a result card, a level and the map
    assert app.controller.mode is app.controller.home and app.controller.dialog is None
    await app.press("0", "space")
    await app.press("s")
    await app.sees("PAUSED", "one step")


async def random_move(app, dice):
    roll, (width, height) = dice.random(), app.app.size
    searching = app.controller.dialog and app.controller.dialog.title == "Commands"  # it has Quit
    if roll < 0.02:
        await app.pilot.resize_terminal(
            dice.choice([1, 30, 60, 80, 131, 200]), dice.choice([1, 9, 18, 24, 55])
        )
    elif roll < 0.12 and not searching:
        x, y = dice.randrange(width), dice.randrange(height - 1 or 1)  # the footer has Quit in it
        for kind in events.MouseDown, events.MouseMove, events.MouseUp:
            app.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
    elif roll < 0.17:
        app.send("escape")
    else:
        bound = [name for each in app.controller.mode.keys for name in each.names]
        key = dice.choice(ANYWHERE if app.controller.dialog or roll > 0.95 else bound)
        if key not in NEVER:
            app.send("escape" if searching and key == "enter" else key)
    await app.pilot.pause(0)
    # The next move is drawn from the screen that this one leads to, so that a seed repeats.
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(app.app.inputs.idle.wait(), 2)
