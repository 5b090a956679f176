import errno
import json
import os
import random
import zipfile
from collections import Counter, defaultdict, deque
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest

import engine
from engine.learners import BUILT_IN
from engine.saving import storage, timeline
from engine.saving.snapshot import restore
from tests.test_run import RULES, assert_same

DATA = Path(__file__).parent / "data"


@pytest.mark.parametrize("algo", BUILT_IN)
def test_a_resumed_run_equals_an_unbroken_one(algo):
    run = engine.start(algo=algo, wind=0.1, traps=2, random_starts=True, episodes=60)
    run.advance(777)
    assert run.episode.length > 0
    engine.save(run, "run")
    resumed = engine.load("run")
    for each in run, resumed:
        each.train()
    assert_same(run, resumed)


def test_edits_live_settings_and_a_waiting_update_are_saved():
    run = engine.train("windy", algo="sarsa", episodes=30)
    edited = run.task.world.with_maze(run.task.maze.painted({(0, 0): "T"}))
    run.change(replace(run.task.changed(epsilon=0.7, slip=0.1), world=edited), "edit")
    run.step(3)
    engine.save(run, "run")
    resumed = engine.load("run")
    assert (resumed.task.maze, resumed.settings, resumed.marks) == (
        run.task.maze,
        run.settings,
        [(30, "edit")],
    )
    for each in run, resumed:
        each.train(60)
    assert_same(run, resumed)


class Hoarder(engine.Learner):
    """Every update depends on state of every kind."""

    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.counts, self.seen = np.zeros(len(table.q)), Counter()
        self.last, self.notes = deque(maxlen=3), defaultdict(lambda: [0.0])
        self.dice, self.rng, self.q = random.Random(1), np.random.default_rng(1), table.q

    def learn(self, state, action, reward, next_state, next_action, terminated):
        self.counts[state] += 1
        self.seen[state, "x"] += 1
        self.last.append(reward)
        self.notes[state][0] += self.dice.random() + self.rng.random()
        target = (
            sum(self.last)
            + self.notes[state][0] / self.seen[state, "x"]
            + max(self.q[next_state]) / 2
        )
        self.table.update(state, action, float(target), float(1 / self.counts[state]))


def test_a_learner_added_later_is_saved_whole():
    run = engine.start(algo=Hoarder)
    run.advance(50)
    engine.save(run, "run")
    resumed = engine.load("run", Hoarder)
    for each in run, resumed:
        each.advance(2000)
    assert_same(run, resumed)


def test_state_that_cannot_be_saved_is_named():
    run = engine.start(algo=Hoarder)
    run.learner.odd = Path()
    with pytest.raises(engine.QmazeError, match="Path, which cannot be saved"):
        engine.save(run, "run")


def test_a_saved_run_never_loads_code():
    Path("rule.py").write_text(RULES.read_text() + "\nopen('loaded', 'w').close()")
    engine.save(engine.train(algo="rule.py:MyRule", episodes=3), "run")
    Path("loaded").unlink()
    with pytest.raises(engine.QmazeError, match=r"add --algo rule\.py:MyRule"):
        engine.load("run")
    assert not Path("loaded").exists()
    assert engine.load("run", "rule.py:MyRule").episodes == 3


def test_a_table_world_is_saved_with_its_table():
    run = engine.train("gym:Taxi-v4", episodes=20)
    engine.save(run, "run")
    resumed = engine.load("run")
    for each in run, resumed:
        each.train(40)
    assert_same(run, resumed)


def test_a_version_1_file_opens_whole():
    run = engine.load(DATA / "version-1.qmaze")
    again = engine.start(algo="sarsa-lambda", wind=0.1, seed=7)
    again.advance(2345)
    for each in run, again:
        each.advance(1000)
    assert run.steps == again.steps == 3345
    assert run.q == pytest.approx(again.q)  # another machine's pow() may differ in the last bit
    assert np.array_equal(run.history["steps"], again.history["steps"])


