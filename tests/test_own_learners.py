"""Students' code, as they really write it."""

import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import engine
from engine import Sarsa
from engine.learners import monte_carlo
from tests.test_run import assert_same

RULE = """
import random
import numpy as np
from engine import Learner
{top}

class Rule(Learner):
    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.rng, self.legacy = np.random.default_rng(), np.random.RandomState()
        self.dice, self.alias = random.Random(), globals().get("shared")

    def learn(self, state, action, reward, next_state, next_action, terminated):
        future = 0.0 if terminated else max(self.table.q[next_state])
        self.table.update(state, action, reward + self.gamma * future + {extra}, self.alpha)
"""
# Run in each build, which must print the same.
NUMPY_EVERYWHERE = """
import pickle
import numpy as np
import engine
from engine import Sarsa

class Rule(Sarsa):
    def learn(self, state, action, reward, next_state, next_action, terminated):
        best = np.argmax(self.table.q[next_state]) + self.random.below(np.int64(1))
        super().learn(np.int32(state), action, np.float64(reward), next_state, best, terminated)
        self.table.update(np.int64(state), np.uint8(action), np.float32(0.1), np.float32(0.01))

for algo in "q-learning", Rule:
    maze = engine.Maze(("S..", "..G"), np.array([0, 1, 0]))
    run = engine.start(maze, algo=algo, alpha=np.float32(0.5), episodes=np.int64(30))
    run.step(run.q[0].argmax())
    run.advance(np.int64(40))
    run.step(np.uint8(3))
    engine.save(run, "run")
    twins = run, engine.load("run", algo), pickle.loads(pickle.dumps(run))
    for each in twins:
        each.train(np.int64(20))
    assert len({each.q.tobytes() for each in twins}) == 1
    print(run.steps, run.q.tolist())
"""


def write(path="rule.py", top="", extra="0"):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(RULE.format(top=top, extra=extra))
    return f"{path}:Rule"


@pytest.mark.parametrize(
    "command", ["train", "sweep --seeds 2 --jobs 1", "sweep --seeds 2 --jobs 2"]
)
def test_prints_stay_out_of_the_json(capfd, command):
    algo = write(top="print('loading')", extra="bool(print('step'))")
    words = [*command.split(), "--algo", algo, "--episodes", "2", "--json"]
    done = subprocess.run([sys.executable, "-m", "tui", *words], capture_output=True, text=True)
    assert json.loads(done.stdout) and "loading" in done.stderr and "step" in done.stderr


def test_each_file_imports_its_own_neighbour(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    runs = []
    for bonus in 1, 2:
        algo = write(f"student{bonus}/rule.py", "from helper import BONUS", "BONUS")
        Path(f"student{bonus}/helper.py").write_text(f"BONUS = {bonus}")
        runs.append(engine.start(algo=algo))
    targets = [run.step(3).updates or run.step(3).updates for run in runs]
    assert [updates[0].target for updates in targets] == [0, 1]


@pytest.mark.parametrize(
    "noise",
    [
        "np.random.rand()",
        "random.random()",
        "shared.random()",
        "self.rng.random()",
        "self.legacy.rand()",
        "self.dice.random()",
        "self.alias.random()",
        "DRAWN + random.random()",
    ],
)
def test_any_randomness_follows_the_seed(noise):
    algo = write(top="shared, DRAWN = np.random.default_rng(), random.random()", extra=noise)
    before = random.getstate(), np.random.get_state()[1].tolist()
    whole, pieces, other = (engine.start(algo=algo, seed=seed, maze_seed=0) for seed in (1, 1, 2))
    whole.advance(600)
    for _ in range(3):
        other.advance(200)
        pieces.advance(199)
        pieces.step()
        engine.save(pieces, "run")
        pieces = engine.load("run", algo)
    assert_same(whole, pieces)
    assert (whole.q != other.q).any()
    assert before == (random.getstate(), np.random.get_state()[1].tolist())


def test_a_neighbour_can_be_imported_late():
    for bonus in 1, 2:
        algo = write(f"student{bonus}/rule.py", extra="__import__('helper').BONUS")
        Path(f"student{bonus}/helper.py").write_text(f"BONUS = {bonus}")
        run = engine.start(algo=algo)
        assert (run.step(3).updates or run.step(3).updates)[0].target == bonus - 1


def test_a_learner_may_use_stdout_as_a_file(qmaze):
    top = "import sys; sys.stdout.reconfigure(line_buffering=True); sure = random.SystemRandom()"
    status, out, _ = qmaze("train --episodes 2 --json --algo", write(top=top))
    assert status == 0 and json.loads(out)


def test_a_run_of_a_file_unpickles_in_another_process():
    run = engine.train(algo=write(), episodes=3)
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).steps)"
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(run), stdout=subprocess.PIPE
    )
    assert int(done.stdout) == run.steps


def test_a_number_of_another_type_set_by_hand_is_saved():
    run = engine.start()
    run.learner.gamma = 1
    engine.save(run, "run")
    assert engine.load("run").learner.gamma == 1


def test_a_learner_gets_the_defaults_of_its_kind():
    class Declared(engine.Learner):
        on_policy = True

        def learn(self, *step):
            pass

    class Heir(Sarsa):
        pass

    def fitted(algo):
        task = engine.make_task(algo=algo, rows=15, cols=15, seed=3)
        return {**task.settings.options(), "algo": None}

    assert fitted(Declared) == fitted(Heir) == fitted("sarsa") != fitted("q-learning")


def test_numpys_numbers_work_wherever_pythons_do():
    subprocess.run([sys.executable, "-c", NUMPY_EVERYWHERE], check=True)


def test_a_pickled_run_goes_on_as_the_original_does():
    run = engine.start(algo="dyna-q", wind=0.1)
    run.advance(500)
    twin = pickle.loads(pickle.dumps(run))
    for each in run, twin:
        each.advance(500)
    assert_same(run, twin)


def test_monte_carlo_keeps_a_bounded_part_of_an_endless_episode():
    run = engine.start(engine.Maze(("S.#G",)), algo="monte-carlo", max_steps=10**9)
    run.advance(monte_carlo.LONGEST + 10)
    assert len(run.learner.episode) < 20 and run.q[0].any()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("pass", "must define learn"),
        ("needs_next_action = False\n    def learn(self, *step): pass", "must be a method"),
        ("def __init__(self, *_): pass\n    def learn(self, *step): pass", "super().__init__"),
    ],
)
def test_a_slip_in_the_form_of_a_class_is_named(qmaze, body, message):
    Path("slip.py").write_text(f"from engine import Learner\nclass Rule(Learner):\n    {body}")
    status, _, err = qmaze("train --algo slip.py:Rule")
    assert status == 2 and message in err
