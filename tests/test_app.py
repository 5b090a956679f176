"""The main screen, by its keys."""

import shlex
import weakref
from pathlib import Path

import numpy as np
import pytest

import engine
from engine.learners import BUILT_IN
from engine.saving.storage import open_groups
from tests.support.player import playing
from tests.test_run import RULES, assert_same
from tui.reports import scenes
from tui.state import autosave
from tui.style.theme import ANSI, DIM, HEAT, LIT, MONO, PALETTE, TRUECOLOR, Theme, rgb


async def test_it_opens_paused_and_says_what_to_press():
    async with playing() as app:
        await app.sees("Q-learning", "seed 0", "PAUSED", "episode 0", "step 0", "Press space")


async def test_training_is_the_same_run_as_from_python_and_stops_with_a_verdict():
    async with playing(wind=0.1, episodes=200) as app:
        await app.press("s", "e", "v", "right", "escape")
        await app.train()
        assert_same(app.run, engine.train(wind=0.1, episodes=200))
        await app.sees("PAUSED", "episode 200", "is worth", "Done after 200")
        await app.press("space")
        await app.until(lambda: app.run.episodes > 200)
        await app.sees("TRAINING")


async def test_a_step_is_explained_with_its_real_numbers():
    async with playing(q_init=20) as app:
        await app.press("s")
        await app.sees(
            "step 1",
            "explored: up",
            "bumped a wall",
            "−10 + 0.9 × 20",
            "8 − 20 = −12",
            "20 → 18.8",
            "SARSA's target",
        )


async def test_the_inspector_by_keys_and_mouse():
    async with playing() as app:
        await app.press("right")
        await app.sees("cell (0,1)", "15 moves to goal", "25%", "1 × (−1 + 0.9 × 17.96)", "= 15.16")
        await app.pilot.click(offset=(3 + 5 * 6, 2 + 2 * 3))
        await app.sees("cell (3,6)")


async def test_each_algorithm_keeps_its_own_run():
    async with playing() as app:
        await app.press("s", "s", "a", "s")
        await app.sees("SARSA  seed 0", "step 1")
        await app.press("A", *"dyna", "enter", "a")
        await app.sees("Q-learning  seed 0", "step 2")


@pytest.mark.parametrize("key", ["r", "0"])
async def test_no_key_destroys_work_for_good(key):
    async with playing() as app:
        await app.train()
        before = app.run
        await app.press(key)
        assert (app.run.steps, app.run.settings.seed) == (0, key == "r")
        await app.press("s", "u")
        assert_same(app.run, before)
        await app.press("U")
        assert app.run.steps == 1


async def test_in_a_fixed_world_r_changes_only_the_seed():
    async with playing() as app:
        await app.press("w", *"cliff", "enter", "r", "e")
        await app.sees("seed 1", "best −13")
        assert app.run.task.maze == engine.load_world("cliff").maze


async def test_walking_the_greedy_route_learns_nothing():
    async with playing() as app:
        await app.train()
        await app.press("g")
        await app.sees("Walked the greedy route")
        assert_same(app.run, engine.train())


async def test_speed_runs_from_one_step_a_second_to_unlimited():
    async with playing(speed=None) as app:
        await app.press(*"-" * 4)
        await app.sees("1 step/s")
        await app.press(*"+" * 20)
        await app.sees("max speed")


async def test_every_view():
    async with playing(size=(170, 50)) as app:
        await app.train()
        for title in [*scenes.VIEWS.values()][1:]:
            await app.press("v")
            await app.sees(f" {title} ")


async def test_live_settings():
    async with playing() as app:
        await app.train()
        q = app.run.q
        await app.press("o")
        await app.fill(gamma=7)
        await app.sees("7 is past the limit")
        await app.type("0.99")
        await app.sees("γ 0.99", "best 72", "┊")
        assert np.array_equal(app.run.q, q)
        await app.press("o")
        await app.fill(rows=11)
        await app.sees("11×9", "step 0", "γ 0.99")


async def test_a_world_change_reaches_every_run_and_a_learning_one_only_its_own():
    async with playing() as app:
        await app.press("a", "o")
        await app.fill(alpha=0.5, wind=0.2)
        await app.press("a")
        assert (app.run.settings.wind, app.run.settings.alpha) == (0.2, 0.1)


async def test_rewind_shows_the_past_and_leads_to_the_same_future():
    async with playing(algo="sarsa") as app:
        await app.train()
        end = app.run
        await app.press(*"[" * 9)
        earlier = engine.start(algo="sarsa")
        earlier.advance(app.run.steps)
        assert 0 < earlier.steps < end.steps
        assert_same(app.run, earlier)
        await app.press(*"]" * 10)
        assert_same(app.run, end)
        await app.press(*"[" * 9)
        await app.train()
        assert_same(app.run, end)


async def test_the_palette_finds_an_action_by_name():
    async with playing() as app:
        await app.press("ctrl+p", *"new", "space", *"maze", "enter")
        await app.sees("seed 1")


async def test_the_copied_command_repeats_the_run(qmaze):
    async with playing(rows=11, algo="sarsa", episodes=40) as app:
        await app.press("o")
        await app.fill(wind=0.1)
        await app.press("0")
        await app.train()
        await app.press("y")
        await app.sees("Copied")
        assert qmaze("train --save run", *shlex.split(app.app.clipboard)[1:])[0] == 0
        assert_same(engine.load("run"), app.run)
        await app.press("escape", "d", "right", "escape", "y")
        await app.sees("only a saved run")


