"""Seeded damage to a file of each kind: it is read, or refused with a message."""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

import engine
from engine.experiments import book
from engine.game import campaign
from tui import lessons

ROOT = Path(__file__).parent.parent
READERS = {
    "tests/mazes/*": engine.load_world,
    "engine/worlds/built_in/*.toml": engine.load_world,
    "engine/game/levels/[1-57]*/*.toml": campaign.load,
    "engine/experiments/book/figures/*.toml": book.load,
    "tui/lessons/course/*.toml": lessons.load,
}
ODD = (
    b"",
    b"0",
    b"-1",
    b"1e999",
    b"nan",
    b'""',
    b"[]",
    b"{}",
    b"true",
    b"\n",
    b",",
    b" ",
    b"'",
    b"S",
)


def damaged(data, dice):
    pieces = re.split(rb'("[^"\n]*"|[-.\w]+|\n)', data)
    for _ in range(dice.randint(1, 2)):
        pieces[dice.randrange(len(pieces))] = dice.choice(dice.choice([ODD, pieces]))
    return b"".join(pieces)


@pytest.mark.parametrize("pattern", READERS)
def test_damage_gives_no_traceback(pattern):
    dice, files, read = random.Random(0), sorted(ROOT.glob(pattern)), 0
    for _ in range(int(os.environ.get("DAMAGE", 100))):
        file = dice.choice(files)
        Path(name := f"mine{file.suffix}").write_bytes(damaged(file.read_bytes(), dice))
        with suppress(engine.QmazeError):
            READERS[pattern](name)
            read += 1
    assert read
