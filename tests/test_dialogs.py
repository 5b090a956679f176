"""Textual's controls in the dialogs: editing, the mouse, and keys typed far ahead."""

import asyncio
from pathlib import Path

import pytest
from textual import events

import engine
from tests.support.player import playing
from tests.support.terminal import DOWN, LEFT, launch
from tui.state import stuck

HOME, END = "\x1b[H", "\x1b[F"


async def test_a_field_edits_as_people_expect():
    async with playing() as app:
        await app.press("ctrl+s", "home", *"my", "end", *["left"] * 6, "backspace", "delete")
        app.app.post_message(events.Paste("[b]q\nsecond line"))
        await app.sees("myru[b]qqmaze")
        await app.click("qmaze    ")
        await app.type(".")
    assert engine.load("myru[b]q.qmaze").steps == 0


async def test_the_mouse_picks_a_choice_a_field_an_answer_and_a_footer_key():
    Path("run.qmaze").write_text("mine")
    async with playing() as app:
        await app.click("Race two")
        await app.sees("Q-learning vs SARSA", "Back")
        await app.click("Back")
        await app.press("w")
        await app.click("windy")
        await app.sees("Windy gridworld")
        await app.press("o")
        x, y = app.find("alpha ")
        for kind in events.MouseDown, events.MouseUp:
            await app.mouse(kind, x + 25, y)
        await app.press("ctrl+u")
        await app.type("0.25")
        assert app.run.settings.alpha == 0.25
        await app.press("ctrl+s", "enter")
        await app.sees("Overwrite")
        await app.click("yes  ")
    assert engine.load("run.qmaze").settings.alpha == 0.25


async def test_enter_does_not_overwrite_and_a_click_outside_does_nothing():
    Path("run.qmaze").write_text("mine")
    async with playing() as app:
        await app.press("ctrl+s", "enter")
        await app.click("PAUSED")
        await app.press("enter")
        assert (app.controller.dialog, app.controller.playback.running) == (None, False)
    assert Path("run.qmaze").read_text() == "mine"


async def test_a_bad_value_holds_the_focus_and_nothing_is_left_for_the_next_form():
    async with playing() as app:
        await app.press("o", *"lots", "down")
        await app.sees("'lots'")
        assert app.controller.dialog.index == 0
        await app.press("escape", "o")
        await app.sees("How many episodes to train.")
        assert "lots" not in app.text and not app.controller.dialog.changes


async def test_the_last_field_and_the_end_of_help_can_be_reached_on_the_least_screen():
    async with playing(size=(60, 18)) as app:
        await app.press("o", *["pagedown"] * 3)
        await app.sees("How many traps to lay")
        await app.press("escape", "?", "end")
        await app.sees("values off by")


async def test_no_widget_is_mounted_by_opening_a_dialog_again():
    async with playing() as app:
        visit = [each for key in ("?", "w", "o", "ctrl+p", "ctrl+s") for each in (key, "escape")]
        await app.press(*visit)
        before = set(app.app.screen.walk_children())
        await app.press(*visit, "space", "space", "d", "escape")
        assert set(app.app.screen.walk_children()) == before


@pytest.mark.slow
@pytest.mark.parametrize("side", [9, 201])
def test_one_burst_of_keys_acts_in_order_while_it_trains_flat_out(tmp_path, side):
    flags = f"--rows {side} --cols {side} --speed max --episodes 99999999".split()
    with launch(tmp_path, *flags) as app:
        app.send(" ")
        app.wait_for("TRAINING")
        settings = f"o{DOWN * 3}35{LEFT}{LEFT}.{END}5\r"
        app.send(f"?\r{settings}Adyna\r\x10new maze\r\x13q{HOME}a\rq")
        assert app.wait_exit(60) == 0
    rules = engine.load(tmp_path / "aq").settings
    assert (rules.alpha, rules.algo, rules.seed) == (0.355, "dyna-q", 1)


async def test_a_click_on_a_key_acts_before_what_is_typed_after_it():
    async with playing() as app:
        for kind in events.MouseDown, events.MouseUp:
            app.app.post_message(kind(None, *app.find("Race two"), 0, 0, 1, False, False, False))
        await app.press("s")
        assert [each.run.steps for each in app.session.tracked_runs] == [1, 1]


async def test_control_codes_are_not_pasted():
    async with playing() as app:
        await app.press("ctrl+s")
        app.app.post_message(events.Paste("\na\0b\t\x1b.qmaze\n"))
        await app.press("enter")
    assert engine.load("ab.qmaze").steps == 0


async def test_q_does_not_wait_for_a_job_that_never_ends(monkeypatch):
    monkeypatch.setattr(stuck, "LIMIT", -1.4)
    async with playing() as app:
        app.app.inputs.add(asyncio.Event().wait)
        app.send("q")
        await app.until(lambda: app.app.return_code == 0)
