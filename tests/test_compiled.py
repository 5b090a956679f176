"""The compiled build against this one. `make test-compiled` builds it and runs these."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine.learners import BUILT_IN
from tests.support.probe import PtyProbe
from tests.support.terminal import QMAZE
from tests.test_open_learners import CURIOUS, LEANING
from tests.test_own_learners import NUMPY_EVERYWHERE
from tests.test_run import RULES
from tests.test_tiles import EVERYTHING

FOLDER = os.environ.get("QMAZE_COMPILED_ENV")
COMPILED = f"{FOLDER}/bin/qmaze"
pytestmark = pytest.mark.skipif(not FOLDER, reason="run `make test-compiled`")

HEIR = """
from engine import DynaQ

class Heir(DynaQ):
    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.seen = {}

    def back_up(self, state, action, reward, next_state, terminated):
        self.seen[state] = self.seen.get(state, 0) + 1
        super().back_up(state, action, reward + 1 / self.seen[state], next_state, terminated)
"""


def run(build, words):
    return subprocess.run(
        [build, *words.split()], check=True, capture_output=True, text=True
    ).stdout


def test_each_says_which_it_is():
    assert "(compiled)" in run(COMPILED, "--version")
    assert "(pure Python)" in run(QMAZE, "--version")


@pytest.mark.parametrize("algo", [*BUILT_IN, "rules.py:MyRule", "rules.py:Heir"])
def test_same_bits_and_saved_runs_pass_both_ways(algo):
    Path("rules.py").write_text(RULES.read_text() + HEIR)
    for world in (
        "--rows 11 --wind 0.1 --traps 2 --random-starts",
        "--world cliff --alpha-final 0.01",
    ):
        command = f"train --json --algo {algo} {world} --episodes 120 --max-steps 200"
        assert run(COMPILED, f"{command} --save compiled") == run(QMAZE, f"{command} --save pure")
        more = f"train --json --algo {algo} --episodes 200 --resume"
        results = {
            run(build, f"{more} {file}")
            for build in (COMPILED, QMAZE)
            for file in ("compiled", "pure")
        }
        assert len(results) == 1


def test_your_own_mistakes_are_still_shown():
    assert "Right on all" in run(COMPILED, f"check {RULES}:MyRule --as sarsa")
    failed = subprocess.run(
        [COMPILED, "train", "--algo", f"{RULES}:Fragile"], capture_output=True, text=True
    )
    assert "my_rule.py:14: ZeroDivisionError" in failed.stderr and "Traceback" not in failed.stderr


def test_the_app_and_a_sweep(tmp_path):
    assert run(COMPILED, "sweep --seeds 4 --json") == run(QMAZE, "sweep --seeds 4 --json")
    with PtyProbe([COMPILED, "--speed", "max"], env={"XDG_STATE_HOME": str(tmp_path)}) as app:
        app.wait_for("Press space", 30)
        app.send("s ")
        app.wait_for("Done after 500", 30)
        app.send("[[s")
        app.wait_for("one step")


def test_numpys_numbers_and_pickles_give_the_same_run():
    Path("script.py").write_text(NUMPY_EVERYWHERE)
    assert run(f"{FOLDER}/bin/python", "script.py") == run(sys.executable, "script.py")


@pytest.mark.parametrize(
    "learner",
    [
        f"--algo {CURIOUS} --param bonus=3",
        f"--algo {LEANING}",
        "--explore softmax --algo expected-sarsa",
        "--explore ucb --algo dyna-q --planning 2",
    ],
)
def test_open_learners_in_an_open_world(learner):
    command = f"train --json --world {EVERYTHING} {learner} --total-steps"
    assert run(COMPILED, f"{command} 900 --save run") == run(QMAZE, f"{command} 900")
    more = f"{command} 2000 --resume run"
    assert run(COMPILED, more) == run(QMAZE, more)


def test_a_new_default_reaches_the_compiled_rule():
    Path("eager.py").write_text("import engine\nclass Eager(engine.DynaQ):\n    planning = 20")
    command = "train --json --algo eager.py:Eager --episodes 9"
    assert run(COMPILED, command) == run(QMAZE, command)
