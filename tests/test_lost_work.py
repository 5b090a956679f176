"""Signals, dead workers, closed streams and slips of the finger cost no work."""

import csv
import os
import re
import signal
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import engine
from tests.support.probe import PtyProbe
from tests.support.terminal import DOWN, ESCAPE, QMAZE, launch
from tests.test_run import RULES
from tests.test_terminal import saved
from tui.cli.checkpoints import Checkpoints

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
ENDLESS = """
import os, time
from engine import Learner

class Rule(Learner):
    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.calls, self.seed = 0, settings.seed

    def learn(self, state, action, reward, next_state, next_action, terminated):
        self.calls += 1
        if self.calls == {call}:
            {trouble}
        self.table.update(state, action, reward, self.alpha)
"""


def troubled(trouble, call=3):
    Path("rule.py").write_text(ENDLESS.format(trouble=trouble, call=call))
    return "rule.py:Rule"


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def until(done):
    for _ in range(600):
        if done():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
@pytest.mark.parametrize(
    "words",
    [
        "train --episodes 999999999 --save kept",
        "sweep --seeds 50000 --episodes 20 --jobs 2 --csv kept",
        "sweep --seeds 50000 --episodes 20 --jobs 1 --csv kept",
    ],
)
def test_any_signal_does_what_ctrl_c_does(words, number):
    with subprocess.Popen([QMAZE, *words.split()], start_new_session=True, **PIPES) as job:
        assert "left" in job.stderr.readline()
        os.killpg(job.pid, number)
        out, err = job.communicate(timeout=30)
    assert job.returncode == 128 + number and out and "Traceback" not in err
    assert engine.load("kept").steps if "train" in words else not rows("kept")[0]["error"]


@pytest.mark.slow
def test_a_detached_train_outlives_its_terminal():
    script = f"trap '' HUP; exec {QMAZE} train --episodes 150000 --save run"
    with PtyProbe(["sh", "-c", script]) as train:
        train.wait_for("left", 20)
        train.hang_up()
        assert train.wait_exit(60) == 0
    assert engine.load("run").episodes == 150_000


@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_a_closed_stream_is_no_error(closed):
    done = subprocess.run(f"{QMAZE} train --episodes 5 --save run {closed}", shell=True, **PIPES)
    assert done.returncode == 0 and engine.load("run").episodes == 5


def test_a_dead_worker_costs_only_its_own_run():
    algo = troubled("self.seed == 2 and os._exit(9)")
    words = f"sweep --algo {algo} --episodes 3 --seeds 40 --jobs 2 --csv runs.csv"
    done = subprocess.run([QMAZE, *words.split()], **PIPES)
    assert done.returncode == 1 and "worker process died" in done.stderr
    assert [row["seed"] for row in rows("runs.csv") if row["error"]] == ["2"]
    assert len(rows("runs.csv")) == 40


def test_a_broken_executor_leaves_the_runs_that_were_done():
    algo = troubled("self.seed == 5 and os._exit(9)")
    with ProcessPoolExecutor(1) as pool:
        runs = engine.sweep({}, seeds=8, executor=pool, algo=algo, episodes=3).runs
    assert [bool(run["error"]) for run in runs] == [False] * 5 + [True] * 3


def test_runs_that_finished_out_of_turn_outlive_a_broken_executor():
    algo = troubled("self.seed == 0 and (time.sleep(2), os._exit(9))")
    with ProcessPoolExecutor(2) as pool:
        runs = engine.sweep({}, seeds=4, executor=pool, algo=algo, episodes=3).runs
    assert [bool(run["error"]) for run in runs] == [True, False, False, False]


def test_a_failed_run_does_not_replace_a_good_one(qmaze):
    qmaze("train --save run.qmaze --episodes 7")
    assert qmaze("train --save run.qmaze --algo", troubled("1 / 0", 2000))[0] == 2
    assert engine.load("run.qmaze").episodes == 7
    assert engine.load("run-unfinished.qmaze", "rule.py:Rule").steps > 1990


@pytest.mark.parametrize("command", ["train --save", "sweep --csv"])
@pytest.mark.parametrize("target", ["maze.txt", "./link", "rule.py"])
def test_an_input_is_never_overwritten(qmaze, command, target):
    Path("maze.txt").write_text("S.G")
    Path("link").symlink_to("maze.txt")
    Path("rule.py").write_text(RULES.read_text())
    before = Path(target).read_bytes()
    given = "--world maze.txt --algo rule.py:MyRule --episodes 999999999"
    status, _, err = qmaze(command, target, given)
    assert status == 2 and "would be lost" in err and Path(target).read_bytes() == before


@pytest.mark.parametrize("target", ["/dev/stdout >> log", "log >> log", "/dev/fd/3 3>> log"])
def test_a_log_is_added_to(target):
    Path("log").write_text("earlier\n")
    subprocess.run(f"{QMAZE} sweep --seeds 2 --episodes 3 --csv {target}", shell=True, **PIPES)
    assert [line[:5] for line in Path("log").read_text().splitlines()] == [
        "earli",
        "rows,",
        "9,9,0",
        "9,9,1",
    ]


