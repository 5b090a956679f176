"""Each built-in world reproduces its published figures."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import engine
from engine.exact.arrival import success_chance
from engine.loading import load_world
from engine.worlds.built_in import BUILT_IN_WORLDS


def runs(name, seeds, **settings):
    world = load_world(name)
    return [engine.train(world, seed=seed, **settings) for seed in range(seeds)]


def routes(trained):
    """How many runs' greedy routes take each number of moves to the goal, or end otherwise."""
    found = (run.mdp.route(run.q.argmax(axis=1)) for run in trained)
    return Counter(route.moves if route.outcome == "goal" else route.outcome for route in found)


def test_every_world_file_is_listed_and_described():
    folder = Path(engine.__file__).parent / "worlds" / "built_in"
    assert sorted(BUILT_IN_WORLDS) == sorted(file.stem for file in folder.glob("*.toml"))
    for name in BUILT_IN_WORLDS:
        world = load_world(name.upper())
        assert world.name == name
        assert world.title
        assert len(world.note) <= 110
        assert not world.note.startswith("Read as")


@pytest.mark.parametrize(
    ("name", "moves", "value", "within"),
    [
        ("cliff", 13, -13, 1e-8),
        ("windy", 15, -15, 1e-8),
        ("dyna", 14, 0.513342, 1e-6),
        ("corners", 3, -3, 1e-8),
        ("russell-norvig", 5, 0.7453, 1e-4),
        ("frozen-lake", 6, 0.542026, 1e-6),
        ("frozen-lake-8x8", 14, 0.414640, 1e-6),
        ("gridworld", None, 17.802, 5e-4),
        ("random-walk", None, 0.5, 1e-8),
        ("random-walk-19", None, 0, 1e-8),
        ("max-bias", None, 0, 1e-8),
        ("blocking", 10, 0.95**9, 1e-8),
        ("shortcut", 16, 0.95**15, 1e-8),
        ("four-rooms", 16, 0.9**15, 1e-8),
        ("cs188-book", 6, 0.4907, 5e-5),
        ("cs188-bridge", 2, -17.28, 1e-8),
        ("cs188-discount", 4, 2.9289, 5e-5),
        ("traps", 13, 0.9**12 * 110 - 10, 1e-8),
    ],
)
def test_exact_answer(name, moves, value, within):
    solution = engine.solve(name)
    assert solution.mdp.shortest == moves
    assert solution.value == pytest.approx(value, abs=within)


def test_corners_under_the_random_policy():
    mdp = engine.make_task("corners").mdp
    assert engine.evaluate(mdp, engine.uniform(mdp), 1)[:4] == pytest.approx([0, -14, -20, -22])


def test_windy_when_exploring():
    best = engine.solve("windy")
    values = engine.evaluate(best.mdp, engine.epsilon_greedy(best.best, 0.1), 1)
    assert best.mdp.at_start(values) == pytest.approx(-17.0533, abs=1e-4)


@pytest.mark.parametrize(("name", "chance"), [("frozen-lake", 0.740), ("frozen-lake-8x8", 0.863)])
def test_the_best_policy_on_a_lake_still_fails_often(name, chance):
    task = engine.make_task(name)
    found = success_chance(task.mdp, engine.solve(name).policy, task.settings.max_steps)
    assert found == pytest.approx(chance, abs=1e-3)


@pytest.mark.parametrize(
    ("algo", "reward", "spread", "moves", "share"),
    [
        ("q-learning", -50.3, 7.1, 13, 1),
        ("sarsa", -26.9, 6.7, 17, 0.6),
        ("expected-sarsa", -20.75, 2.1, 15, 0.95),
    ],
)
def test_cliff(algo, reward, spread, moves, share):
    trained = runs("cliff", 64, algo=algo)
    mean = np.mean([run.history["reward"][400:] for run in trained])
    assert mean == pytest.approx(reward, abs=3 * spread / 8)  # three standard errors
    assert routes(trained)[moves] >= share * 64


@pytest.mark.parametrize(
    ("planning", "episodes", "seeds", "expected"),
    [(0, 32, 100, range(23, 30)), (5, 7, 100, range(4, 7)), (50, 3, 40, [3])],
)
def test_planning_shortens_dyna(planning, episodes, seeds, expected):
    trained = runs("dyna", seeds, planning=planning, episodes=episodes)
    lengths = np.mean([run.history["steps"] for run in trained], axis=0)
    assert np.flatnonzero(lengths <= 25)[0] + 1 in expected


def test_q_learning_walks_beside_the_traps_and_sarsa_keeps_away():
    assert routes(runs("traps", 50))[13] >= 39  # about 90%
    assert routes(runs("traps", 50, algo="sarsa"))[15] >= 47  # about 99%


def test_a_name_beats_a_file_and_a_path_is_always_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cliff").write_text("S.G")
    assert load_world("cliff").maze.shape == (4, 12)
    assert load_world("./cliff").maze.shape == (1, 3)
    assert load_world(Path("cliff")).name == "./cliff"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("clif",), r"Did you mean cliff\?\n.*frozen-lake-8x8"),
        (("Taxi-v4",), "Did you mean gym:Taxi-v4"),
        (("cliff", "wall=x"), "--legend is only for"),
        (("gym:Taxi-v4", "wall=x"), "--legend is only for"),
        (("cliff", None, {"is_slippery": True}), "--gym-arg is only for"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(engine.QmazeError, match=message):
        load_world(*arguments)


@pytest.mark.parametrize(
    ("name", "step", "value"),
    [("russell-norvig", -0.01, 0.9332), ("russell-norvig", -2, -8.815), ("cliff", -2, -26)],
)
def test_a_bump_costs_what_a_step_does(name, step, value):
    assert engine.solve(name, step_reward=step).value == pytest.approx(value, abs=5e-4)
    engine.save(engine.start(name), "run")
    assert engine.load("run").task.changed(step_reward=step).settings.bump_reward == step
    assert engine.make_task(name, step_reward=step, bump_reward=-7).settings.bump_reward == -7


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("alpha = 0.5", "2:2: experiment: this section needs a list"),
        ('learners = ["sarsaa"]', "3:1: learners: .*Did you mean sarsa"),
        ("learners = []\nslip = 0.1", "4:1: slip: this is no learner's setting"),
        ("learners = []\nalpha = 7", "4:1: alpha: 7 is past"),
    ],
)
def test_a_mistake_in_an_experiment_is_placed(section, message):
    Path("w.toml").write_text(f'map = "S.G"\n[experiment]\n{section}')
    with pytest.raises(engine.QmazeError, match=message):
        load_world("w.toml")


def test_only_dyna_q_plus_finds_the_shortcut():
    plain, plus = (routes(runs("shortcut", 4, algo=algo)) for algo in ("dyna-q", "dyna-q-plus"))
    assert (plain[10], plus[10]) == (0, 4)


def test_dyna_q_plus_gets_round_the_block():
    assert np.mean([run.goals for run in runs("blocking", 12)]) == pytest.approx(132.8, abs=12)
