import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import engine
from engine.saving.timeline import Timeline
from engine.support.extras import how_to_install
from tests.support.terminal import QMAZE
from tui.reports import figures


def strict(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def test_train_prints_plain_text_and_writes_both_figures(qmaze):
    status, out, _ = qmaze("train --rows 15 --cols 15 --braid 0.3 --episodes 2000 --plot --out a/b")
    assert status == 0 and "\x1b" not in out
    assert all(
        each in out for each in ("13 loops", "→", "28 moves: the shortest", "100% of the last 100")
    )
    for name in "qlearning_training.png", "qlearning_snapshots.png":
        assert Path("a/b", name).read_bytes().startswith(b"\x89PNG")


def test_the_snapshots_show_the_wave_crossing():
    for seed in range(5):
        run, past = engine.start(rows=15, cols=15, seed=seed), Timeline()
        while run.episodes < 1000:
            past.follow(run)
            run.advance(200)
        reach = [each.reach for each in figures.wave_moments(run, past.moments)]
        assert len({each for each in reach if 0 < each < run.mdp.shortest}) >= 3


def test_json_is_the_same_run_as_from_python(qmaze):
    command = "train --json --algo SARSA --wind 0.1 --episodes 50"
    text = qmaze(command)[1]
    assert text == qmaze(command)[1]
    found, run = strict(text), engine.train(algo="sarsa", wind=0.1, episodes=50)
    assert found["q"][0][3] == run.q[3].tolist() and found["steps"] == run.steps
    assert found["values"][1][0] is None and found["values"][8][8] == 0
    assert found["history"]["return"] == run.history["return"].tolist()
    assert found["settings"]["lambda"] == 0.9 and found["maze"][0] == "S......#."
    assert found["diagnosis"] == []
    assert (
        strict(qmaze("train --json --episodes 3")[1])["diagnosis"][0]["code"] == "too-few-episodes"
    )


def test_json_stays_strict_when_a_value_is_infinite(qmaze):
    greedy = strict(qmaze("train --json --world cliff --episodes 1 --max-steps 2")[1])["greedy"]
    assert (greedy["outcome"], greedy["value"], greedy["success"]) == ("loop", None, 0)


def test_solve(qmaze):
    found = strict(qmaze("solve --json")[1])
    assert found["optimal_value"] == pytest.approx(12.6480, abs=1e-4) == found["greedy"]["value"]
    assert (found["shortest_path"], len(found["greedy"]["path"]), found["greedy"]["success"]) == (
        16,
        17,
        1,
    )
    assert "12.6480  16   12.6480" in qmaze("solve")[1]
    assert strict(qmaze("solve --json --world corners --policy Random")[1])["values"][0] == [
        0,
        -14,
        -20,
        -22,
    ]
    windy = strict(qmaze("solve --json --world windy --policy epsilon-greedy")[1])
    assert windy["values"][3][0] == pytest.approx(-17.0533, abs=1e-4)


@pytest.mark.parametrize("command", ["train --episodes 30", "solve"])
def test_a_world_that_is_no_grid(qmaze, command):
    found = strict(qmaze(command, "--json --world gym:Taxi-v4")[1])
    assert found["maze"] is found["shortest_path"] is None
    assert np.shape(found["q"]) == (500, 6)
    assert "500 states" in qmaze(command, "--world gym:Taxi-v4")[1]


def test_resume_reaches_the_same_total(qmaze):
    qmaze("train --algo dyna-q --episodes 20 --save run.qmaze")
    resumed = strict(qmaze("train --resume run.qmaze --episodes 50 --json")[1])
    assert resumed == strict(qmaze("train --algo dyna-q --episodes 50 --json")[1])


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("train --rows 8", "--rows: 8 is even. Use 7 or 9."),
        ("train --cols 503", "to 501"),
        ("train --alpha nan", "--alpha: 'nan' is not a finite"),
        ("train --step-reward -inf", "--step-reward"),
        ("solve --wind 1.5", "from 0 to 1"),
        ("train --seed -1", "--seed: -1 is too small"),
        ("train --episodes 2.5", "whole number"),
        ("train --algo sarsaa", "Did you mean sarsa?"),
        ("train --gama 1", "Did you mean --gamma?"),
        ("trian", "Did you mean train?"),
        ("train --rows", "expected one argument"),
        ("train --wind 0.1 --slip 0.1", "together"),
        ("train --traps 500", "at most"),
        ("train --world cliff --rows 5", "generated maze"),
        ("train --gamma 1 --step-reward 1", "unbounded"),
        ("train --resume nothing", "nothing: cannot be read"),
        ("train --world \x1b[31m[b]", "\\x1b[31m[b]"),
        ("--resume", "no autosaved run"),
        ("--speed fast", "or max"),
        ("--world gym:Taxi-v4", "no grid"),
        ("lesson nope", "nope"),
        ("--seed 1", "qmaze train"),
    ],
)
def test_bad_input_gets_a_short_message_and_status_2(qmaze, words, told):
    status, out, err = qmaze(words)
    assert (status, out) == (2, "")
    assert told in err and err.count("\n") <= 2 and "\x1b" not in err


