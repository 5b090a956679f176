"""What a notebook needs: own tables, frames, reprs, plots, Gymnasium, and work that is kept."""

import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import gymnasium
import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env
from matplotlib.figure import Figure
from nbclient import NotebookClient
from PIL import Image

import engine
import tui


@pytest.fixture(scope="module")
def run():
    return engine.train(rows=7, cols=7)


@pytest.fixture(scope="module")
def result():
    return engine.sweep({"alpha": [0.1, 0.5]}, "cliff", seeds=3, episodes=20)


@pytest.mark.slow
def test_the_example_notebook_runs_and_ends_in_a_figure(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    notebook = nbformat.read(Path(__file__).parent.parent / "docs/example.ipynb", 4)
    NotebookClient(notebook, timeout=120).execute()
    assert "<table" in notebook.cells[1].outputs[0].data["text/html"]
    assert "image/png" in notebook.cells[-1].outputs[0].data


def test_any_table_is_held_against_the_exact_answer():
    q = engine.solve("cliff").q
    cells = [divmod(state, 12) for state in range(48)]
    for table in (
        q,
        q.reshape(4, 12, 4).tolist(),
        dict(zip(cells, q, strict=True)),
        {(state, action): value for (state, action), value in np.ndenumerate(q)},
    ):
        seen = engine.assess(table, world="cliff")
        assert (seen.solved, seen.value, seen.overall.error) == (True, -13, 0)
    assert not engine.assess(0 * q, world="cliff").solved
    with pytest.raises(engine.QmazeError, match=r"must be \(48, 4\)"):
        engine.assess(q.T, world="cliff")


def test_a_table_from_gymnasium_is_in_its_order():
    theirs = engine.solve("cliff").q[:, [0, 3, 1, 2]]
    assert engine.assess(theirs, world=gymnasium.make("CliffWalking-v1")).solved
    assert engine.assess(theirs, world="cliff", actions="URDL").solved
    named = {
        s: dict(zip(["up", "right", "down", "left"], x, strict=True)) for s, x in enumerate(theirs)
    }
    assert engine.assess(named, world=gymnasium.make("CliffWalking-v1")).solved
    with pytest.warns(UserWarning, match='actions="urdl"'):
        assert not engine.assess(theirs, world="cliff").solved


def test_frames(run, result):
    history = pd.DataFrame(run.history)
    assert len(history) == run.episodes and history["steps"].sum() == run.steps
    assert {"alpha", "measure", "mean", "low", "high"} <= {*pd.DataFrame(result.curves)}


def test_reprs_are_short_and_pictures_are_inert(run, result):
    hostile = engine.load_world('title = "<b>x"\nmap = "S<G"\ntiles."<" = {}')
    solutions = engine.solve(hostile), engine.solve("max-bias"), engine.solve(rows=201, cols=201)
    for each in run, result, hostile, engine.assess(run), run.task.maze, *solutions:
        assert len(repr(each)) < 160 and "\n" not in repr(each)
        assert len(html := each._repr_html_()) < 30_000 and "<b>x" not in html and "<<" not in html
    assert "→" in solutions[0]._repr_html_()


def test_plots_leave_matplotlib_as_it_was_and_draw_on_given_axes(run, result):
    before = dict.copy(matplotlib.rcParams)
    others = engine.solve("cliff"), engine.solve("max-bias"), engine.assess(run)
    for each, panels in zip((run, result, *others), (4, 3, 1, 1, 2), strict=True):
        assert len(tui.plot(each).axes) == panels
        left, right = (figure := Figure()).subplots(1, 2)
        assert tui.plot(each, left) is figure and left.has_data() and not right.has_data()
    assert dict.copy(matplotlib.rcParams) == before
    with pytest.raises(engine.QmazeError, match="Did you mean steps"):
        tui.plot(run, show="step")


def test_the_wave_is_animated_and_the_run_is_left_alone(run):
    steps = run.steps
    with Image.open(tui.animate(run, "wave.gif", frames=6)) as gif:
        assert gif.n_frames == 6 and run.steps == steps
    driven = engine.train(rows=5, episodes=10)
    driven.change(driven.task.changed(alpha=1), "α")
    driven.train(20)
    with pytest.raises(engine.QmazeError, match="driven or changed"):
        tui.animate(driven, "wave.gif")


@pytest.mark.parametrize("world", [None, "windy", ["S.", "#G"], "random-walk"])
def test_gymnasium_makes_it_and_its_checker_passes(world):
    env = gymnasium.make("engine.gym:Maze-v0", world=world, render_mode="rgb_array")
    check_env(env.unwrapped)
    env.reset(seed=0)
    assert (env.render() == (0, 215, 255)).all(axis=2).any()
    assert engine.solve(env).value == engine.solve(world).value


class Impatient(engine.QLearning):
    calls = 0

    def end_episode(self):
        Impatient.calls += 1
        if Impatient.calls == 30:
            signal.raise_signal(signal.SIGINT)


def test_ctrl_c_keeps_the_work():
    Impatient.calls = 0
    with pytest.raises(KeyboardInterrupt):
        engine.train("cliff", algo=Impatient, episodes=300)
    kept = engine.interrupted()
    assert 30 <= kept.episodes < 300
    kept.train()
    assert (kept.q == engine.train("cliff", episodes=300).q).all()

    Impatient.calls = 0
    with pytest.raises(KeyboardInterrupt):
        engine.sweep({}, "cliff", algo=Impatient, episodes=10)
    assert len(engine.interrupted().runs) == 3


def test_progress_is_shown_only_if_asked_for(capsys, monkeypatch):
    clock = iter(range(10**9))
    monkeypatch.setattr("engine.support.progress.time", SimpleNamespace(monotonic=clock.__next__))
    engine.train(episodes=50)
    assert not capsys.readouterr().err
    engine.train(episodes=50, progress=True)
    assert "/50" in capsys.readouterr().err
