"""Each feature from Python and from the command line, on small and large inputs."""

import json
import os
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import engine
from benchmarks.common import HERE, PURE, UNSEEN_SEED, best_time, header, ms, output, row
from engine.learners import BUILT_IN

SIZES = (9, 51, 161, 501)  # from the second on, each has about ten times the cells of the last
HOMEWORK = """from engine import Learner

class Mine(Learner):
    def learn(self, state, action, reward, next_state, next_action, terminated):
        future = 0.0 if terminated else self.table.q[next_state][next_action]
        self.table.update(state, action, reward + self.gamma * future, self.alpha)
"""


def main() -> None:
    learners()
    with tempfile.TemporaryDirectory() as folder:
        scaling(Path(folder))
        commands(Path(folder))


def learners() -> None:
    worlds: dict[str, dict[str, Any]] = {
        "9×9": {},
        "51×51 braided": {"rows": 51, "cols": 51, "braid": 0.3},
        "51×51 windy": {"rows": 51, "cols": 51, "wind": 0.1},
        "501×501": {"rows": 501, "cols": 501},
        "Taxi": {"world": "gym:Taxi-v4"},
    }
    header("Thousand steps a second", *worlds)
    ways = {algo: {"algo": algo} for algo in BUILT_IN}
    ways |= {f"q-learning, {rule}": {"explore": rule} for rule in ("softmax", "ucb")}
    columns = [_rates([way | world for way in ways.values()]) for world in worlds.values()]
    for name, *rates in zip(ways, *columns, strict=True):
        row(name, *rates)

    kinds: dict[str, dict[str, Any]] = {
        "Plain": {"world": "dyna"},
        "King's moves": {"world": "dyna", "moves": "king"},
        "Tiles": {"world": "gridworld"},
        "A changing map": {"world": "shortcut"},
        "Two-step episodes": {"world": "max-bias"},
    }
    header("Thousand steps a second", *kinds)
    row("q-learning", *_rates([{"algo": "q-learning", **each} for each in kinds.values()]))


def _rates(settings: list[dict[str, Any]]) -> list[str]:
    """In turns, so that a noisy moment does not fall on one of them."""
    runs = [engine.start(seed=UNSEEN_SEED, **each) for each in settings]
    rounds = [[best_time(partial(run.advance, 25_000), 1) for run in runs] for _ in range(5)]
    return [f"{25 / min(times):,.0f}" for times in zip(*rounds, strict=True)]


def scaling(folder: Path) -> None:
    def times(size: int) -> dict[str, float]:
        shape = {"rows": size, "cols": size, "seed": UNSEEN_SEED}
        saved, typed = folder / "run.qmaze", folder / "maze.txt"
        listed = folder / "maze.json"

        def solving(**rules: float) -> float:
            task = engine.make_task(**shape, **rules)
            return best_time(lambda: engine.optimum(task.mdp, task.settings.gamma), 1)

        def on_a_run() -> dict[str, float]:
            """Tasks share an MDP while one is alive, so the other jobs are timed without it."""
            run = engine.start(**shape)
            run.advance(200_000)
            typed.write_text(drawn := str(run.task.maze))
            listed.write_text(json.dumps([list(line) for line in drawn.splitlines()]))
            return {
                "Assess and diagnose": best_time(lambda: engine.diagnose(run), 2),
                "Save": best_time(lambda: engine.save(run, saved), 2),
            }

        return {
            "Make a maze and a run": best_time(lambda: engine.start(**shape), 2),
            "Solve, plain": solving(),
            "Solve, wind 0.1": solving(wind=0.1),
            "Solve, wind 0.1, braid 0.3": solving(wind=0.1, braid=0.3),
            **on_a_run(),
            "Load": best_time(lambda: engine.load(saved), 2),
            "Read a maze file": best_time(lambda: engine.load_world(typed), 2),
            "Read it as JSON": best_time(lambda: engine.load_world(listed), 2),
        }

    columns = [times(size) for size in SIZES]
    header("From Python", *(f"{size}×{size}" for size in SIZES))
    for job in columns[0]:
        row(job, *(ms(column[job]) for column in columns))


def commands(folder: Path) -> None:
    for student in range(200):
        (folder / f"{student:03}.py").write_text(HOMEWORK)
    header("Command", "Time", "Peak memory")
    for words in (
        "solve --json",
        "solve --json --rows 201 --cols 201 --wind 0.1",
        "solve --json --rows 501 --cols 501 --wind 0.1",
        "solve --json --rows 501 --cols 501 --wind 0.1 --braid 0.3",
        "train --rows 15 --cols 15 --braid 0.3 --episodes 2000 --plot",
        "train --rows 51 --cols 51",
        "train --rows 501 --cols 501 --episodes 2 --plot",
        "train --world gym:Taxi-v4",
        "sweep --rows 5 --cols 5 --episodes 50 --seeds 1000 --csv runs.csv",
        "sweep --rows 5 --cols 5 --episodes 50 --seeds 10000 --csv runs.csv",
        "play carrot --solution",
        "play casino --solution",
        "check --as sarsa 0[01]?.py",
        "check --as sarsa *.py",
    ):
        expanded = (each for word in words.split() for each in sorted(folder.glob(word)) or [word])
        command = [PURE / "qmaze", *expanded, "--seed", str(UNSEEN_SEED)]
        began = time.perf_counter()
        # Started from a small process, since a child's peak memory counts what it was forked from.
        peak = subprocess.run(
            [PURE / "python", HERE / "peak.py", *command],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        row(f"`{words}`", f"{time.perf_counter() - began:.2f} s", f"{int(peak.stdout) >> 10} MB")

    sweep = (
        PURE / "qmaze",
        "sweep",
        "gamma=0.1,0.5,0.9,0.99",
        "algo=q-learning,sarsa",
        "--seeds",
        30,
    )
    one, every = (
        best_time(partial(output, *sweep, "--jobs", jobs), 2) for jobs in (1, os.cpu_count())
    )
    header("Sweep of 240 runs, one core", f"{os.cpu_count()} cores", "Ratio")
    row(f"{one:.1f} s", f"{every:.1f} s", f"{one / every:.2f}")
