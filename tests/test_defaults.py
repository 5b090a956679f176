from itertools import pairwise

import pytest

import engine


@pytest.mark.slow
@pytest.mark.parametrize(("size", "braid"), [(3, 0), (9, 0), (9, 0.3), (13, 0.3)])
def test_the_defaults_work_over_many_seeds(size, braid):
    runs = engine.sweep(
        {"algo": ["q-learning", "sarsa"]}, seeds=20, rows=size, cols=size, braid=braid, seed=700
    ).runs
    assert (
        sum(run["greedy_length"] == run["shortest_path"] and run["solved"] for run in runs[:20])
        >= 19
    )
    assert sum(run["greedy_outcome"] == "goal" for run in runs[20:]) >= 19


@pytest.mark.slow
@pytest.mark.parametrize("hazard", [{"wind": 0.2}, {"slip": 0.2}, {"traps": 4, "braid": 0.3}])
def test_the_defaults_work_with_one_hazard(hazard):
    runs = engine.sweep({"algo": ["q-learning", "sarsa"]}, seeds=10, seed=700, **hazard).runs
    assert sum(run["greedy_outcome"] == "goal" for run in runs) >= 17


@pytest.mark.parametrize("rules", [{}, {"gamma": 0.99}, {"gamma": 0.99, "wind": 0.2}, {"gamma": 1}])
def test_a_default_trap_is_never_the_best_choice(rules):
    for seed in range(4):
        solution = engine.solve(rows=41, cols=41, traps=30, seed=seed, **rules)
        mdp = solution.mdp
        states = (mdp.reachable & (mdp.distance > 0)).nonzero()[0]
        assert (mdp.event[states, solution.policy[states], 0] != engine.Event.TRAP).all()


def test_what_the_user_gives_is_never_changed():
    task = engine.make_task(rows=21, cols=21, wind=0.1, gamma=0.5, alpha=0.3, epsilon=0.01)
    rules = task.settings
    assert (rules.gamma, rules.alpha, rules.alpha_final, rules.epsilon_min) == (0.5, 0.3, 0.3, 0.01)
    assert "gamma" not in task.auto and "episodes" in task.auto


def test_a_flag_beats_the_world_which_beats_the_default():
    rules = engine.make_task("frozen-lake", alpha=0.2, wind=0.1).settings
    assert (rules.alpha, rules.alpha_final, rules.wind, rules.slip) == (0.2, 0.2, 0.1, 0)
    assert (rules.gamma, rules.lambda_) == (0.99, 0.9)


def test_a_live_change_fits_nothing_again():
    task = engine.make_task(rows=15, cols=15)
    changed = task.changed(wind=0.2)
    assert changed.settings == engine.Settings.of({**task.settings.options(), "wind": 0.2})


def test_maze_seed_holds_the_maze_still():
    first, second = (engine.train(maze_seed=3, seed=seed, episodes=5) for seed in (1, 2))
    assert first.task.maze == second.task.maze == engine.generate(seed=3)
    assert (first.q != second.q).any()


@pytest.mark.slow
@pytest.mark.parametrize("cells", [20, 45, 62, 75, 81, 82])
def test_a_corridor_of_any_length_is_learned(cells):
    corridor = engine.Maze((f"S{'.' * (cells - 2)}G",))
    runs = engine.sweep({"algo": ["q-learning", "sarsa"]}, corridor, seeds=3).runs
    assert all(run["solved"] for run in runs)


@pytest.mark.parametrize("algo", ["q-learning", "sarsa"])
def test_the_budget_has_no_step_in_it(algo):
    corridors = (engine.Maze((f"S{'.' * floor}G",)) for floor in range(5, 120))
    budgets = [engine.make_task(each, algo=algo).settings.episodes for each in corridors]
    assert all(0 <= longer - shorter <= 60 for shorter, longer in pairwise(budgets))


@pytest.mark.slow
def test_random_lakes_are_learned():
    lakes = engine.load_world("gym:FrozenLake-v1", gym_args={"map_name": None})
    assert sum(engine.assess(engine.train(lakes, seed=seed)).solved for seed in range(6)) >= 5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "settings"),
    [("dyna", {"algo": "double-q"}), ("windy", {"wind": 0.1}), ("cliff", {"algo": "monte-carlo"})],
)
def test_another_experiment_in_a_built_in_world_gets_what_it_needs(world, settings):
    runs = engine.sweep({}, world, seeds=10, **settings).runs
    assert sum(run["solved"] for run in runs) >= 9


@pytest.mark.parametrize(
    ("world", "algo", "numbers"),
    [("cliff", "sarsa", (0.5, 500)), ("windy", "sarsa", (0.5, 500)), ("dyna", None, (0.1, 50))],
)
def test_the_books_own_runs_keep_the_books_numbers(world, algo, numbers):
    rules = engine.make_task(world, algo=algo).settings
    assert (rules.alpha, rules.episodes) == numbers and rules.alpha_final == rules.alpha