def rewritten(change):
    engine.save(engine.train(episodes=5), "good")
    with zipfile.ZipFile("good") as old, zipfile.ZipFile("bad", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "run.json":
                change(index := json.loads(content))
                content = json.dumps(index)
            new.writestr(name, content)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda: Path("bad").write_bytes((DATA / "version-1.qmaze").read_bytes()[:900]),
            "cut short",
        ),
        (lambda: Path("bad").write_text("S.G"), "not a saved qmaze run"),
        (lambda: zipfile.ZipFile("bad", "w").close(), "not a saved qmaze run"),
        (lambda: rewritten(lambda index: index.update(version=3)), "newer qmaze"),
        (
            lambda: rewritten(lambda index: index["groups"][0][0]["facts"].update(state=99)),
            "not a saved",
        ),
    ],
)
def test_a_bad_file_is_explained_and_left_alone(damage, cause):
    damage()
    before = Path("bad").read_bytes()
    with pytest.raises(engine.QmazeError, match=f"^bad: .*{cause}"):
        engine.load("bad")
    assert Path("bad").read_bytes() == before


def test_an_oversized_file_is_refused(monkeypatch):
    monkeypatch.setattr(storage, "MOST_BYTES", 1000)
    with pytest.raises(engine.QmazeError, match="past the limit"):
        engine.load(DATA / "version-1.qmaze")


def test_a_full_disk_does_not_harm_the_earlier_save(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    engine.save(engine.train(episodes=5), "run")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        engine.save(engine.train(episodes=9), "run")
    assert engine.load("run").episodes == 5
    assert [each.name for each in Path().iterdir()] == ["run"]


def test_the_timeline_is_bounded_and_every_moment_has_the_same_future(monkeypatch):
    monkeypatch.setattr(timeline, "BYTE_BUDGET", 200_000)
    run, past = engine.start(algo="sarsa", wind=0.1), timeline.Timeline()
    while run.steps < 30_000:
        past.follow(run)
        run.advance(100)
    assert past.moments[0].steps == 0 and len(past.moments) >= 6
    assert timeline.size_of(past.moments) <= 200_000
    for moment in past.moments[::3]:
        again = restore(moment)
        again.advance(run.steps - again.steps)
        assert_same(run, again)


def leaves(tree, path=()):
    yield path
    if isinstance(tree, dict | list):
        for key in tree if isinstance(tree, dict) else range(min(len(tree), 4)):
            yield from leaves(tree[key], (*path, key))


@pytest.mark.parametrize("wrong", [-1, None, "x", [], 1e300])
def test_no_wrong_value_in_a_file_gives_a_traceback(qmaze, wrong):
    run = engine.start("windy", algo="dyna-q", planning=1, max_steps=20)
    run.advance(50)
    run.change(run.task.changed(alpha=0.2), "alpha")
    engine.save(run, "good")
    with zipfile.ZipFile("good") as good:
        members = {name: good.read(name) for name in good.namelist()}
    for *way, last in filter(None, leaves(json.loads(members["run.json"]))):
        index = json.loads(members["run.json"])
        reduce(getitem, way, index)[last] = wrong
        with zipfile.ZipFile("bad", "w") as bad:
            for name, content in {**members, "run.json": json.dumps(index)}.items():
                bad.writestr(name, content)
        assert qmaze("train --resume bad --episodes 4")[0] in (0, 2), (*way, last)


def test_what_could_not_be_opened_is_not_written(monkeypatch):
    engine.save(engine.start(), "run")
    monkeypatch.setattr(storage, "MOST_BYTES", 20_000)
    with pytest.raises(engine.QmazeError, match="past the limit"):
        engine.save(engine.start(rows=51, cols=51), "run")
    assert engine.load("run").settings.rows == 9


def test_saving_over_a_private_file_keeps_it_private():
    Path("run").touch(0o600)
    engine.save(engine.start(), "run")
    assert Path("run").stat().st_mode & 0o777 == 0o600
