"""Gymnasium both ways, against the real package."""

import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.spaces import Discrete
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import TransformReward

import engine
from engine import Event, QmazeError
from engine.exact.arrival import success_chance
from engine.gym import MazeEnv, env_policy
from engine.loading import load_world
from engine.worlds.from_gym.arguments import parse_gym_args


def optimal_value(env, gamma):
    """Value iteration straight from P, sharing no code with the engine."""
    flat = [(s, a, *each) for s, row in env.P.items() for a in row for each in row[a]]
    state, action, prob, after, reward, ended = map(np.array, zip(*flat, strict=True))
    values = np.zeros(len(env.P))
    for _ in range(2500):
        q = np.zeros((len(env.P), env.action_space.n))
        np.add.at(q, (state, action), prob * (reward + gamma * values[after] * ~ended))
        values = q.max(axis=1)
    return values @ env.initial_state_distrib


def successes(env, actions, episodes):
    """The share of episodes that end with a prize."""
    wins = 0
    for seed in range(episodes):
        state, _ = env.reset(seed=seed)
        terminated = truncated = False
        while not (terminated or truncated):
            state, reward, terminated, truncated, _ = env.step(int(actions[state]))
        wins += terminated and reward > 0
    return wins / episodes


@pytest.mark.parametrize(
    ("name", "value", "max_steps"),
    [
        ("FrozenLake-v1", 0.54202593, 100),
        ("FrozenLake8x8-v1", 0.41464036, 200),
        ("CliffWalking-v1", -12.24789770, None),
        ("Taxi-v4", 6.32746431, 200),
    ],
)
def test_published_values(name, value, max_steps):
    world = load_world(f"gym:{name}")
    assert engine.solve(world).value == pytest.approx(value, abs=1e-8)
    assert world.settings.get("max_steps") == max_steps


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("FrozenLake-v1", {"is_slippery": False, "map_name": "8x8"}),
        ("FrozenLake-v1", {"success_rate": 1.0}),
        ("FrozenLake-v1", {"success_rate": 0.1, "reward_schedule": (10, -5, -1)}),
        ("FrozenLake-v1", {"desc": ["SFFHS", "FHFFG"]}),
        ("CliffWalking-v1", {"is_slippery": True}),
        ("Taxi-v4", {"is_rainy": True}),
    ],
)
def test_options_reach_the_table(name, arguments):
    world = load_world(f"gym:{name}", gym_args=arguments)
    expected = optimal_value(gymnasium.make(name, **arguments).unwrapped, 0.99)
    assert engine.solve(world).value == pytest.approx(expected, abs=1e-6)
    assert parse_gym_args(world.flags[1::2]) == arguments


@pytest.mark.parametrize(
    ("theirs", "ours"), [("FrozenLake-v1", "frozen-lake"), ("CliffWalking-v1", "cliff")]
)
def test_a_grid_matches_the_built_in_world_move_for_move(theirs, ours):
    one, other = engine.make_task(f"gym:{theirs}"), engine.make_task(ours)
    live = other.mdp.live
    assert one.maze == other.maze
    assert (one.mdp.live == live).all()
    assert not one.mdp.reward[~live].any()
    for part in "prob", "next_state", "reward", "event":
        assert getattr(one.mdp, part)[live] == pytest.approx(getattr(other.mdp, part)[live])


def test_taxi_is_no_grid():
    world = load_world("gym:Taxi-v4", gym_args={"is_rainy": True})
    mdp = world.table
    assert (world.maze, mdp.actions, np.count_nonzero(mdp.start)) == (None, 6, 300)
    assert (mdp.prob.argmax(axis=-1) == 0).all()
    assert mdp.reward[mdp.event == Event.GOAL].tolist() == [20] * 4


@pytest.mark.slow
@pytest.mark.parametrize("name", ["FrozenLake-v1", "FrozenLake8x8-v1", "Taxi-v4"])
def test_the_default_run_works_in_the_real_environment(name):
    run = engine.train(f"gym:{name}")
    verdict, policy = engine.assess(run), run.q.argmax(axis=1)
    assert verdict.value >= 0.9 * verdict.truth.optimum.value
    env = gymnasium.make(name)
    expected = success_chance(run.mdp, policy, run.settings.max_steps)
    assert successes(env, env_policy(env, policy), 300) == pytest.approx(expected, abs=0.08)


class Gamble(gymnasium.Env):
    """No start distribution, an outcome that never happens, and two rewards for one next state."""

    def __init__(self):
        self.observation_space, self.action_space = Discrete(2), Discrete(1)
        bets = [(0.0, 0, 99, False), (0.25, np.int64(1), 8, True), (0.75, 1, -4, True)]
        self.P = {0: {0: bets}, 1: {0: [(1.0, 0, 5, False)]}}

    def reset(self, *, seed=None, options=None):
        return 0, {}


