"""Any MDP as a world."""

import numpy as np
import pytest

import engine
from engine import MDP, QmazeError
from engine.exact import dissection
from engine.gym import MazeEnv
from engine.learners import BUILT_IN
from engine.learners.exploration import EXPLORATIONS
from tests.support.by_the_book import value_iteration
from tests.test_run import assert_same


def max_bias():
    """Sutton & Barto's Example 6.7. In A, action 0 goes to B and action 1 ends."""
    in_b = np.array([[0.0], [1.0]]) * np.ones(10)
    return MDP(
        np.ones((2, 10, 1)),
        next_state=1,
        reward=-0.1 * in_b,
        noise=in_b,
        terminated=in_b + np.arange(10) > 0,
        allowed=in_b + (np.arange(10) < 2) > 0,
    )


@pytest.mark.parametrize("seed", range(12))
def test_random_mdps_against_value_iteration(seed):
    rng, states = np.random.default_rng(seed), [5, 90, 400][seed % 3]
    shape = states, 3, [1, 2, 5][seed // 3 % 3]
    prob, heads = rng.dirichlet(np.ones(shape[2]), shape[:2]), rng.integers(states, size=shape)
    reward, ends = rng.normal(size=shape), rng.random(shape) < 0.1
    allowed = rng.random(shape[:2]) < 0.7
    allowed[np.arange(states), rng.integers(3, size=states)] = True
    p = np.zeros((states, 3, states))
    np.add.at(p, (*np.indices(shape)[:2], heads), prob * ~ends)
    expected = value_iteration(p, np.where(allowed, (prob * reward).sum(axis=2), -np.inf), 0.9)
    solution = engine.solve(MDP(prob, heads, reward, terminated=ends, allowed=allowed), gamma=0.9)
    assert solution.q == pytest.approx(expected, abs=1e-9)


def test_a_dense_matrix_with_an_end_state():
    p = [[[0.5, 0.5]], [[0, 0]]]
    assert engine.solve(MDP(p, np.arange(2), reward=-1), gamma=1).value == -2


@pytest.mark.parametrize("explore", EXPLORATIONS)
@pytest.mark.parametrize("algo", BUILT_IN)
def test_no_learner_takes_or_values_an_action_that_is_not_allowed(algo, explore):
    run = engine.train(max_bias(), algo=algo, explore=explore, gamma=1, episodes=60)
    assert not run.visits[0, 2:].any() and run.visits[0, :2].all()
    assert np.array_equal(np.isfinite(run.q), run.mdp.allowed) and abs(run.q[0, 0]) < 5
    seen = engine.assess(run)
    assert np.isfinite([seen.overall.error, seen.value, *(seen.exploring or ())]).all()
    assert not any("goal" in each.message for each in engine.diagnose(run))


def test_double_q_is_less_taken_in_by_the_max():
    def left(algo):
        rules = {"algo": algo, "episodes": 300, "alpha": 0.1, "epsilon": 0.1, "epsilon_decay": 1}
        runs = (engine.train(max_bias(), gamma=1, seed=seed, **rules) for seed in range(150))
        return np.mean([run.visits[0, 0] / 300 for run in runs])

    assert (left("q-learning"), left("double-q")) == pytest.approx((0.382, 0.115), abs=0.04)


def test_it_is_saved_swept_and_an_environment(qmaze):
    run = engine.train(max_bias(), episodes=20)
    engine.save(run, "run")
    assert qmaze("train --resume run --episodes 50 --save run")[0] == 0
    run.change(run.task.changed(episodes=50), "")
    run.train()
    assert_same(run, engine.load("run"))
    with pytest.raises(QmazeError, match="not one of 0, 1"):
        run.step(5)
    assert [x["error"] for x in engine.sweep({}, max_bias(), seeds=2, episodes=9).runs] == [
        None
    ] * 2
    assert MazeEnv(max_bias()).reset()[1]["action_mask"].sum() == 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"prob": [[1.0]]}, r"indexed \[state, action, outcome\]"),
        ({"prob": [[[0.5, 0.4]]]}, r"prob\[0, 0\] does not sum to 1"),
        ({"prob": [[[1.5, -0.5]]]}, r"prob\[0, 0, 1\] is no chance"),
        ({"prob": [[[1], [0.5, 0.5]]]}, "rows of one length"),
        ({"next_state": 1}, "not one of the states"),
        ({"next_state": 0.5}, "whole numbers"),
        ({"reward": np.nan}, "finite"),
        ({"reward": [1, 2, 3]}, r"reward has the shape \(3,\)"),
        ({"noise": -1}, "standard deviation"),
        ({"start": 4}, "start must be a state"),
        ({"allowed": False}, "no action"),
    ],
)
def test_it_is_checked_when_made(changes, cause):
    with pytest.raises(QmazeError, match=cause):
        MDP(**{"prob": [[[0.5, 0.5]]], "next_state": 0, "reward": 1, **changes})


@pytest.mark.parametrize("gamma", [0, 0.5, 0.999, 1])
def test_a_widely_linked_mdp_gets_the_same_answer_from_the_series(monkeypatch, gamma):
    rng, shape = np.random.default_rng(0), (300, 3, 4)
    parts = rng.dirichlet(np.ones(4), shape[:2]), rng.integers(300, size=shape), -rng.random(shape)
    ends = rng.random(shape) < 0.02
    by_cuts = engine.optimum(MDP(*parts, terminated=ends), gamma)
    monkeypatch.setattr(dissection, "_MOST_ENTRIES", 0)
    assert engine.optimum(MDP(*parts, terminated=ends), gamma).q == pytest.approx(by_cuts.q)
