from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Maze
from engine.analysis import demonstrations
from engine.analysis.truth import Truth
from engine.exact.arrival import success_chance
from engine.exact.dynamic_programming import action_values


def residual(solution, gamma):
    return np.abs(
        action_values(solution.mdp, solution.values, gamma).max(axis=1) - solution.values
    ).max()


@pytest.mark.parametrize(
    ("gamma", "distance", "value"),
    [
        (0.9, 1, 100),
        (0.9, 3, 79.1),
        (0.9, 16, 12.6480),
        (0.5, 28, -2),
        (0.99, 28, 52.4685),
        (1, 5, 96),
    ],
)
def test_the_closed_form(gamma, distance, value):
    assert engine.closed_form(distance, engine.Settings(gamma=gamma)) == pytest.approx(
        value, abs=5e-5
    )


@given(st.integers(0, 999), st.floats(0, 1), st.sampled_from([0, 0.1, 0.9, 0.999, 1]))
def test_the_optimum_of_a_plain_maze_is_the_closed_form(seed, braid, gamma):
    task = engine.make_task(rows=13, cols=11, seed=seed, braid=braid, gamma=gamma)
    solution, live = engine.optimum(task.mdp, gamma), task.mdp.live
    assert solution.values[live] == pytest.approx(
        engine.closed_form(task.mdp.distance[live], task.settings)
    )
    assert task.mdp.route(solution.policy).moves == task.mdp.shortest


@given(
    st.integers(0, 999), st.sampled_from(["cliff", "windy", None]), st.sampled_from([0.5, 0.99, 1])
)
def test_evaluation_equals_the_dense_matrix_solve(seed, world, gamma):
    shape = {} if world else {"rows": 15, "cols": 15, "braid": 0.4, "traps": 3}
    mdp = engine.make_task(world, wind=0.3, seed=seed, **shape).mdp
    policy = np.random.default_rng(seed).dirichlet(np.full(4, 20), mdp.states)
    p = np.zeros((mdp.states, mdp.states))
    flows = policy[:, :, None] * mdp.prob * ~mdp.terminated
    np.add.at(p, (np.arange(mdp.states)[:, None, None], mdp.next_state), flows)
    r = (policy[:, :, None] * mdp.prob * mdp.reward).sum(axis=(1, 2))
    dense = np.linalg.solve(np.eye(mdp.states) - gamma * p, r)
    assert engine.evaluate(mdp, policy, gamma) == pytest.approx(dense, rel=1e-6, abs=1e-8)


@pytest.mark.parametrize(
    "rules", [{"wind": 0.1}, {"slip": 0.3, "traps": 9}, {"wind": 0.2, "gamma": 1}]
)
def test_the_optimum_satisfies_the_bellman_equation(rules):
    task = engine.make_task(rows=41, cols=41, braid=0.3, **rules)
    assert residual(engine.optimum(task.mdp, task.settings.gamma), task.settings.gamma) < 1e-6


def test_arrows_lead_to_the_goal_where_float64_cannot_tell():
    task = engine.make_task(rows=201, cols=201, gamma=0.9)
    solution = engine.optimum(task.mdp, 0.9)
    route = task.mdp.route(solution.policy)
    assert solution.values[route.states[0]] == pytest.approx(
        solution.values[route.states[1]], rel=1e-14
    )
    assert (route.outcome, route.moves) == ("goal", task.mdp.shortest)
    assert (solution.best[route.states[:-1]].sum(axis=1) == 1).all()


def test_a_policy_that_never_ends_at_gamma_one():
    def always_left(**rewards):
        mdp = engine.make_task(Maze(("S.G.",)), gamma=1, **rewards).mdp
        return engine.evaluate(mdp, [2, 2, 2, 2], 1).tolist()

    assert always_left() == [-np.inf, -np.inf, 0, 100]
    assert always_left(bump_reward=0) == [0, -1, 0, 100]


def test_unbounded_rewards_are_refused():
    with pytest.raises(engine.QmazeError, match="unbounded"):
        engine.solve(gamma=1, step_reward=0.001)


def test_a_trap_is_chosen_when_it_really_is_best():
    solution = engine.solve(Maze(("TS" + "." * 150 + "G",)), gamma=0.99, trap_reward=-50)
    assert (solution.value, solution.mdp.route(solution.policy).outcome) == (-50, "trap")


@pytest.mark.parametrize(
    "rounds", [demonstrations.value_iteration, demonstrations.policy_iteration]
)
def test_the_error_shrinks_under_its_bound(rounds):
    task = engine.make_task(wind=0.1, braid=0.3)
    estimates = [each for (each,) in rounds(task, Truth(task).optimum)]
    assert all(each.error <= each.bound + 1e-9 for each in estimates)
    assert estimates[0].error > 10 and estimates[-1].error < 1e-6 and estimates[-1].settled


