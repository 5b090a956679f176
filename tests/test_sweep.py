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
from engine.experiments.experiment import Experiment
from engine.experiments.measures import MEASURES
from engine.experiments.variant import Variant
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


def curve(rows, measure, by):
    return [row for row in rows if (row["measure"], row["by"]) == (measure, by)]


def test_curves_are_the_means_of_the_runs():
    rows = engine.sweep({"algo": ["sarsa"]}, "cliff", seeds=4, episodes=100).curves
    runs = [engine.train("cliff", algo="sarsa", episodes=100, seed=seed) for seed in range(4)]
    last = statistics.mean_of(np.array([run.history["reward"][-2:].mean() for run in runs]))
    point = {"algo": "sarsa", "measure": "reward", "by": "episode", "at": 100, "runs": 4}
    assert curve(rows, "reward", "episode")[-1] == pytest.approx({**point, **last._asdict()})
    errors = [engine.assess(run).overall.error for run in runs]
    assert curve(rows, "error", "episode")[-1]["mean"] == pytest.approx(np.mean(errors))
    by_step = [row["at"] for row in curve(rows, "steps", "step")]
    assert 0 <= min(run.steps for run in runs) - by_step[-1] < by_step[0]


def test_a_curve_by_step_follows_the_episodes_that_it_spans():
    Path("line.txt").write_text("S..G")
    rows = engine.sweep({}, "line.txt", seeds=1, epsilon=0, total_steps=5000).curves
    assert curve(rows, "steps", "step")[-1]["mean"] == pytest.approx(3)
    assert curve(rows, "reward", "step")[-1]["mean"] == pytest.approx(98)
    assert curve(rows, "error", "step")[-1]["at"] == 5000


def test_curves_go_to_every_place(qmaze):
    command = "sweep alpha=0.5,1/n --world cliff --episodes 20 --seeds 2 --jobs 1"
    status, out, _ = qmaze(command, "--json --curves c.csv --out fig.pdf")
    rows = list(csv.DictReader(Path("c.csv").read_text().splitlines()))
    assert status == 0 and Path("fig.pdf").read_bytes().startswith(b"%PDF")
    assert rows == [{k: str(v) for k, v in row.items()} for row in json.loads(out)["curves"]]
    assert [run["sample_average"] for run in json.loads(out)["runs"]] == [False] * 2 + [True] * 2
    out = qmaze(command, "--show steps --by step")[1]
    assert "Steps per episode" in out and "best policy: 13" in out and "RMS" not in out


@pytest.mark.parametrize("world", [None, "blocking", "gym:FrozenLake-v1"])
def test_runs_in_a_batch_equal_those_made_alone(world):
    records = engine.sweep({}, world, seeds=40, episodes=5).runs
    for seed in 1, 39:
        alone = engine.train(world, episodes=5, seed=seed)
        assert records[seed].items() >= {**alone.settings.options(), "steps": alone.steps}.items()


def test_error_by_step_is_read_inside_the_long_first_episodes():
    run = engine.start("cliff")
    for row in curve(engine.sweep({}, "cliff", seeds=1).curves, "error", "step")[:12]:
        run.advance(row["at"] - run.steps)
        assert row["mean"] == pytest.approx(engine.assess(run).overall.error, rel=0.05)


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        ("--world dyna --random-starts", "best policy: 8.783"),
        ("--world shortcut --total-steps 4000 --planning 5", "on the last map: 10"),
        ("--world frozen-lake --episodes 20", None),
    ],
)
def test_the_dashed_line_is_for_the_same_problem(qmaze, flags, line):
    out = qmaze("sweep --seeds 1 --show steps", flags)[1]
    assert line in out if line else "best policy" not in out


def test_a_stuck_run_does_not_keep_its_last_good_figure():
    sweep = engine.sweep({}, "blocking", algo="dyna-q", seeds=10)
    assert sum(not run["solved"] for run in sweep.runs) > 1
    assert curve(sweep.curves, "steps", "step")[-1]["mean"] > 200


def test_a_setting_that_does_nothing_is_said_to(qmaze):
    _, out, err = qmaze("train --world random-walk --algo monte-carlo --alpha 0.5")
    assert "α 1/n" in out and "--constant-alpha" in err
    assert not qmaze("train --world random-walk --alpha 1/n")[2]
    assert "no effect" in qmaze("sweep alpha=0.1,0.5 --algo monte-carlo --episodes 2 --jobs 1")[1]
