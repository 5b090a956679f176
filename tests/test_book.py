"""The book's figures: their claims, a teacher's own, and the command."""

import csv
import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

import engine
from engine import QmazeError
from engine.experiments import book, measures
from engine.experiments.book.study import Study
from engine.experiments.experiment import Experiment
from engine.experiments.variant import Variant
from tests.support.player import playing
from tests.support.terminal import QMAZE

FRESH = {"seed": 7000}
SEEDS = {"random-walk": 40, "6.3": 4, "6.5": 100, "7.2": 6, "8.4": 20, "8.5": 4, "sweeping": 3}
MINE = """
title = "Mine"
world = "cliff"
settings = { episodes = 20 }
seeds = 3
variant = [{ label = "=q" }, { label = "[b]$s$", algo = "sarsa" }]
claim = [{ measure = "shortest", about = 12 }]
[[panel]]
curve = "reward"
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", book.NAMES)
def test_no_claim_is_refuted_on_a_few_fresh_seeds(name):
    study = Study(book.load(name).what_if(FRESH), SEEDS.get(name, 12))
    study.run()
    verdicts = study.verdicts()
    assert [each.sentence for each in verdicts if not (each.holds or each.in_doubt)] == []
    assert sum(each.holds for each in verdicts) > len(verdicts) / 2
    assert len(study.drawings()) == len(study.figure.panels)


def test_a_part_of_a_curve_is_what_the_run_did():
    names = "steps at episode 3", "reward over episodes 2 to 5", "error over all episodes"
    variant = Variant("", engine.load_world("cliff"), {"episodes": 10})
    experiment = Experiment([variant], range(1), [measures.named(name) for name in names])
    experiment.run()
    run, errors = variant.start(), []
    for _ in range(10):
        run.finish_episode()
        errors.append(engine.assess(run).overall.error)
    expected = run.history["steps"][2], run.history["reward"][1:5].mean(), np.mean(errors)
    assert list(experiment.averages[""].values()) == pytest.approx(expected)


def test_updates_are_counted_until_the_route_is_good():
    study = Study(book.load("sweeping").what_if({"algo": "dyna-q"}), 1)
    study.jobs.run(1, None, 1)
    run = study.results[0].variant.start()
    while (route := run.mdp.route(run.q.argmax(axis=1))).outcome != "goal" or route.moves > 16:
        run.finish_episode()
    assert study.results[0].values("updates") == [6 * run.steps]


def test_the_result_depends_on_neither_jobs_nor_batches(qmaze):
    command = "book 6.5 --seeds 60 --seed 9 --episodes 30 --json --jobs"
    one = qmaze(command, "1")[1]
    assert one == qmaze(command, "2")[1]
    runs = [engine.train("max-bias", episodes=30, seed=seed) for seed in range(9, 69)]
    lefts = np.mean([run.history["steps"] == 2 for run in runs], axis=0)
    points = json.loads(one)["panels"][0]["points"]
    assert [x["mean"] for x in points if x["series"] == "Q-learning"] == pytest.approx(lefts)


def test_a_figure_is_drawn_beside_the_truth_with_the_way_to_watch_it(qmaze):
    status, out, _ = qmaze("book cliff --seeds 3 --ascii")
    assert status == 0 and out.isascii()
    assert "best eps-greedy policy: -20.71" in out and "qmaze --world cliff --algo sarsa\n" in out


def test_what_if_leaves_no_label_that_lies(qmaze):
    told = json.loads(qmaze("book cliff --seeds 1 --episodes 9 --algo double-q --json")[1])
    assert [each["label"] for each in told["variants"]] == ["algo double-q"]
    assert told["what_if"] and told["claims"] == []
    told = json.loads(qmaze("book 7.2 --seeds 1 --alpha 0.25 --json")[1])
    assert {each["settings"]["alpha"] for each in told["variants"]} == {0.25}
    assert json.loads(qmaze("book 3.5 --gamma 0 --json")[1])["panels"][0]["values"][0][1] == 10


def test_a_copy_of_a_figure_gives_the_same(qmaze):
    Path("4.1.toml").write_text(qmaze("book 4.1 --source")[1])
    assert qmaze("book 4.1.toml --json")[1] == qmaze("book 4.1 --json")[1]


def test_a_teachers_figure_keeps_its_text_as_text_and_its_false_claim_fails(qmaze):
    Path("mine.toml").write_text(MINE)
    status, out, _ = qmaze("book mine.toml --csv rows.csv --out fig.svg")
    assert status == 0 and "0 of 2 hold" in out and "not about 12" in out and "[b]$s$" in out
    rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    assert {row["series"] for row in rows} == {"'=q", "[b]$s$"} and len(rows) == 40
    assert "<svg" in Path("fig.svg").read_text()
    assert "would be lost" in qmaze("book mine.toml --csv mine.toml")[2]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"reward"', '"rewards"', "mine.toml.*panel 1: unknown curve 'rewards'. Did you mean"),
        ('curve = "reward"', 'measure = "falls"', "needs a setting to go across"),
        ('"reward"', '"reward"\nof = "nobody"', "unknown variant"),
        ('"reward"', '"reward"\nlimits = [1, 0]', "the bottom and then the top"),
        ('"reward"', '"reward"\nby = "state"', "unknown by"),
        ('"shortest"', '"error at episodes 3"', "no part of a curve"),
        ("seeds = 3", "across = { alpha = [2] }", "alpha: 2 is past the limit"),
        ("seeds = 3", "seeds = 0", "out of range"),
        ('"sarsa"', '"x.py:Y"', "never loads code"),
    ],
)
def test_a_mistake_in_a_figure_is_named(old, new, cause):
    Path("mine.toml").write_text(MINE.replace(old, new))
    with pytest.raises(QmazeError, match=cause):
        book.load("mine.toml")


def test_an_unknown_name_gets_the_list(qmaze):
    status, out, err = qmaze("book 9.9")
    assert (status, out) == (2, "") and all(name in err for name in book.NAMES)
    assert all(name in qmaze("book")[1] for name in book.NAMES)


def test_an_interrupted_figure_shows_what_it_has():
    command = [QMAZE, "book", "windy", "--seeds", "50000", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, text=True, **pipes) as making:
        assert "left" in making.stderr.readline()
        os.killpg(making.pid, signal.SIGINT)
        out, err = making.communicate(timeout=30)
    told = json.loads(out)
    assert making.returncode == 130 and "Traceback" not in err
    assert 0 < told["seeds"] < 50_000 and not told["complete"] and len(told["panels"]) == 2


async def test_the_app_offers_them_beside_the_lessons_and_keeps_your_run():
    async with playing() as app:
        await app.press("s", "l")
        await app.type("edge of the cliff")
        await app.sees("Reward per episode", "of 500 seeds", "a SARSA")
        await app.press("space", "n")
        await app.sees("Against the book")
        await app.press("escape", "enter")
        await app.sees("Cliff walking", "SARSA")
        assert app.controller.mode is app.controller.home and app.run.steps == 0
        await app.press("u")
        assert (app.run.steps, app.run.task.world.generated) == (1, True)


@pytest.mark.parametrize("measure", ["route", "solved-at"])
def test_a_false_claim_is_refuted_though_some_runs_have_no_figure(measure):
    text = MINE.replace('"shortest", about = 12', f'"{measure}", of = "=q", about = 500')
    Path("mine.toml").write_text(text.replace("episodes = 20", "episodes = 56"))
    study = Study(book.load("mine.toml"), 40)
    study.run()
    assert not np.isfinite(study.results[0].values(measure)).all()
    assert [each[1:] for each in study.verdicts()] == [(False, False)]


def test_one_over_n_and_a_given_alpha_overrule_each_other(qmaze):
    told = json.loads(qmaze("book random-walk --alpha 1/n --seeds 1 --json")[1])
    assert not any("0." in each["label"] for each in told["variants"])
    assert "must be a number" in qmaze("book 6.3 --alpha 1/n")[2]
    Path("mine.toml").write_text(MINE.replace("episodes = 20", 'episodes = 2, alpha = "1/n"'))
    told = json.loads(qmaze("book mine.toml --alpha 0.2 --json")[1])
    assert not told["variants"][0]["settings"]["sample_average"]


def test_a_count_by_step_is_whole():
    variant = Variant("", engine.load_world("windy"), {"episodes": 30})
    experiment = Experiment([variant], range(1), [measures.named("episodes at step 1500")])
    experiment.run()
    (run := variant.start()).advance(1500)
    assert list(experiment.averages[""].values()) == [run.episodes]


def test_the_books_own_names_find_a_figure():
    found = [book.load(name).name for name in ("6.6", "Example 6.5", "figure 6.5", "6.5")]
    assert found == ["cliff", "windy", "6.5", "6.5"]


def test_variants_that_a_what_if_makes_alike_become_one():
    assert [x.label for x in book.load("8.2").what_if({"algo": "sarsa"}).variants] == ["algo sarsa"]


def test_a_measure_past_the_end_is_named(qmaze):
    Path("late.toml").write_text(
        'title = "Late"\nworld = "dyna"\nseeds = 2\nmeasures = ["steps at episode 9"]\n'
        'variant = [{ label = "short", episodes = 3 }]\n[[panel]]\ncurve = "steps"'
    )
    assert "No run gave 'steps at episode 9'" in qmaze("book late.toml --jobs 1")[1]
