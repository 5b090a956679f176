import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import engine
from engine import Maze
from engine.analysis.explanation import other_target
from engine.learners import BUILT_IN
from engine.training.history import COLUMNS, History

RULES = Path(__file__).parent / "data" / "my_rule.py"
LEFT, RIGHT = 2, 3


def assert_same(one, other):
    assert (one.steps, one.episodes, one.state) == (other.steps, other.episodes, other.state)
    assert np.array_equal(one.q, other.q) and np.array_equal(one.visits, other.visits)
    assert all(np.array_equal(one.history[name], other.history[name]) for name in COLUMNS)


@pytest.mark.parametrize("algo", BUILT_IN)
@pytest.mark.parametrize("world", [None, "cliff"])
def test_the_run_is_the_same_at_any_speed(algo, world):
    whole, pieces = (engine.start(world, algo=algo, wind=0.1, max_steps=40) for _ in range(2))
    whole.advance(9000)  # past the end of a block of random numbers
    dice = random.Random(0)
    while left := 9000 - pieces.steps:
        if dice.random() < 0.7:
            pieces.step()
        else:
            pieces.advance(min(left, dice.randint(1, 60)))
    assert_same(whole, pieces)


def test_looking_changes_nothing():
    watched, unwatched = engine.start(wind=0.1), engine.train(wind=0.1)
    while watched.episodes < watched.settings.episodes:
        watched.train(watched.episodes + 100)
        engine.diagnose(watched)
    assert_same(watched, unwatched)


def first_actions(epsilon, q):
    runs = (
        engine.Run(engine.make_task(epsilon=epsilon, seed=seed, maze_seed=0), np.tile(q, (81, 1)))
        for seed in range(600)
    )
    counts = Counter(run.step().action for run in runs)
    return [counts[action] / 600 for action in range(4)]


def test_ties_are_broken_evenly():
    assert first_actions(0, [1.0, 1, 0, 0]) == pytest.approx([0.5, 0.5, 0, 0], abs=0.06)


def test_exploring_is_among_all_four_actions():
    assert first_actions(0.4, [0.0, 0, 1, 0]) == pytest.approx([0.1, 0.1, 0.7, 0.1], abs=0.05)


@pytest.mark.parametrize("algo", ["q-learning", "sarsa", "expected-sarsa", "monte-carlo"])
def test_a_cut_off_still_bootstraps(algo):
    step = engine.start(algo=algo, max_steps=1, q_init=50).step()
    assert step.ended
    assert step.updates[0].target == pytest.approx(step.reward + 0.9 * 50)


def test_sarsa_takes_the_action_that_it_used():
    run = engine.start(algo="sarsa", epsilon=0.5, epsilon_decay=1)
    run.advance(3000)
    steps = [(run.q, run.step()) for _ in range(400)]
    for (before, step), (_, following) in pairwise(steps):
        if not step.ended:
            future = before[step.next_state, following.action]
            assert step.updates[0].target == step.reward + 0.9 * future


def test_when_you_drive_sarsa_the_update_waits_for_your_next_move():
    task = engine.make_task(Maze(("S..G",)), algo="sarsa")
    run = engine.Run(task, np.tile([0.0, 0, 10, 20], (4, 1)))
    first = run.step(RIGHT)
    assert first.updates == []
    second = run.step(LEFT)
    (update,) = second.updates
    assert (update.state, update.action, update.target) == (0, RIGHT, -1 + 0.9 * 10)
    assert other_target(run, second, first) == ("Q-learning", -1 + 0.9 * 20)


def test_the_schedules():
    history = engine.train().history["epsilon"]
    assert history[:3].tolist() == [1, 0.99, 0.99**2]
    assert history[298] > history[299] == 0.05
    schedule = engine.start(wind=0.1).schedule
    assert [schedule.alpha(k, 0) for k in (0, 500, 750, 1000)] == pytest.approx(
        [0.1, 0.1, 0.01, 0.001]
    )


def test_history_is_what_happened():
    run = engine.start("cliff", gamma=0.9, max_steps=30)
    steps = [run.step() for _ in range(30)]
    rewards = [step.reward for step in steps]
    assert run.history["reward"].tolist() == [sum(rewards)]
    assert run.history["return"][0] == pytest.approx(sum(r * 0.9**k for k, r in enumerate(rewards)))
    assert run.history["falls"][0] == rewards.count(-100) > 0
    assert run.visits.sum() == 30


def test_history_is_whole_up_to_its_limit_and_bounded_beyond():
    history = History()
    for episode in range(450_000):
        history.add(episode, 0.0, 0.0, episode, 0.0, True, 0)
        if episode == 99_999:
            assert np.array_equal(history["episode"], np.arange(100_000))
    assert np.array_equal(history["episode"], np.arange(0, 450_000, 8))
    assert np.array_equal(history.recent("steps"), np.arange(449_900, 450_000))


def test_sampled_wind_matches_the_table():
    run = engine.start(wind=0.4)
    counts = Counter(run.step().outcome for _ in range(5000))
    assert [counts[k] / 5000 for k in range(4)] == pytest.approx([0.7, 0.1, 0.1, 0.1], abs=0.025)


def test_random_starts_learn_the_whole_maze():
    runs = (engine.train(random_starts=True, seed=seed) for seed in range(8))
    assert np.mean([engine.assess(run).overall.right for run in runs]) > 0.97


def test_a_live_epsilon_applies_from_now():
    run = engine.train()
    run.change(run.task.changed(epsilon=0.5), "epsilon")
    run.train(502)
    assert run.history["epsilon"][-2:].tolist() == [0.5, 0.495]


def test_an_edit_ends_the_episode_and_keeps_q():
    run = engine.start()
    run.advance(5001)
    q, episodes, visits = run.q, run.episodes, run.visits
    edited = run.task.world.with_maze(run.task.maze.painted({(0, 7): "."}))
    run.change(replace(run.task, world=edited), "edit")
    assert (run.episodes, run.state) == (episodes + 1, 0)
    assert np.array_equal(run.q, q) and np.array_equal(run.visits, visits)
    run.train()
    assert run.visits[7].any()


def test_your_own_sarsa_is_the_built_in_one():
    assert_same(engine.train(algo=f"{RULES}:MyRule"), engine.train(algo="sarsa"))


def test_an_exception_in_your_learner_shows_your_line():
    with pytest.raises(
        engine.LearnerError, match=r"my_rule.py:14: ZeroDivisionError.*\n.*self.share"
    ):
        engine.train(algo=f"{RULES}:Fragile")


def test_writing_straight_into_q_is_caught():
    class Direct(engine.Learner):
        def learn(self, state, action, reward, *_):
            self.table.q[state][action] += reward

    with pytest.raises(engine.LearnerError, match="written directly"):
        engine.train(algo=Direct)