async def test_saving_asks_before_it_overwrites():
    Path("run.qmaze").write_text("mine")
    async with playing() as app:
        await app.press("e", "ctrl+s", "enter", "n")
        assert Path("run.qmaze").read_text() == "mine"
        await app.press("ctrl+s")
        await app.type("no/such/folder")
        await app.sees("Cannot write there")
        await app.press("escape", "ctrl+s", "enter", "y", "x", "enter")
        assert_same(engine.load("run.qmaze"), app.run)
        assert len(list(Path().glob("qlearning_*.png"))) == 2


async def test_an_exception_in_your_learner_pauses_and_shows_your_line():
    Path("rule.py").write_text(RULES.read_text())
    async with playing(algo="rule.py:Fragile") as app:
        await app.train()
        await app.sees("PAUSED", "rule.py:14: ZeroDivisionError", "self.share = 1 /")


async def test_a_files_name_stays_text():
    Path("[b]\x1b[31m.txt").write_text("S.G")
    async with playing(Path("[b]\x1b[31m.txt"), size=(120, 30)) as app:
        await app.sees("[b]\\x1b[31m")


async def test_the_largest_maze_scrolls_and_a_tiny_terminal_gets_a_notice():
    async with playing(rows=501, cols=501) as app:
        await app.press("s")
        await app.sees("more ↓→", "@", "step 1")
        await app.pilot.resize_terminal(30, 8)
        await app.sees("Too small", "60×18")
        await app.pilot.resize_terminal(100, 30)
        await app.sees("501×501")


@pytest.mark.parametrize("depth", [MONO, ANSI, PALETTE, TRUECOLOR])
@pytest.mark.parametrize("ascii", [False, True])
async def test_every_terminal_shows_agent_goal_and_arrows(depth, ascii):
    async with playing(theme=Theme(depth, ascii=ascii), rows=11, cols=11) as app:
        await app.train()
        await app.sees("@", "G", ">" if ascii else "►")
        cells = [cell for row in app.app.wire.wanted for cell in row]
        assert all(cell.text.isascii() for cell in cells) == ascii
        longest = max(cell.paper.count(";") for cell in cells)
        assert longest == {MONO: 0, ANSI: 0, PALETTE: 2, TRUECOLOR: 4}[depth]
        assert (len({cell.paper for cell in cells}) == 1) == (depth == MONO)


@pytest.mark.parametrize(
    "theme", [Theme(depth, dark) for depth in (PALETTE, TRUECOLOR) for dark in (True, False)]
)
def test_ramps_rise_in_lightness(theme):
    for ramp in DIM, LIT, HEAT:
        light = [
            (np.array(rgb(theme.colours[k])) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722) for k in ramp
        ]
        way = -1 if ramp is HEAT and not theme.dark else 1
        assert (way * np.diff(light)).min() >= -0.005 and way * (light[-1] - light[0]) > 0


@pytest.mark.parametrize("algo", BUILT_IN)
def test_a_tie_gets_no_arrow_and_only_cells_with_a_route_are_lit(algo):
    run = engine.start(algo=algo)
    run.train(8)
    progress = engine.assess(run).progress
    scene = scenes.learned("value", progress, None, None)
    assert (scene.arrows[engine.best_of(run.q).sum(axis=1) > 1] == scenes.NO_ARROW).all()
    for state in np.flatnonzero(scene.shades >= LIT.start):
        for _ in range(81):
            state = state if state == 80 else run.mdp.next_state[state, progress.policy[state], 0]
        assert state == 80


async def test_autosave_keeps_work_and_only_work():
    async with playing() as app:
        await app.press("v", "r", "q")
    assert autosave.saves() == []
    async with playing() as app:
        await app.train()
        await app.press("r", "q")
    (now,), ((trained,),) = open_groups(*autosave.saves())
    assert (now.settings.seed, trained.episodes) == (1, 500)


async def test_a_home_that_cannot_be_written_does_not_stop_the_app(monkeypatch):
    Path("state").touch()
    monkeypatch.setattr(autosave, "EVERY", 0.05)
    async with playing() as app:
        await app.press("s")
        await app.sees("Could not autosave")
        await app.press("s")
        await app.sees("step 2")


async def test_an_endless_episode_can_be_stopped():
    async with playing(max_steps=10**9) as app:
        await app.press("m", "right", "w", "escape")
        app.send("e")
        await app.sees("Finishing the episode")
        await app.press("escape")
        assert app.run.steps > 0 == app.run.episodes


async def test_n_step_sarsa_says_what_it_waits_for_and_what_its_target_holds():
    async with playing("corners", algo="n-step-sarsa", n=3, size=(120, 40), seed=1) as app:
        await app.press("s")
        await app.sees("it has 1 of the 3 rewards")
        await app.press("s", "s")
        await app.sees("target −1 + 1 × (−2)", "the rewards since (−1, −1)")


@pytest.mark.parametrize(("algo", "resets"), [("q-learning", 1), ("actor-critic", 2)])
async def test_a_large_maze_lets_go_of_what_it_has_replaced(algo, resets):
    """A learner that holds itself goes one change later."""
    async with playing(rows=111, cols=111, algo=algo) as app:
        await app.press("0", "s", "v")
        tracked = app.app.controller.session.tracked
        gone = [weakref.ref(x) for x in (tracked, tracked.progress, tracked.run.learner.table)]
        del tracked
        await app.press(*["0", "s"] * resets)
        assert [each() for each in gone] == [None] * 3


async def test_undoing_into_a_world_that_cannot_be_edited_ends_the_editing():
    async with playing("max-bias") as app:
        await app.app.controller.session.choose_world(None)
        await app.press("m", "u")
        await app.sees("Undid the change of world")
        assert app.app.controller.mode is app.app.controller.home
