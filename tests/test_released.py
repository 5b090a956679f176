"""Runs saved by the first release open whole, and go on bit for bit.

That release wrote the files in data/released, and their digests. Neither is ever made again.
"""

import hashlib
import json
from pathlib import Path

import pytest

import engine

FOLDER = Path(__file__).parent / "data" / "released"
DIGESTS = json.loads((FOLDER / "digests.json").read_text())
COLUMNS = "episode", "return", "reward", "steps", "epsilon", "success", "falls"


def digest(run):
    counts = run.steps, run.episodes, run.goals, run.falls, run.state
    arrays = run.q, run.visits.astype("int64"), *(run.history[name] for name in COLUMNS)
    return hashlib.sha256(
        repr(counts).encode() + b"".join(x.tobytes() for x in arrays)
    ).hexdigest()[:16]


def future(run):
    """As it is; after a move by hand; and later, past the end of a block of random numbers."""
    digests = [digest(run)]
    for go_on in lambda: run.step(1), run.step, lambda: run.advance(9000):
        go_on()
        digests.append(digest(run))
    return digests


def opened(name):
    own = f"{FOLDER.parent / 'my_rule.py'}:MyRule" if name.startswith("own") else None
    return engine.load(FOLDER / f"{name}.qmaze", own)


@pytest.mark.parametrize("name", DIGESTS)
def test_a_saved_run_goes_on_as_it_did(name):
    assert future(opened(name)) == DIGESTS[name]["future"]


@pytest.mark.parametrize("name", DIGESTS)
def test_so_does_one_that_is_saved_again(name):
    engine.save(run := opened(name), "again")
    assert future(engine.load("again", run.algorithm.rule)) == DIGESTS[name]["future"]


@pytest.mark.parametrize("name", [name for name in DIGESTS if "settings" in DIGESTS[name]])
def test_the_same_settings_give_the_same_run(name):
    run = engine.start(**DIGESTS[name]["settings"])
    run.advance(opened(name).steps)
    assert future(run) == DIGESTS[name]["future"]