@pytest.mark.parametrize("flags", ["--plot --out file/figures", "--save file/run", "--save ."])
def test_a_place_that_cannot_be_written_is_found_before_training(qmaze, flags):
    Path("file").touch()
    status, out, err = qmaze("train --episodes 999999999", flags)
    assert (status, out) == (1, "") and flags.split()[-2] in err


def test_without_matplotlib_it_says_how_to_get_it_before_training(qmaze, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, _, err = qmaze("train --plot --episodes 999999999")
    assert status == 2 and f"{sys.executable} -m pip install matplotlib" in err


@pytest.mark.parametrize(
    "command",
    [
        "train --algo sarsa-lambda --gamma 0.1",
        "solve",
        "sweep --seeds 2 --jobs 1",
        "lesson",
        "train --help",
        "check sarsa",
    ],
)
def test_ascii_is_automatic_outside_utf8(qmaze, monkeypatch, command):
    monkeypatch.setenv("LC_ALL", "C")
    out = qmaze(command)[1]
    assert out and out.isascii() and not re.search(r"\?(?!$)", out, re.MULTILINE)


def test_a_long_run_shows_time_left_and_ctrl_c_prints_the_result():
    command = [QMAZE, "train", "--episodes", "999999999", "--json", "--save", "run"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as train:
        assert "left" in train.stderr.readline()
        train.send_signal(signal.SIGINT)
        out, _ = train.communicate(timeout=30)
    assert train.returncode == 130
    assert strict(out)["steps"] == engine.load("run").steps > 0


def test_a_closed_pipe_is_quiet():
    command = [QMAZE, "solve", "--rows", "201", "--cols", "201"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as solve:
        solve.stdout.close()
        assert (solve.stderr.read(), solve.wait()) == (b"", 0)


def test_version_names_the_build(qmaze):
    assert qmaze("--version")[1].endswith("(pure Python)\n")


def test_help_has_no_colour_codes(qmaze, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "x1b" not in qmaze("train --help")[1]


def test_a_notebooks_back_end_does_not_stop_a_plot(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "no such back end")
    subprocess.run([QMAZE, "train", "--episodes", "5", "--plot"], check=True, capture_output=True)
    assert Path("qlearning_training.png").exists()


def test_the_advice_to_install_fits_pipx(monkeypatch, tmp_path):
    (tmp_path / "qmaze").mkdir()
    (tmp_path / "qmaze" / "pipx_metadata.json").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "qmaze"))
    assert how_to_install("matplotlib").endswith("pipx inject qmaze matplotlib")


@pytest.mark.parametrize(
    ("words", "row", "values"),
    [
        ("corners --policy random --iterations 2", 0, [0, -1.75, -2, -2]),
        ("corners --policy random --iterations 10", 0, [0, -6.138, -8.352, -8.967]),
        ("corners --iterations 0", 1, [0, 0, 0, 0]),
        ("corners --iterations 1000000", 0, [0, -1, -2, -3]),
        ("cs188-book --iterations 5", 2, [0, 0.222, 0.370, 0.132]),
    ],
)
def test_solve_stops_after_so_many_sweeps(qmaze, words, row, values):
    found = json.loads(qmaze("solve --json --world", words)[1])
    assert found["values"][row] == pytest.approx(values, abs=5e-4)


def test_solve_shows_tied_best_actions(qmaze):
    words = "solve --world corners --policy random --iterations 1"
    assert "↑↓←→" in qmaze(words)[1]
    assert json.loads(qmaze(words, "--json")[1])["best_actions"][0][:3] == [[], [2], [0, 1, 2, 3]]
    assert "iterations" in qmaze("solve --iterations -1")[2]
