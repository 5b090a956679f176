"""Maps that change, and training that is counted in steps."""

import json
import re
from pathlib import Path

import pytest

import engine
from engine import Change, Maze, QmazeError, World
from engine.gym import MazeEnv
from tests.support.player import playing
from tests.test_run import assert_same

OPEN_LEFT, OPEN_RIGHT = Maze(("..G", ".##", "S..")), Maze(("G..", "##.", "S.."))
WORLD = World(OPEN_LEFT, changes=(Change(1000, OPEN_RIGHT),))
FILE = 'map = ["S.G", "..."]\n[[change]]\n'


def test_the_map_changes_at_the_first_episode_end_at_or_after_its_step():
    run = engine.start(WORLD)
    while run.task.maze == OPEN_LEFT:
        last = run.step()
    assert last.ended and run.steps - run.history["steps"][-1] < 1000 <= run.steps
    whole = engine.train(WORLD)
    run.train()
    assert_same(run, whole)
    assert engine.assess(run).truth.optimum.value == engine.solve(OPEN_RIGHT, gamma=0.9).value
    assert engine.Run(run.task).task.maze == OPEN_LEFT


def test_solve_gives_an_answer_for_each_map(qmaze):
    Path("mine.toml").write_text(FILE + 'step = 9\nmap = ["S#G", "..."]')
    answer = json.loads(qmaze("solve --json --world mine.toml")[1])
    (later,) = answer["changes"]
    assert (answer["shortest_path"], later["step"], later["shortest_path"]) == (2, 9, 4)


@pytest.mark.slow
def test_a_learner_that_misses_a_shortcut_is_told_so_and_cured():
    before = Maze(("G......", "######.", "S......"))
    world = World(before, changes=(Change(20_000, before.painted({(1, 0): "."})),))
    runs = [engine.train(world, seed=seed, epsilon_min=0) for seed in range(6)]
    stale = [(run.settings.seed, found[0]) for run in runs if (found := engine.diagnose(run))]
    assert len(stale) >= 5 and {each.code for _, each in stale} == {"map-changed"}
    for seed, finding in stale:
        assert (
            engine.assess(engine.train(world, seed=seed, **finding.remedy)).progress.route.moves
            == 2
        )


def test_the_gymnasium_environment_changes_too():
    env = MazeEnv(World(OPEN_LEFT, changes=(Change(1, OPEN_RIGHT),)))
    env.reset(seed=0)
    assert env.step(0)[0] == env.P[6][0][0][1] == 3
    env.reset()
    assert env.step(0)[0] == env.P[6][0][0][1] == 6


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('map = "S.G"', "change 1: step is missing"),
        ("step = 5", "change 1: there is no map"),
        ('step = 0\nmap = "S.G"', "3:1: change 1: step is out of range"),
        ('step = 5\nmap = "S.G"', "4:1: change 1: map: a change must keep the rows"),
        ('step = 5\nmap = ["S#G", ".#."]', "change 1: the goal cannot be reached"),
        ("step = 5\ngamma = 0.5", "4:1: change 1: gamma: a change has no such key"),
        (
            'step = 5\nmap = ["S.G", "..."]\n[[change]]\nstep = 5\nmap = ["S.G", "..."]',
            "6:1: change 2: step: 5 must come after 5",
        ),
    ],
)
def test_a_bad_change_is_named_with_its_place(text, complaint):
    Path("mine.toml").write_text(FILE + text)
    with pytest.raises(QmazeError, match=r"^mine\.toml") as caught:
        engine.load_world("mine.toml")
    assert complaint in str(caught.value)


async def test_each_racer_has_its_own_map_and_a_reset_brings_back_the_first():
    async with playing(WORLD) as app:
        await app.train()
        await app.sees("map 2 of 2", "best 55")
        await app.press("c")
        assert [each.task.maze for each in app.session.tracked_runs] == [OPEN_RIGHT, OPEN_LEFT]
        await app.press("escape", "0", "e")
        await app.sees("map 1 of 2", "best 70.2")


@pytest.mark.parametrize("world", ["", "--world dyna"])
def test_total_steps_end_training_and_auto_episodes_set_no_limit(qmaze, world):
    result = json.loads(qmaze(f"train --json --total-steps 30001 {world}".strip())[1])
    assert (result["steps"], result["settings"]["episodes"]) == (30001, None)
    assert result["episodes"] > 500


def test_the_first_limit_to_come_ends_training():
    assert engine.train(total_steps=10**6, episodes=7).episodes == 7
    assert engine.train(total_steps=10, episodes=7).steps == 10


def test_alpha_falls_over_the_steps():
    run = engine.train(total_steps=40_000, alpha_final=0.001)
    assert run.learner.alpha == pytest.approx(0.001, rel=0.02)


def test_a_run_in_steps_is_resumed(qmaze):
    qmaze("train --total-steps 1000 --save run")
    assert "--total-steps 2000" in qmaze("train --resume run")[2]
    qmaze("train --resume run --total-steps 3000 --save run")
    assert_same(engine.load("run"), engine.train(total_steps=3000))


def test_too_few_steps_get_a_remedy_in_steps():
    for seed in range(5):
        remedy = engine.diagnose(engine.train(total_steps=3000, seed=seed))[0].remedy
        assert set(remedy) == {"total_steps"}
        assert engine.assess(engine.train(seed=seed, **remedy)).solved


@pytest.mark.parametrize("steps", [5, 20_000])
def test_a_sweep_in_steps(qmaze, steps):
    status, out, err = qmaze(f"sweep alpha=0.1,0.5 --total-steps {steps} --seeds 2 --jobs 1 --plot")
    assert status == 0 and "raised" not in err and (steps < 10 or re.search(r"20,000\s+step", out))


async def test_the_app_stops_at_the_total():
    async with playing(total_steps=2500) as app:
        await app.train()
        await app.sees("step 2,500/2,500", "PAUSED", "Try --total-steps")


@pytest.mark.parametrize("step", [1, 500])
def test_a_change_of_map_is_not_blamed_for_a_timid_learner(step):
    maze = engine.load_world("dyna").maze
    world = World(maze, changes=(Change(step, maze.painted({(0, 0): "#"})),))
    runs = [engine.train(world, alpha=0.0005, seed=seed) for seed in range(5)]
    first = [found[0] for run in runs if (found := engine.diagnose(run))]
    assert len(first) >= 4 and all("At α = 0.0005" in each.cause for each in first)


def test_a_limit_on_steps_that_was_far_from_reached_is_left_alone():
    (finding, *_) = engine.diagnose(engine.train(total_steps=10**7, episodes=5))
    assert "episodes" in finding.remedy and "total_steps" not in finding.remedy
