"""Steps a second for qmaze and for each peer that is installed, side by side, as JSON.

It is run as a script in each environment, so that it imports that environment's build.
"""

import json
import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

import engine

SEED = 5000
WORLDS: dict[str, tuple[str | None, dict[str, Any], str]] = {
    "15×15 maze": (None, {"rows": 15, "cols": 15}, ""),
    "CliffWalking": ("cliff", {"episodes": 3000}, "CliffWalking-v1"),
    "FrozenLake 8×8": ("frozen-lake-8x8", {"episodes": 3000}, "FrozenLake8x8-v1"),
}


def qmaze(name: str, algo: str) -> int:
    """A whole run through the public API, from making the world on."""
    world, settings, _ = WORLDS[name]
    return engine.train(world, algo=algo, seed=SEED, **settings).steps


def task_of(name: str) -> engine.Task:
    world, settings, _ = WORLDS[name]
    return engine.make_task(world, seed=SEED, **settings)


def usual_loop(name: str, algo: str) -> int:
    """np.argmax and np.max on a row at each step, with the lightest environment there could be."""
    task, rng, steps = task_of(name), np.random.default_rng(SEED), 0
    mdp, rules = task.mdp, task.settings
    table = np.stack([mdp.next_state, mdp.reward, mdp.terminated, mdp.prob.cumsum(-1)], -1).tolist()
    q, epsilon, sarsa = np.zeros((mdp.states, 4)), rules.epsilon, algo == "sarsa"

    def move(state: int, action: int) -> tuple[int, float, float]:
        roll = rng.random() if mdp.noisy else 0.0
        for there, reward, done, limit in table[state][action]:
            if roll < limit:
                return int(there), reward, done
        return int(there), reward, done

    def choose(state: int) -> Any:
        return rng.integers(4) if rng.random() < epsilon else np.argmax(q[state])

    for _ in range(rules.episodes):
        state = mdp.first_state
        action = choose(state)
        for _ in range(rules.max_steps):
            there, reward, done = move(state, action)
            following = choose(there)
            future = q[there, following] if sarsa else np.max(q[there])
            q[state, action] += rules.alpha * (reward + rules.gamma * future - q[state, action])
            state, action, steps = there, following, steps + 1
            if done:
                break
        epsilon = max(rules.epsilon_min, epsilon * rules.epsilon_decay)
    return steps


def environment(name: str) -> Any:
    """Gymnasium's own environment where there is one. It counts its steps."""
    import gymnasium

    from engine.gym import MazeEnv

    _, settings, known = WORLDS[name]
    env = gymnasium.make(known) if known else MazeEnv(seed=SEED, **settings)
    step, env.taken = env.step, 0

    def counted(action: int) -> Any:
        env.taken += 1
        return step(action)

    env.step = counted
    return env


def tutorial_loop(name: str) -> int:
    env, rules, rng = environment(name), task_of(name).settings, np.random.default_rng(SEED)
    q, epsilon = np.zeros((env.observation_space.n, 4)), rules.epsilon
    for episode in range(rules.episodes):
        state, over = env.reset(seed=None if episode else SEED)[0], False
        while not over:
            explore = rng.random() < epsilon
            action = env.action_space.sample() if explore else int(np.argmax(q[state]))
            there, reward, done, cut, _ = env.step(action)
            target = reward + rules.gamma * (not done) * np.max(q[there])
            q[state, action] += rules.alpha * (target - q[state, action])
            state, over = there, done or cut
        epsilon = max(rules.epsilon_min, epsilon * rules.epsilon_decay)
    return int(env.taken)


def bettermdptools(name: str) -> int:
    from bettermdptools.algorithms.rl import RL

    env, rules = environment(name), task_of(name).settings
    RL(env).q_learning(gamma=rules.gamma, n_episodes=rules.episodes // 4)
    return int(env.taken)


def table_rl(name: str) -> int:
    from table_rl.explorers import ConstantEpsilonGreedy
    from table_rl.learners import QLearning
    from table_rl.step_size_schedulers import ConstantStepSize

    env, rules = environment(name), task_of(name).settings
    how = ConstantStepSize(rules.alpha), ConstantEpsilonGreedy(0.1, 4), rules.gamma
    agent = QLearning(env.observation_space.n, 4, *how)
    for _ in range(rules.episodes // 8):
        state, over = env.reset()[0], False
        while not over:
            state, reward, done, cut, _ = env.step(agent.act(state, True))
            agent.observe(state, reward, done, cut, True)
            over = done or cut
    return int(env.taken)


def rate(train: Callable[[], int]) -> float:
    began = time.process_time()
    return train() / (time.process_time() - began)


def main() -> None:
    warnings.simplefilter("ignore")
    contenders: dict[str, Callable[[str], int]] = {
        f"{who} {algo}": partial(train, algo=algo)
        for algo in ("q-learning", "sarsa")
        for who, train in (("qmaze", qmaze), ("numpy", usual_loop))
    }
    if find_spec("bettermdptools"):
        contenders |= {
            "tutorial": tutorial_loop,
            "bettermdptools": bettermdptools,
            "table-rl": table_rl,
        }
    rates: dict[str, dict[str, float]] = {name: dict.fromkeys(contenders, 0.0) for name in WORLDS}
    for _ in range(3):  # in turns, so that a noisy moment does not fall on one of them
        for name, found in rates.items():
            for who, train in contenders.items():
                found[who] = max(found[who], rate(partial(train, name)))
    print(json.dumps(rates))


if __name__ == "__main__":
    main()
