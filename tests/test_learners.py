"""Each rule against sums done by hand, with α = γ = λ = 0.5."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Settings, Table
from engine.learners import BUILT_IN


def learner(algo, q=((0, 0), (2, 6), (4, 8)), **settings):
    rules = Settings.of({"alpha": 0.5, "gamma": 0.5, "lambda": 0.5, "epsilon": 0.5, **settings})
    return BUILT_IN[algo].rule(Table(q), rules)


@pytest.mark.parametrize(
    ("algo", "target"),
    [
        ("q-learning", -1 + 0.5 * 6),
        ("sarsa", -1 + 0.5 * 2),
        ("expected-sarsa", -1 + 0.5 * (0.25 * 2 + 0.75 * 6)),
        ("sarsa-lambda", -1 + 0.5 * 2),
        ("q-lambda", -1 + 0.5 * 6),
    ],
)
def test_one_step(algo, target):
    rule = learner(algo, q=[[3, 0], [2, 6]])
    rule.learn(0, 0, -1.0, 1, 0, False)
    assert rule.table.q == [[3 + 0.5 * (target - 3), 0], [2, 6]]


@pytest.mark.parametrize("algo", BUILT_IN)
def test_nothing_follows_a_termination(algo):
    rule = learner(algo)
    rule.table.log = log = []
    for table in rule.tables():
        table.log = log
    rule.learn(0, 1, 10.0, 1, 1, True)
    rule.end_episode()
    assert log[0].target == 10


def test_double_q_picks_with_one_table_and_judges_with_the_other():
    targets = set()
    for seed in range(12):
        rule = learner("double-q", q=[[0, 0], [0, 0]], seed=seed)
        rule.first, rule.second = Table([[0, 0], [10, 4]]), Table([[0, 0], [2, 6]])
        rule.learn(0, 0, 1.0, 1, -1, False)
        targets.add((rule.first.q[0][0], rule.second.q[0][0], rule.table.q[0][0]))
    assert targets == {(0.5 * (1 + 0.5 * 2), 0, 0.5), (0, 0.5 * (1 + 0.5 * 4), 0.75)}


def test_dyna_replays_the_only_step_that_it_knows():
    rule = learner("dyna-q", planning=3)
    rule.learn(0, 0, 13.0, 1, -1, False)
    assert rule.table.q[0][0] == 16 * (1 - 0.5**4)


def test_a_trace_passes_the_surprise_back():
    rule = learner("sarsa-lambda")
    rule.learn(0, 0, 0.0, 1, 0, False)  # δ = 1
    rule.learn(1, 0, 8.0, 2, 0, False)  # δ = 8 + 2 − 2, and the first move's trace is γλ
    assert rule.table.q[:2] == [[0.5 + 0.5 * 0.25 * 8, 0], [6, 6]]
    rule.end_episode()
    assert not rule.traces


@pytest.mark.parametrize(("next_action", "first"), [(1, 1.5 + 0.5 * 0.25 * 6), (0, 1.5)])
def test_watkins_cuts_the_trace_at_an_exploring_move(next_action, first):
    rule = learner("q-lambda")
    rule.learn(0, 0, 0.0, 1, next_action, False)
    rule.learn(1, 1, 8.0, 2, 1, False)  # δ = 8 + 4 − 6
    assert rule.table.q[0][0] == first


@pytest.mark.parametrize("algo", ["sarsa-lambda", "q-lambda"])
def test_traces_stay_few_however_large_the_table(algo):
    run = engine.start(rows=61, cols=61, algo=algo)
    assert 1 < max(len(run.step().updates) for _ in range(3000)) <= 67  # 0.9⁶⁶ < 0.001


def test_monte_carlo_averages_first_visit_returns():
    rule = learner("monte-carlo")
    for prize in 8.0, 16.0:
        rule.learn(0, 0, -2.0, 0, 0, False)
        rule.learn(0, 0, -2.0, 1, 0, False)
        rule.learn(1, 0, prize, 2, 0, True)
        rule.end_episode()
    assert rule.table.q[:2] == [[(-1 + 1) / 2, 0], [12, 6]]


def test_monte_carlo_can_learn_from_every_visit_by_a_constant_step():
    rule = learner("monte-carlo", every_visit=True, constant_alpha=True)
    rule.learn(0, 0, -2.0, 0, 0, False)  # G = −2 + 0.5 × 8
    rule.learn(0, 0, 8.0, 1, 0, True)
    rule.end_episode()
    assert rule.table.q[0][0] == 4 + 0.5 * (2 - 4)


def test_n_step_sarsa_waits_for_n_rewards_and_then_uses_q():
    rule = learner("n-step-sarsa", n=2)
    rule.learn(0, 0, 4.0, 1, 0, False)
    assert rule.table.q[0] == [0, 0]
    rule.learn(1, 0, 8.0, 2, 1, False)
    assert rule.table.q[:2] == [[0.5 * (4 + 0.5 * 8 + 0.25 * 8), 0], [2, 6]]
    rule.end_episode()  # cut off, so the last move has one reward and then Q
    assert rule.table.q[1][0] == 2 + 0.5 * (8 + 0.5 * 8 - 2)


def test_one_step_of_n_is_sarsa():
    runs = engine.train(algo="n-step-sarsa", n=1, wind=0.1), engine.train(algo="sarsa", wind=0.1)
    assert np.array_equal(runs[0].q, runs[1].q)


def test_dyna_q_plus_plans_with_a_bonus_for_a_move_that_it_never_made():
    rule = learner("dyna-q-plus", q=[[0, 0], [0, 0]], alpha=1, gamma=0, planning=50, kappa=3)
    for _ in range(4):
        rule.learn(0, 0, 1.0, 1, -1, False)
    assert rule.table.q[0] == [1, 3 * 4**0.5]


def test_prioritized_sweeping_works_back_from_a_surprise_with_the_largest_first():
    rule = learner("prioritized-sweeping", q=np.zeros((4, 2)), alpha=1, planning=2)
    rule.learn(0, 0, 0.0, 2, -1, False)
    rule.learn(1, 0, 1e-5, 2, -1, False)  # below θ
    assert not rule.table.array().any()
    rule.learn(2, 1, 8.0, 3, -1, True)
    assert [max(row) for row in rule.table.q] == [0, 1e-5 + 0.5 * 8, 8, 0]
    assert rule.priority == {(0, 0): 4}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_prioritized_sweeping_solves_a_big_maze_quickly(seed):
    run = engine.train(
        algo="prioritized-sweeping", rows=41, cols=41, seed=seed, total_steps=150_000
    )
    assert engine.assess(run).solved


def test_the_critics_surprise_moves_the_actor():
    rule = learner("actor-critic", q=np.zeros((2, 2)), q_init=4, actor_alpha=0.25)
    rule.learn(0, 1, 10.0, 1, -1, False)  # δ = 10 + 0.5 × 4 − 4, and π is a half each
    assert rule.critic.q == [[4 + 0.5 * 8], [4]]
    assert rule.table.q[0] == [0.25 * 8 * -0.5, 0.25 * 8 * 0.5]
    assert rule.policy(0)[1] == pytest.approx(1 / (1 + np.exp(-2)))


def test_an_actor_is_judged_by_its_critics_values():
    seen = [engine.assess(engine.train(algo="actor-critic", seed=seed)) for seed in range(5)]
    assert np.median([each.on_route.error for each in seen]) < 2


@pytest.mark.parametrize("algo", ["q-learning", "sarsa", "n-step-sarsa", "sarsa-lambda"])
def test_with_alpha_one_over_n_q_is_the_mean_of_its_targets(algo):
    run = engine.start(algo=algo, alpha="1/n", gamma=0, wind=0.5)
    steps = [run.step(1 if number % 7 == 0 else None) for number in range(200)]
    updates = [each for step in steps for each in step.updates if each[1:3] == (0, 1)]
    assert len(updates) > 3
    assert run.q[0, 1] == pytest.approx(np.mean([each.target for each in updates]))


def test_alpha_one_over_n_outlives_a_save():
    whole, half = engine.train(alpha="1/n", episodes=20), engine.start(alpha="1/n", episodes=20)
    half.train(10)
    engine.save(half, "half")
    (half := engine.load("half")).train()
    assert np.array_equal(half.q, whole.q)


@pytest.mark.parametrize("algo", BUILT_IN)
def test_its_defaults_solve_the_default_maze(algo):
    runs = [engine.train(algo=algo, maze_seed=0, seed=seed) for seed in range(6)]
    assert sum(run.mdp.route(run.q.argmax(axis=1)).outcome == "goal" for run in runs) >= 5


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-3, 3), st.sampled_from([0.5, 1.0]))))
def test_the_table_keeps_its_best_right(updates):
    table = Table(np.zeros((1, 4)))
    for action, target, alpha in updates:
        table.update(0, action, float(target), alpha)
        (row,) = table.rows
        assert row.best_value == max(row.q)
        assert row.best_actions == [a for a in range(4) if row.q[a] == max(row.q)]
        assert row.leader == (row.best_actions[0] if len(row.best_actions) == 1 else -1)


def test_an_update_that_is_not_a_number_is_refused():
    table = Table([[1.0, 2.0]])
    with pytest.raises(ArithmeticError):
        table.update(0, 1, float("nan"), 0.1)
    assert table.q == [[1, 2]]


def test_with_alpha_one_over_n_the_critic_averages_over_all_of_a_states_moves():
    run = engine.train("max-bias", algo="actor-critic", alpha="1/n", episodes=60)
    history = run.history
    assert run.values[1] == pytest.approx(history["reward"][history["steps"] == 2].mean())