def test_four_ways_to_the_random_policy_agree():
    for seed in range(3):
        task = engine.make_task("corners", seed=seed)
        (*_, ways) = islice(demonstrations.random_policy(task, None), 0, 25)
        matrix, _, monte_carlo, td = ways
        assert matrix.solution.value == -22
        assert max(monte_carlo.error, td.error) < 1.5
    (*_, ways) = islice(engine.value_iteration(task.mdp, 1, engine.uniform(task.mdp)), 400)
    assert ways.value == pytest.approx(-22)


def test_the_best_exploring_policy_beats_exploring_around_the_optimum():
    truth = Truth(engine.make_task("cliff"))
    around = engine.evaluate(truth.mdp, engine.epsilon_greedy(truth.optimum.best, 0.1), 1)
    assert truth.mdp.at_start(around) + 20 < truth.best_exploring(0.1).value < -13


def test_the_chance_of_success_counts_the_step_cap():
    mdp = engine.make_task(Maze(("SG",)), slip=0.5).mdp
    assert [success_chance(mdp, np.array([3, 3]), cap) for cap in (1, 3)] == [0.5, 0.875]


def test_a_reward_process_of_your_own():
    values = engine.solve_reward_process([[0, 0.7, 0.3], [0, 1, 0], [0, 0, 1]], [2, 1, 0.1], 0.9)
    assert values == pytest.approx([8.57, 10, 1])
    assert engine.solve_reward_process([[0.5, 0.5], [0, 1]], [-1, 0], 1) == pytest.approx([-2, 0])


@pytest.mark.parametrize(
    ("p", "r", "gamma", "cause"),
    [
        ([[0.5, 0.4], [0, 1]], [1, 0], 0.9, "Row 0"),
        ([[1.5, -0.5], [0, 1]], [1, 0], 0.9, "Row 0"),
        ([[1]], [1, 2], 0.9, "n×n"),
        ([[1], [1, 0]], [1, 2], 0.9, "one length"),
        ([[1]], [np.nan], 0.9, "finite"),
        ([[1]], [1], 1, "end state"),
        ([[1]], [1], 2, "gamma"),
    ],
)
def test_a_bad_reward_process(p, r, gamma, cause):
    with pytest.raises(engine.QmazeError, match=cause):
        engine.solve_reward_process(p, r, gamma)


def test_at_gamma_one_free_loitering_beats_a_costly_walk():
    assert engine.solve("cliff", bump_reward=0).value == 0


@pytest.mark.parametrize("cap", [500, 2001, 10**5, 10**9])
def test_the_chance_of_arriving_equals_a_matrix_power_at_any_cap(cap):
    rng = np.random.default_rng(cap)
    for seed in range(12):
        mdp = engine.make_task(seed=seed, wind=rng.uniform(0.1, 1), traps=seed % 2).mdp
        policy = engine.optimum(mdp, 0.99).policy
        policy = np.where(rng.random(81) < 0.3, rng.integers(4, size=81), policy)
        move = np.arange(81), policy
        p = np.zeros((82, 82))
        np.add.at(p, (np.arange(81)[:, None], mdp.next_state[move]), (mdp.prob * mdp.onward)[move])
        p[:81, 81] = (mdp.prob * (mdp.event == engine.Event.GOAL))[move].sum(axis=1)
        p[81, 81] = 1
        expected = np.linalg.matrix_power(p, cap)[0, 81]
        assert success_chance(mdp, policy, cap) == pytest.approx(expected, abs=2e-7 + cap * 1e-14)


def test_rewards_of_any_size_are_solved_to_scale():
    tiny = {"goal_reward": 1e-12, "step_reward": -1e-14, "bump_reward": -1e-13}
    assert engine.solve(gamma=1, **tiny).value == pytest.approx(8.5e-13, rel=1e-9, abs=0)
    with pytest.raises(engine.QmazeError, match="unbounded"):
        engine.solve(gamma=1, step_reward=0.001, goal_reward=1e9)


def test_a_random_walk_along_the_longest_corridor_is_finite():
    gaps = "#" * 500 + ".", "." + "#" * 500
    lines = [gaps[row // 2 % 2] if row % 2 else "." * 501 for row in range(501)]
    maze = Maze(("S" + lines[0][1:], *lines[1:-1], lines[-1][:-1] + "G"))
    mdp = engine.make_task(maze, gamma=1, goal_reward=-1, bump_reward=-1).mdp
    moves = mdp.shortest  # from d moves in, one more takes 4 (d + 1) steps on average
    value = mdp.at_start(engine.evaluate(mdp, engine.uniform(mdp), 1))
    assert value == pytest.approx(-2 * moves * (moves + 1), rel=1e-9)
