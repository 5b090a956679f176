"""Worlds that are no grid."""

from pathlib import Path

import numpy as np
import pytest

import engine
from engine import QmazeError
from tests.support.player import playing
from tui.style.theme import MONO, Theme

STUDENT = Path(__file__).parent / "data" / "student.toml"


def test_the_walks_true_values():
    assert engine.solve("random-walk").values[1:-1] == pytest.approx(np.arange(1, 6) / 6)
    assert engine.solve("random-walk-19").values[1:-1] == pytest.approx(np.arange(-9, 10) / 10)


def test_a_has_two_actions_and_b_ten_noisy_ones():
    solution = engine.solve("max-bias")
    assert solution.mdp.allowed[1:3].sum(axis=1).tolist() == [10, 2]
    assert solution.q[2, :2] == pytest.approx([-0.1, 0])
    rewards = engine.train("max-bias", epsilon=1, episodes=8000).history["reward"]
    assert (rewards[rewards != 0].mean(), rewards[rewards != 0].std()) == pytest.approx(
        (-0.1, 1), abs=0.05
    )


def test_outcomes_share_the_chance_that_is_left():
    pub = engine.solve(STUDENT).q[3, 1]
    assert pub == pytest.approx(1 + 0.9 * (0.2 * 4.3 + 0.4 * 7 + 0.4 * 10))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('states.A.go = { to = "C" }\nstates.B = {}', "w.toml:1:.*unknown state 'C'"),
        ('states.A.go = { to = "A", chance = 0.5 }', "sum to 0.5"),
        ('states.A.go = { to = "A", pay = 1 }', "unknown key 'pay'"),
        ('states.A.go = { to = "A", noise = -1 }', "noise: use a number from 0"),
        ('states.A.go = { to = "A", reward = nan }', "finite"),
        ('states.A.go = "A"', "give an outcome"),
        ("states.A.go = []", "give an outcome"),
        ("states.A = {}", "none has an action"),
        ('start = "B"\nstates.A.go = { to = "B" }\nstates.B = {}', "it is an ending"),
        ('wind = 0.1\nstates.A.go = { to = "A" }', "wind: this is for a grid"),
        ('[states]\nA.go = { to = "A" }\ngamma = 0.5', "Settings go above"),
        ('states."\\u001b".go = { to = "A" }', "printable"),
        ("\n".join(f"states.s{k} = {{}}" for k in range(501)), "the limit is 500"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named(text, cause):
    Path("w.toml").write_text(text)
    with pytest.raises(QmazeError, match=cause):
        engine.load_world("w.toml")


def test_a_saved_run_keeps_the_names(qmaze):
    qmaze("train --world max-bias --episodes 40 --save run.qmaze")
    resumed = qmaze("train --resume run.qmaze --episodes 300")[1]
    assert resumed == qmaze("train --world max-bias")[1] and "right" in resumed


async def test_the_app_draws_states_and_arrows_and_explains_a_step():
    async with playing("max-bias", theme=Theme(MONO)) as app:
        await app.sees("paid", "home", "10× −0.1±1", "←", "→")
        await app.press("d", "left")
        await app.sees("you chose: left", "moved to B", "update Q(A, left)")
        await app.press("right")
        await app.sees("No action leads right from B")
        await app.press("left", "escape")
        await app.click(" B ")
        await app.sees("state B", "bet10")
        assert app.run.visits[1].tolist() == [1] + [0] * 9


async def test_a_long_row_of_states_scrolls_after_the_cursor():
    Path("long.toml").write_text(
        "\n".join(f'states.s{k}.go = {{ to = "s{(k + 7) % 60}" }}' for k in range(60))
    )
    async with playing("long.toml") as app:
        await app.press("z")
        await app.sees("more →", "s1 ")
        await app.press(*["right"] * 30)
        await app.sees("more ←→", "s31")