def test_any_environment_with_a_table(monkeypatch):
    spec = gymnasium.envs.registration.EnvSpec("Gamble-v0", Gamble)
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    solution = engine.solve("gym:Gamble-v0")
    assert solution.values.tolist() == [-1, 0]
    assert solution.mdp.event[0, 0].tolist() == [Event.TRAP, Event.GOAL]


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("CartPole-v0", {}, "continuous.*\n.*DQN"),
        ("Blackjack-v1", {}, "no transition table"),
        ("Taxi-v3", {}, "Taxi-v4"),
        ("Frozenlake-v1", {}, "Did you mean"),
        ("Taxi-v4", {"fickle_passenger": True}, "outside the transition table"),
        ("FrozenLake-v1", {"slippery": True}, "Check --gym-arg slippery"),
        ("FrozenLake-v1", {"is_slippery": "flase"}, "Use true or false"),
        ("FrozenLake-v1", {"success_rate": 2}, "is no chance"),
        ("FrozenLake-v1", {"desc": ["FF", "FG"]}, "one start"),
    ],
)
def test_refusals(name, arguments, message, recwarn):
    with pytest.raises(QmazeError, match=message):
        load_world(f"gym:{name}", gym_args=arguments)
    assert not recwarn.list


def test_without_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "engine.worlds.from_gym.world")
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(QmazeError, match="-m pip install gymnasium"):
        load_world("gym:Taxi-v4")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("true", True), ("False", False), ("1", 1), ("0.5", 0.5), ("1/4", 0.25)],
        *[("8x8", "8x8"), ("1,0,-1", (1, 0, -1)), ("['SF', 'FG']", ["SF", "FG"])],
        *[("[SF, FG]", ["SF", "FG"]), ("SF,FG", ["SF", "FG"]), ("none", None)],
    ],
)
def test_arguments_as_people_type_them(text, value):
    assert repr(parse_gym_args([f"some-key={text}"])) == repr({"some_key": value})


def test_an_argument_needs_a_value():
    with pytest.raises(QmazeError, match="KEY=VALUE"):
        parse_gym_args(["is_slippery"])


@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
@pytest.mark.parametrize("world", [None, "cliff", "windy", "frozen-lake", "gym:Taxi-v4"])
def test_any_world_is_an_environment(world):
    env = MazeEnv(world, render_mode="ansi", gamma=0.9)
    check_env(env)
    assert optimal_value(env, 0.9) == pytest.approx(engine.solve(world, gamma=0.9).value)


def test_steps_follow_the_table():
    policy = engine.solve("frozen-lake").policy
    assert successes(MazeEnv("frozen-lake"), policy, 400) == pytest.approx(0.74, abs=0.07)


def test_truncating_and_drawing():
    env = MazeEnv(engine.Maze(("S.G",)), render_mode="ansi", max_steps=2)
    env.reset()
    assert env.step(0) == (0, -10, False, False, {})
    assert env.step(3) == (1, -1, False, True, {})
    assert env.render() == "S@G\n"


def registered(monkeypatch, make):
    spec = gymnasium.envs.registration.EnvSpec("Mine-v0", make, max_episode_steps=100)
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    return "gym:Mine-v0"


def test_a_wrapper_of_the_reward_is_honoured(monkeypatch):
    lake = FrozenLakeEnv(desc=["SFFF", "FFFF", "FFFF", "FFFG"], is_slippery=False)
    name = registered(monkeypatch, lambda: TransformReward(lake, lambda r: r - 1))
    assert engine.solve(name).value == pytest.approx(-4.901, abs=1e-3)


class Generous(FrozenLakeEnv):
    """Pays more for a goal that playing at random would seldom find."""

    def __init__(self):
        super().__init__(map_name="8x8")

    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, 2 * reward, *rest


class Grippy(FrozenLakeEnv):
    """The table's outcomes, at other odds."""

    def step(self, action):
        _, self.s, reward, ends = self.P[self.s][action][-1]
        return self.s, reward, ends, False, {}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gymnasium.wrappers.StickyAction(FrozenLakeEnv(), 0.2), "wrapper StickyAction"),
        (lambda: gymnasium.wrappers.NormalizeReward(FrozenLakeEnv()), "wrapper NormalizeReward"),
        (
            lambda: TransformReward(FrozenLakeEnv(), lambda r: r + np.random.rand()),
            "TransformReward",
        ),
        (Generous, r"Generous.step does not follow.*\n.*paid 2 and ended"),
        (Grippy, r"Grippy.step does not follow.*\n.*other odds"),
    ],
)
def test_what_the_table_does_not_show_is_refused_by_name(monkeypatch, make, message):
    with pytest.raises(QmazeError, match=message):
        load_world(registered(monkeypatch, make))


def test_a_random_lake_follows_the_seed():
    def lake(**settings):
        world = load_world("gym:FrozenLake-v1", gym_args={"map_name": None})
        return engine.make_task(world, **settings).maze

    assert lake(seed=3) == lake(seed=3) == lake(seed=9, maze_seed=3) != lake(seed=4)


def test_minus_one_steps_is_no_limit():
    task = engine.make_task(load_world("gym:FrozenLake-v1", gym_args={"max_episode_steps": -1}))
    policy = engine.optimum(task.mdp, 0.99).policy
    assert success_chance(task.mdp, policy, task.settings.max_steps) == pytest.approx(14 / 17)


def test_an_honest_table_may_be_a_list(monkeypatch):
    lake = FrozenLakeEnv(is_slippery=False)
    lake.P = list(lake.P.values())
    assert engine.solve(registered(monkeypatch, lambda: lake)).value == pytest.approx(0.99**5)


def test_a_reward_wrapper_that_looks_at_the_state_is_refused_by_name(monkeypatch):
    class Shaped(gymnasium.RewardWrapper):
        def reward(self, reward):
            return reward + self.unwrapped.s

    with pytest.raises(QmazeError, match=r"Shaped .* does not follow"):
        engine.solve(registered(monkeypatch, lambda: Shaped(FrozenLakeEnv())))