@pytest.mark.slow
def test_train_saves_what_it_has_when_a_learner_raises_or_sticks():
    words = [QMAZE, "train", "--save", "run", "--algo"]
    assert subprocess.run([*words, troubled("1 / 0", 2000)], **PIPES).returncode == 2
    assert engine.load("run", "rule.py:Rule").steps > 1990
    Path("run").unlink()
    algo = troubled("open('stuck', 'w').close()\n            while True: pass", 3000)
    with subprocess.Popen([*words, algo], **PIPES) as train:
        until(Path("stuck").exists)
        train.terminate()
        assert "rule.py:14" in train.communicate(timeout=30)[1]
    assert engine.load("run", algo).steps > 2990


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "key"),
    [
        ("while True: pass", " "),
        ("while True: pass", "e"),
        ("time.sleep(9999)", "sssss"),
        ("time.sleep(9999)", "e"),
    ],
)
def test_the_app_shows_the_line_of_an_endless_loop_and_goes_on(tmp_path, trouble, key):
    with launch(tmp_path, "--algo", troubled(trouble)) as app:
        app.send(key)
        app.wait_for(r"rule.py:13: Stuck", 20)
        app.send("asq")
        assert app.wait_exit(10) == 0
    assert engine.load(*saved(tmp_path)).steps == 1


@pytest.mark.slow
@pytest.mark.parametrize("key", [" ", "e"])
def test_a_hang_up_during_an_endless_loop_still_saves(tmp_path, key):
    algo = troubled("open('stuck', 'w').close()\n            while True: pass")
    with launch(tmp_path, "--algo", algo) as app:
        app.send(key)
        until(Path("stuck").exists)
        app.hang_up()
        assert app.wait_exit(20) == 129
    assert engine.load(*saved(tmp_path), algo).steps >= 2


@pytest.mark.slow
def test_an_edit_comes_back_after_new_mazes_and_a_damaged_newer_autosave(tmp_path):
    with launch(tmp_path) as app:
        app.send(f"m{DOWN}{DOWN}t{ESCAPE}rsrq")
        assert app.wait_exit(10) == 0
    (good,) = saved(tmp_path)
    good.with_name("newer.qmaze").write_bytes(good.read_bytes()[:500])
    with launch(tmp_path, "--resume") as app:
        app.wait_for("newest autosave is damaged")
        app.send("uu")
        app.wait_for(r"seed 0[\s\S]* × ")


def test_the_editor_saves_the_rules_with_the_maze(tmp_path):
    with launch(tmp_path, "--slip", "0.2") as app:
        app.send("m\x13\r")
        app.wait_for("--world maze.toml")
        app.send("\x13plain.txt\r")
        app.wait_for("--world plain.txt --slip 0.2")
    assert engine.make_task("maze.toml").settings.slip == 0.2


def test_a_held_ctrl_c_does_not_cost_the_save():
    words = [QMAZE, "train", "--episodes", "999999999", "--save", "kept"]
    with subprocess.Popen(words, **PIPES) as job:
        assert "left" in job.stderr.readline()
        while job.poll() is None:
            job.send_signal(signal.SIGINT)
            time.sleep(0.005)
    assert engine.load("kept").steps


@pytest.mark.slow
def test_an_endless_call_of_c_ends_the_app_with_the_edit_saved(tmp_path):
    algo = troubled("sum(range(10**15))")
    with launch(tmp_path, "--algo", algo) as app:
        app.send(f"m{DOWN}{DOWN}t")
        until(lambda: saved(tmp_path))
        app.send(" ")
        app.wait_for(r"never returned[\s\S]*line 13", 60)
        assert app.wait_exit(10)
        modes = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", app.raw()))  # the last word on each
        assert {mode for mode, way in modes.items() if way == b"h"} == {b"7", b"25"}  # wrap, cursor
    assert engine.load(*saved(tmp_path), algo).task.world.edited


def test_no_other_kind_of_file_replaces_a_saved_run(qmaze):
    qmaze("train --episodes 3 --save run")
    assert "would be lost" in qmaze("sweep --seeds 1 --csv run")[2]
    assert "where a figure goes" in qmaze("train --plot --save qlearning_training.png")[2]


def test_the_app_does_not_save_a_run_over_its_world(tmp_path):
    Path("maze.txt").write_text("S.G")
    with launch(tmp_path, "--world", "maze.txt") as app:
        app.send("\x13maze.txt\r")
        app.wait_for("is the world file")


def test_train_keeps_a_checkpoint_that_replaces_no_other_run(qmaze, monkeypatch):
    def killed(*_):
        raise MemoryError

    for name in "run", "run-unfinished":
        qmaze(f"train --episodes 3 --save {name}")
    monkeypatch.setattr("tui.cli.checkpoints.SECONDS", 0)
    with monkeypatch.context() as patch, suppress(MemoryError):
        patch.setattr("tui.cli.train._save", killed)
        qmaze("train --episodes 9 --save run")
    assert "is kept in run-unfinished-3" in qmaze("train --episodes 5 --save run")[2]
    kept = {path.name: engine.load(path).episodes for path in Path().glob("run*")}
    assert kept == {"run": 5, "run-unfinished": 3, "run-unfinished-2": 9}


def test_two_trains_at_once_never_share_a_checkpoint():
    Path("run").touch()
    first, second = (Checkpoints(Path("run"), None, Path.touch) for _ in range(2))
    kept = second.place()
    first.place()
    first.tidy()
    assert [*Path().glob("run-*")] == [kept]
