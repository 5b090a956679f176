"""Ways of exploring, and learners that choose for themselves or have parameters."""

import json
import math
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import engine
from engine import LearnerError, QmazeError, Settings, Table, parameter
from engine.learners import BUILT_IN
from engine.streams import SIDES
from tests.support.player import playing
from tests.test_run import assert_same

FILE = Path(__file__).parent / "data" / "curious.py"
CURIOUS, LEANING = f"{FILE}:Curious", f"{FILE}:Leaning"


def chooser(q, **settings):
    return engine.QLearning(Table([q]), Settings(**settings)).chooser


def test_softmax_by_hand():
    rule = chooser([0, 2 * math.log(3), -1e6], explore="softmax", temperature=2)
    assert rule.policy(0) == pytest.approx([0.25, 0.75, 0])
    assert Counter(rule.choose(0, k * SIDES // 100) for k in range(100)) == {0: 25, 1: 75}


def test_ucb_by_hand():
    rule = chooser([1.0, 0.0], explore="ucb", ucb_c=2)
    # Each is tried once. The second is due again when 2 √ln N > 1 + 2 √(ln N / (N − 1)): N = 5.
    assert [rule.choose(0, 0) for _ in range(6)] == [0, 1, 0, 0, 0, 1]


@pytest.mark.slow
@pytest.mark.parametrize("explore", ["softmax", "ucb"])
@pytest.mark.parametrize("algo", BUILT_IN)
def test_any_learner_solves_the_default_maze_with_any_exploration(algo, explore):
    seeds = range(3 if algo == "monte-carlo" else 6)  # a benchmark has more
    runs = (engine.train(algo=algo, explore=explore, seed=seed) for seed in seeds)
    assert sum(not engine.assess(run).solved for run in runs) <= 1


@pytest.mark.parametrize(
    "settings",
    [
        {"explore": "softmax"},
        {"explore": "ucb"},
        {"explore": "ucb", "algo": "sarsa"},
        {"algo": CURIOUS, "bonus": 2},
        {"algo": LEANING},
    ],
)
def test_pausing_looking_and_saving_change_nothing(settings):
    whole, pieces = (engine.start("cliff", max_steps=30, **settings) for _ in range(2))
    whole.advance(9000)
    for _ in range(9):
        pieces.advance(997)
        engine.assess(pieces)
        engine.save(pieces, "run")
        pieces = engine.load("run", settings.get("algo"))
        for _ in range(3):
            pieces.step()
    assert_same(whole, pieces)


def test_the_way_of_exploring_can_change_mid_run():
    run = engine.train(episodes=10)
    run.change(run.task.changed(explore="softmax", temperature=4, temperature_decay=0.5), "")
    run.train(12)
    assert run.history["epsilon"][-2:].tolist() == [4, 2]


def test_with_policy_alone_the_choice_is_drawn_from_it():
    class Lopsided(engine.QLearning):
        def policy(self, state):
            return np.array([0.1, 0, 0.2, 0.7])

    run = engine.train(algo=Lopsided, total_steps=5000)
    assert run.visits.sum(axis=0) / 5000 == pytest.approx([0.1, 0, 0.2, 0.7], abs=0.025)
    exact = engine.evaluate(run.mdp, np.tile([0.1, 0, 0.2, 0.7], (81, 1)), 0.9)
    assert engine.assess(run).exploring[0] == pytest.approx(exact[0])


def test_expected_sarsa_averages_under_your_policy():
    run = engine.Run(engine.make_task(algo=LEANING, weight=2), np.tile([0.0, 0, 5, 10], (81, 1)))
    assert run.step(3).updates[0].future == pytest.approx((5 + 2 * 10) / 5)


def test_expected_sarsa_asks_for_policy():
    class Blind(engine.ExpectedSarsa):
        def choose(self, state):
            return 3

    with pytest.raises(LearnerError, match="Define policy"):
        engine.train(algo=Blind)


def test_deferring_to_the_parent_changes_nothing():
    class Polite(engine.Sarsa):
        def choose(self, state):
            return super().choose(state)

    ours, theirs = engine.train(algo="sarsa"), engine.train(algo=Polite)
    assert np.array_equal(ours.q, theirs.q)
    assert (theirs.algorithm.title, theirs.algorithm.on_policy) == ("Polite (SARSA)", True)


@pytest.mark.parametrize(
    ("method", "gives"),
    [
        ("choose", 4),
        ("choose", -1),
        ("choose", None),
        ("choose", 1.0),
        ("choose", np.arange(2)),
        ("policy", 2),
        ("policy", [1, 1, 0, 0]),
        ("policy", [1]),
        ("policy", [np.nan] * 4),
    ],
)
def test_a_bad_choice_is_named(method, gives):
    with pytest.raises(LearnerError, match=rf"{method}\(0\) gave"):
        engine.train(algo=type("Bad", (engine.QLearning,), {method: lambda *_: gives}))


@pytest.mark.parametrize(
    "name", ["alpha", "planning", "lambda_", "table", "world", "model", "back_up"]
)
def test_a_parameter_may_not_take_a_name_that_is_in_use(name):
    with pytest.raises(LearnerError, match="already uses that name"):
        engine.start(algo=type("Clash", (engine.DynaQ,), {name: parameter(1)}))


def test_a_parameter_is_checked_like_any_setting():
    for value, cause in (2.5, "not a whole number"), (0, "too small"), ("x", "not a finite"):
        with pytest.raises(QmazeError, match=f"weight: .*{cause}"):
            engine.start(algo=LEANING, weight=value)
    with pytest.raises(QmazeError, match="no such setting"):
        engine.start(weight=2)


def test_every_learner_still_has_the_built_in_parameters():
    run = engine.start(algo=CURIOUS, planning=7, lambda_=0.3)
    assert (run.learner.planning, run.learner.lambda_, run.settings.lambda_) == (7, 0.3, 0.3)


def test_a_parameter_on_the_command_line(qmaze):
    first = json.loads(
        qmaze(f"train --json --algo {CURIOUS} --param bonus=2 --episodes 9 --save run")[1]
    )
    assert first["settings"]["bonus"] == 2
    qmaze(f"train --resume run --algo {CURIOUS} --param bonus=3 --episodes 10 --save run")
    assert engine.load("run", CURIOUS).learner.bonus == 3
    words = f"sweep bonus=0,1 algo=sarsa,{CURIOUS} --seeds 1 --jobs 1 --episodes 5 --json"
    assert [run["bonus"] for run in json.loads(qmaze(words)[1])["runs"]] == [None, 0, None, 1]
    assert "--param bonus: the learner has no" in qmaze("train --param bonus=1")[2]
    assert "NAME=VALUE" in qmaze("train --param bonus")[2]


@pytest.mark.parametrize("algo", BUILT_IN)
def test_an_update_carries_its_terms(algo):
    run = engine.start(algo=algo, max_steps=5, q_init=7, gamma=1e-9)
    for update in (step.updates[0] for step in (run.step() for _ in range(20)) if step.updates):
        assert update.target == update.reward + 1e-9 * update.future
        assert update.reward in (-1, -10) and update.future


async def test_your_learner_in_the_form_the_inspector_and_the_race(qmaze):
    async with playing(algo=CURIOUS, size=(100, 34)) as app:
        await app.press("s", "escape")
        await app.sees("explored")
        await app.press("s")
        await app.sees("−10 + 0.9 × 0")
        await app.press("right")
        await app.sees("π is unknown")
        await app.press("o")
        assert "planning" not in app.text
        await app.fill(bonus=4)
        assert app.run.learner.bonus == 4
        await app.press("c", "0")
        await app.train()
        await app.sees("Curious (Q-learning) bonus 4")
        await app.press("escape", "y")
        await app.until(lambda: "--param bonus=4" in app.app.clipboard)


async def test_only_its_own_settings_are_shown():
    async with playing(algo="dyna-q", explore="softmax") as app:
        await app.press("s", "escape")
        await app.sees("τ ")
        await app.press("o")
        names = {each.name for each in app.controller.dialog.fields}
        assert {"planning", "temperature"} <= names and not {"lambda", "epsilon", "ucb_c"} & names


@pytest.mark.parametrize("algo", ["q-learning", "sarsa"])
def test_ucb_counts_only_the_moves_that_are_made(algo):
    bandit = engine.MDP([[[1]] * 10], next_state=0, reward=[range(10)])
    run = engine.train(bandit, algo=algo, explore="ucb", max_steps=1, episodes=50, gamma=0)
    assert run.learner.chooser.counts[0] == run.visits[0].tolist() and run.visits.all()


def test_choose_is_called_once_for_each_step():
    class Counting(engine.QLearning):
        calls = 0

        def choose(self, state):
            self.calls += 1
            return 0

    assert engine.train(algo=Counting, max_steps=7, episodes=5).learner.calls == 35


@pytest.mark.parametrize("algo", ["monte-carlo", "sarsa-lambda"])
def test_another_way_of_exploring_brings_its_defaults(algo):
    plain, hopeful = engine.make_task(algo=algo), engine.make_task(algo=algo, explore="ucb")
    assert plain.changed(explore="ucb").settings == hopeful.settings
    assert hopeful.changed(explore="epsilon-greedy").settings == plain.settings


def test_a_subclass_may_give_a_new_default_and_keep_what_it_makes_of_it():
    class Eager(engine.DynaQ):
        planning = 20

        def end_episode(self):
            self.planning -= 1

    run = engine.train(algo=Eager, episodes=3)
    run.change(run.task.changed(alpha=0.5), "")
    assert (run.settings.planning, run.learner.planning) == (20, 17)


def test_looking_at_a_policy_that_rolls_dice_changes_nothing():
    class Fickle(engine.QLearning):
        def policy(self, state):
            return np.eye(4)[self.random.below(4)]

    watched, unwatched = (engine.train(algo=Fickle, episodes=1) for _ in range(2))
    engine.assess(watched)
    for run in watched, unwatched:
        run.train(3)
    assert_same(watched, unwatched)


def test_an_error_shows_the_line_as_it_now_is():
    for mistake in "1 / 0", "[][10]":
        Path("mine.py").write_text(
            f"import engine\nclass Mine(engine.Sarsa):\n    def end_episode(self): {mistake}\n"
        )
        with pytest.raises(engine.LearnerError, match=re.escape(mistake)):
            engine.train(algo="mine.py:Mine")
