import csv
import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import engine
from engine.experiments import statistics
from engine.experiments.claims import Claim
from engine.experiments.experiment import Experiment, Variant
from engine.experiments.measures import MEASURES
from tests.support.terminal import QMAZE
from tests.test_run import RULES


def test_each_run_equals_train_whatever_the_jobs(qmaze):
    command = (
        "sweep gamma=0.5,0.9 algo=q-learning,SARSA --seeds 2 --seed 4 --episodes 80 --json --jobs"
    )
    one, two = qmaze(command, "1")[1], qmaze(command, "2")[1]
    assert one == two
    runs = json.loads(one)["runs"]
    assert [(run["gamma"], run["algo"], run["seed"]) for run in runs[2:4]] == [
        (0.5, "sarsa", 4),
        (0.5, "sarsa", 5),
    ]
    for run in runs:
        alone = json.loads(
            qmaze(
                "train --json --episodes 80",
                *(f"--{k} {run[k]}" for k in ("gamma", "algo", "seed")),
            )[1]
        )
        assert (run["steps"], run["greedy_value"]) == (alone["steps"], alone["greedy"]["value"])
        assert all(
            run[name] == value for name, value in alone["settings"].items() if name != "world"
        )


def test_runs_that_never_solve_are_counted():
    (summary,) = engine.sweep({"episodes": [3]}, seeds=5).summary
    assert (summary["runs"], summary["failures"], summary["solved"]["mean"]) == (5, 5, 0)
    assert summary["episodes_to_solve"]["mean"] == 3


def test_episodes_to_solve_is_when_it_stays_solved():
    (record,) = engine.sweep({}, seeds=1, algo="sarsa").runs
    run, solved = engine.start(algo="sarsa"), []
    for episodes in range(10, 501, 10):
        run.train(episodes)
        solved.append(engine.assess(run).solved)
    first = record["episodes_to_solve"] // 10 - 1
    assert all(solved[first:]) and not solved[first - 1]


def test_intervals():
    assert statistics.mean_of(np.array([1.0, 2, 3])) == pytest.approx(
        (2, -0.4841, 4.4841), abs=1e-3
    )
    assert [statistics.student_t(n) for n in (5, 29)] == pytest.approx([2.5706, 2.0452], abs=2e-3)
    assert statistics.share_of(np.ones(10)) == pytest.approx((1, 0.7225, 1), abs=1e-4)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("gamma=0.5,7", "--gamma: 7"),
        ("gama=1", "Did you mean gamma"),
        ("gamma", "NAME=V1,V2"),
        ("gamma=", "one or more"),
        ("wind=0,0.1 slip=0,0.1", "together"),
        ("gamma=1 --gamma 1", "both swept and fixed"),
        ("algo=sarsa,nope", "unknown"),
        ("--seeds 0", "--seeds"),
        ("gamma=0,1 --seeds 1000000", "limits"),
    ],
)
def test_every_combination_is_checked_first(qmaze, words, cause):
    status, out, err = qmaze("sweep", words)
    assert (status, out) == (2, "") and cause in err


def test_a_run_that_raises_is_reported_and_its_text_stays_text(qmaze):
    Path("=rule.py").write_text(RULES.read_text())
    status, out, err = qmaze(
        "sweep algo=sarsa,=rule.py:Fragile --seeds 2 --jobs 2 --csv runs.csv --plot"
    )
    assert status == 1 and "2 runs raised: =rule.py:14" in err and "Reward per episode" in out
    rows = list(csv.DictReader(Path("runs.csv").read_text().splitlines(keepends=True)))
    assert [row["algo"] for row in rows] == ["sarsa"] * 2 + ["'=rule.py:Fragile"] * 2
    assert float(rows[0]["step_reward"]) == -1 and rows[3]["error"].startswith("'=")
    assert Path("qlearning_sweep.png").read_bytes().startswith(b"\x89PNG")


def test_ctrl_c_keeps_the_finished_runs_and_leaves_no_process():
    command = [QMAZE, "sweep", "--seeds", "50000", "--episodes", "20", "--jobs", "2", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, text=True, **pipes) as sweep:
        assert "left" in sweep.stderr.readline()
        os.killpg(sweep.pid, signal.SIGINT)
        out, err = sweep.communicate(timeout=30)
    assert sweep.returncode == 130 and "Traceback" not in err
    assert 0 < len(json.loads(out)["runs"]) < 50_000
    time.sleep(0.2)
    with pytest.raises(ProcessLookupError):
        os.killpg(sweep.pid, 0)


def test_any_executor_will_do():
    distributed = pytest.importorskip("distributed")
    job = {"axes": {"alpha": [0.1, 0.5]}, "world": "cliff", "seeds": 2, "episodes": 40}
    here = engine.sweep(**job).runs
    with ThreadPoolExecutor(2) as threads:
        assert engine.sweep(**job, executor=threads).runs == here
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 1}
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster) as client:
        assert engine.sweep(**job, executor=client.get_executor()).runs == here


def test_the_world_can_be_swept(qmaze):
    Path("mine.txt").write_text("S..G")
    status, out, _ = qmaze("sweep world=cliff,maze,mine.txt --seeds 2 --jobs 2 --episodes 9 --json")
    runs = json.loads(out)["runs"]
    assert status == 0
    assert {run["world"]: run["shortest_path"] for run in runs if not run["seed"]} == {
        "cliff": 13,
        "maze": 16,
        "mine.txt": 3,
    }
    assert "both swept and fixed" in qmaze("sweep world=cliff,windy --world dyna")[2]


def test_an_experiment_checks_its_claims_on_any_executor():
    variants = [Variant(str(gamma), None, {"gamma": gamma, "episodes": 3}) for gamma in (0.5, 0.9)]
    claims = [
        Claim(MEASURES["optimal-value"], ("0.5", "0.9"), trend, None, 0)
        for trend in ("rising", "falling")
    ]
    experiment = Experiment(variants, range(3), [], claims)
    with ThreadPoolExecutor(2) as pool:
        experiment.finish(pool)
    (refuted,) = experiment.refutations()
    assert "not below" in refuted and experiment.done == 6
