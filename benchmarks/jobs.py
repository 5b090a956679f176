"""Whole jobs in qmaze and in bettermdptools, as JSON. It runs in the peers' environment."""

import json
import subprocess
import sys
import warnings
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from bettermdptools.algorithms.planner import Planner
from bettermdptools.algorithms.rl import RL
from common import UNSEEN_SEED, best_time

import engine
from engine.gym import MazeEnv

SEEDS = 8


def planning(gamma: float, braid: float) -> tuple[float, float]:
    settings = {
        "rows": 201,
        "cols": 201,
        "wind": 0.1,
        "gamma": gamma,
        "braid": braid,
        "seed": UNSEEN_SEED,
    }
    mdps = [
        replace(engine.make_task(**settings).mdp) for _ in range(3)
    ]  # a used one keeps its ordering
    planner = Planner(MazeEnv(**settings).P)
    return (
        best_time(lambda: engine.optimum(mdps.pop(), gamma)),
        best_time(lambda: planner.value_iteration_vectorized(gamma, 2500, 1e-6, np.float64), 1),
    )


def sweeping() -> tuple[float, float]:
    """The same mazes, γ, α, episodes and step cap; and ε decays over the same stretch."""

    def theirs() -> None:
        for gamma, algo, seed in product((0.9, 0.99), ("q_learning", "sarsa"), range(SEEDS)):
            train = getattr(RL(MazeEnv(seed=UNSEEN_SEED + seed)), algo)
            train(
                gamma=gamma,
                init_alpha=0.1,
                min_alpha=0.1,
                min_epsilon=0.05,
                epsilon_decay_ratio=0.6,
                n_episodes=500,
            )

    command = [
        Path(sys.executable).with_name("qmaze"),
        "sweep",
        "gamma=0.9,0.99",
        "algo=q-learning,sarsa",
    ]
    command += ["--seeds", str(SEEDS), "--seed", str(UNSEEN_SEED)]
    return best_time(lambda: subprocess.run(command, check=True, capture_output=True)), best_time(
        theirs, 1
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    jobs = {
        f"Solve 201×201, wind 0.1, braid {braid}, γ {gamma}": planning(gamma, braid)
        for gamma, braid in product((0.9, 0.99), (0, 0.3))
    }
    print(json.dumps({**jobs, f"Sweep of {4 * SEEDS} default runs": sweeping()}))
