"""The game, played by its keys."""

from pathlib import Path

import pytest

from engine.game import campaign
from tests.support.player import playing
from tests.support.terminal import launch
from tests.test_play_command import RULE, STARTER
from tui.modes.play.chapters import PlayMode
from tui.modes.play.rule import own_file
from tui.state.scores import Scores

ARROWS = {"U": "up", "D": "down", "L": "left", "R": "right"}


async def enter(player, name):
    await PlayMode.start(player.controller, level := campaign.load(name), 0)
    await player.press()
    player.app.redraw()
    return level


async def test_the_first_level_is_won_and_the_run_is_left_as_it_was():
    async with playing() as player:
        await player.press("s", "s", "P")
        await player.sees("You are the trainer", "0 of ")
        await player.press("enter", "space", "space")
        await player.sees("nothing to learn", "0 of 20")
        await player.press("right", "space", "space")
        await player.sees("Reward defines the goal", "qmaze play carrot --answer goal-reward=1")
        await player.press("enter")
        await player.sees("1-2 The quitter")
        await player.press("escape")
        await player.sees(" 3 of ")
        await player.press("escape")
        assert player.run.steps == 2 and player.controller.mode.name != PlayMode.name
    async with playing() as player:
        await player.press("P")
        await player.sees("1-2 The quitter", " 3 of ")


async def test_every_level_shows_its_whole_brief_and_each_hint_at_80_by_24():
    async with playing() as player:
        for entry in campaign.contents():
            level = await enter(player, entry.name)
            await player.sees(level.title, level.goal.say, level.better.say)
            assert "shows the rest" not in player.text, entry.name
            await player.press(*"h" * len(level.hints))
            await player.sees(f"Hint {len(level.hints)} of", level.hints[-1].split()[-1])


async def test_walls_are_placed_refused_and_undone():
    async with playing() as player:
        await enter(player, "railing")
        await player.press("enter")
        await player.sees("Only plain floor")
        await player.press("up", "right", "enter", "up", "enter", "u", "down", *["right"] * 9)
        await player.press("enter", "space", "space")
        await player.sees("wall=2,1 wall=2,10", "share")
        assert Scores().of("railing").stars == 3


@pytest.mark.parametrize("name", ["relay", "blindfold"])
async def test_a_walk_is_played_with_the_arrows(name):
    async with playing() as player:
        level = await enter(player, name)
        if level.kind == "fog":
            await player.sees("fog")
            assert " G " not in "".join(row[:40] for row in player.text.splitlines()[1:14])
        await player.press(*map(ARROWS.get, level.solution.walk), "space", "space")
        await player.sees(level.idea)
        assert Scores().of(name).stars == 3


async def test_saving_a_rule_tries_it_and_the_file_is_never_overwritten():
    async with playing() as player:
        level = await enter(player, "afterlife")
        (file := own_file(level)).write_text(
            broken := file.read_text().replace("max(self", "mux(self")
        )
        await player.sees("afterlife.py:", "mux")
        await enter(player, "afterlife")
        assert file.read_text() == broken
        await player.sees("Saving")
        file.write_text(Path(level.solution.file).read_text())
        await player.sees(level.idea, "file=afterlife.py")
        assert file.with_suffix(".best.py").read_text() == file.read_text()


async def test_someone_elses_rule_is_shown_before_it_runs():
    Path("mine.toml").write_text(RULE)
    Path("theirs.py").write_text(f"open('ran', 'w')\n{STARTER}")
    async with playing() as player:
        level = await enter(player, "mine.toml")
        await player.sees("open('ran', 'w')", "Run it?")
        await player.press("space", "e", "enter")
        await player.sees("You are the trainer")
        assert not Path("ran").exists() and not own_file(level).exists()
        await enter(player, "mine.toml")
        await player.press("down", "enter", "space")
        await player.until(Path("ran").exists)


@pytest.mark.slow
def test_an_editor_gets_the_terminal_and_gives_it_back_in_ascii(tmp_path):
    solved = campaign.load("stubborn").solution.file
    words = "play", "stubborn", "--ascii", "--speed", "max"
    with launch(tmp_path, *words, env={"VISUAL": f"cp {solved}"}) as app:
        app.wait_for("opens it in your editor")
        app.send("e")
        app.wait_for("Break ties at random", 30)
        assert app.text().isascii()


async def test_par_is_kept_back_until_it_is_earned_or_asked_for():
    async with playing() as player:
        await enter(player, "patience")
        await player.sees("a win reveals")
        await player.press("right", "right", "space", "space")
        await player.sees("share", "Show par")
        assert "gamma=0.8" not in player.text
        await player.press("p")
        await player.sees("gamma=0.8")


async def test_in_fog_laps_repeat_and_a_key_too_many_does_not_stop_the_try():
    async with playing() as player:
        await enter(player, "blindfold")
        await player.press("space")
        await player.sees("You go first")
        await player.press(*map(ARROWS.get, "RDDRDRRUUL"), *["enter"] * 7, "left")
        await player.sees("share")


async def test_stars_that_cannot_be_kept_are_told_of():
    async with playing() as player:
        await enter(player, "carrot")
        Scores().path.mkdir(parents=True)
        await player.press("right", "space", "space")
        await player.sees("share", "Could not keep your stars")


@pytest.mark.slow
def test_a_rule_that_loops_only_inside_the_app_is_stopped(tmp_path):
    loop = "import sys\nwhile 'textual' in sys.modules: pass\n"
    Path("loop.py").write_text(loop + campaign.load("stubborn").starter.read_text())
    with launch(tmp_path, "play", "stubborn", env={"VISUAL": f"cp {tmp_path}/loop.py"}) as app:
        app.wait_for("opens it in your editor")
        app.send("e")
        app.wait_for("Stuck", 30)
