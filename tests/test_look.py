"""What the screen shows: the first minute, the wave, the route, the charts and each view."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from textual import events

import engine
from tests.support.player import playing
from tui import lessons
from tui.modes.lesson import LessonMode
from tui.reports import figures, verdicts
from tui.reports.labels import short
from tui.state.tracked_run import TrackedRun
from tui.style.text import THEME
from tui.style.theme import ANSI, MONO, PALETTE, Ink, Theme, rgb, sgr
from tui.widgets import charts

ARMS = {"━": "lr", "┃": "ud", "┏": "dr", "┓": "dl", "┗": "ur", "┛": "ul", "┣": "udr", "┫": "udl"}
ARMS |= {"┳": "dlr", "┻": "ulr"} | dict.fromkeys("╋▲▼◄►↖↗↙↘S@G", "udlr")
STEPS = {"u": (-1, 0, "d"), "d": (1, 0, "u"), "l": (0, -1, "r"), "r": (0, 1, "l")}


def joined_to_the_start(app):
    """The glyphs that the line connects with S."""
    grid = {
        (y, x): each
        for y, row in enumerate(app.text.splitlines()[1:-3])
        for x, each in enumerate(row[:-33])
    }
    found = [next(place for place, each in grid.items() if each in "S@")]
    for y, x in found:
        for down, right, back in map(STEPS.get, ARMS[grid[y, x]]):
            there = y + down, x + right
            if there not in found and back in ARMS.get(grid.get(there), ""):
                found.append(there)
    return {grid[place] for place in found}


def cell_at(app, text):
    x, y = app.find(text)
    return app.app.wire.wanted[y][x]


async def test_the_first_screen_offers_the_ways_in_and_uses_no_term_of_art():
    async with playing() as app:
        await app.sees(
            "Watch it learn",
            "Race two",
            "lessons",
            "P Play  c Race  l Lessons  d Drive  ? Help  q Quit",
        )
        assert not re.search(r"[αγε]|Q\*|greedy|return", app.text)
        await app.press("s", "escape")
        await app.sees("rewards added up", "the chance of exploring")
        assert "exact" not in app.text
        await app.train()
        await app.sees("the exact answer", "best 12.6")


@pytest.mark.parametrize("size", [(60, 18), (80, 24), (84, 24), (119, 50)])
@pytest.mark.parametrize(("world", "moves"), [(None, "four"), ("cliff", "four"), ("windy", "king")])
async def test_the_route_is_one_connected_line(world, moves, size):
    async with playing(world, size, moves=moves, episodes=1500) as app:
        await app.train()
        await app.sees("reaches the goal")
        assert "G" in joined_to_the_start(app)


async def test_the_wave_is_told_when_it_arrives_and_only_while_that_is_true():
    async with playing() as app:
        told = 0
        for _ in range(60):
            await app.press("e")
            if "The wave has reached the start" in app.text:
                told += 1
                assert engine.assess(app.run).progress.route.outcome == "goal"
                assert f"by episode {app.run.episodes - 4}!" in app.text and "★ 16/16" in app.text
        assert told == 1


@pytest.mark.parametrize("seed", range(10))
def test_the_meter_is_full_only_when_the_start_has_a_route(seed):
    run = engine.start(seed=seed, braid=0.3)
    for episode in range(1, 40):
        run.train(episode)
        progress = engine.assess(run).progress
        if verdicts.wave_reach(progress) == run.mdp.shortest:
            assert progress.route.outcome == "goal"


async def test_the_agent_leaves_its_value_and_arrow_to_be_read():
    async with playing() as app:
        await app.train()
        await app.sees("►@")
        x, y = app.find("►@")
        assert app.text.splitlines()[y + 1][x : x + 4].strip() == "13"


@pytest.mark.parametrize("moves", ["four", "king-stay"])
async def test_a_projector_shows_every_q_of_the_cursors_cell(moves):
    async with playing("dyna", moves=moves, step_reward=-1, q_init=7.5) as app:
        await app.press("v", *["right"] * 5)
        await app.sees("┏")
        (left, top), (right, bottom) = app.find("┏"), app.find("┛")
        box = " ".join(row[left:right] for row in app.text.splitlines()[top:bottom])
        assert box.count("7.5") == app.run.mdp.actions


async def test_a_falling_q_is_not_green():
    async with playing(q_init=20) as app:
        await app.press("s")
        await app.sees("20 → 18.8")
        x, y = app.find("20 → 18.8")
        assert app.app.wire.wanted[y][x + 5].ink == f"38;5;{Theme().colours[Ink.BAD]}"


async def test_bellman_mode_shows_ties_and_a_cells_backup():
    async with playing("corners") as app:
        await app.press("b", "space")
        await app.sees("Converged", "Value iteration  seed", "←↑↓→")
        assert "episode" not in app.text
        await app.press("up", "up", "right")
        await app.sees("cell (1,1)", "the best, ↑ ←", "1 × (−1 + 1 × (−1))")


async def test_rewinding_shows_a_timeline():
    async with playing() as app:
        await app.train()
        await app.press("[", "[")
        total = len(app.session.tracked.timeline.moments)
        await app.sees(f"moment {total - 2} of {total}", "━●─")


async def test_the_wheel_pans_until_the_next_key():
    async with playing(rows=101, cols=101) as app:
        await app.sees("more ↓→")
        await app.mouse(events.MouseScrollDown, 10, 10, 0)
        await app.sees("more ↑↓→")
        await app.press("s")
        await app.sees("more ↓→")


async def test_a_race_is_scored_as_at_home_and_equals_are_a_dead_heat():
    async with playing() as app:
        await app.press("c", "A", *"tuned", "enter", "enter")
        await app.train()
        late = engine.train().history.recent_mean("return")
        await app.sees("dead heat", f"return {late:.3g}", "finish: 500")
        assert "Press space to race" not in app.text
        await app.press("escape")
        await app.sees(f"return avg {late:.3g}")


async def test_every_question_and_its_answers_show_on_the_least_screen():
    async with playing(size=(60, 18)) as app:
        for lesson in lessons.built_in():
            for index, part in enumerate(lesson.parts):
                app.app.inputs.add(partial(LessonMode.start, app.controller, lesson, index))
                await app.sees(part.question[:15], f"{len(part.choices)}  {part.choices[-1][:10]}")


async def test_a_lesson_shows_its_maze_and_can_be_stepped():
    async with playing(speed=1) as app:
        await app.press("l", "enter")
        await app.sees("part 1 of", " G ", "98")
        await app.click("79.1")
        await app.press("s")
        before = app.controller.mode.tracked.run.steps
        await app.press("s")
        await app.sees("You predicted: 79.1", f"step {before + 1}", "PAUSED")


@pytest.mark.parametrize(
    ("settings", "mark"), [({"wind": 0.1}, "≈"), ({"slip": 0.2}, "*"), ({"world": "windy"}, "^")]
)
async def test_each_kind_of_weather_has_its_mark(settings, mark):
    async with playing(**settings) as app:
        assert {each for each in "≈*^" if app.text.count(each) > 5} == {mark}


async def test_without_colour_the_wave_is_lit_and_nothing_else_is_in_its_cells():
    async with playing(theme=Theme(MONO)) as app:
        await app.train()
        await app.sees("Done", "━►━")
        assert ";7" in cell_at(app, "━►━").effects and "░" not in {
            x.text for row in app.app.wire.wanted for x in row if ";7" in x.effects
        }


@pytest.mark.slow
@pytest.mark.parametrize("depth", [ANSI, PALETTE])
async def test_dialogs_keep_to_the_looks_own_colours_in_either_theme(depth):
    async with playing(theme=Theme(depth)) as app:
        for _ in range(2):
            await app.press("T", "o")
            await app.sees("max-steps")
            papers = {cell.paper for row in app.app.wire.wanted for cell in row}
            assert papers <= {
                sgr(x, background=True)
                for each in (False, True)
                for x in replace(app.app.own_theme, dimmed=each).colours
            }
            await app.press("escape")


def drawn(values, theme, **options):
    THEME.set(theme)
    limits = charts.span([np.array(values)], options.get("reference"))
    return [
        row.plain
        for row in charts.chart([charts.Curve(np.array(values), 1)], 16, 3, limits, **options)
    ]


def test_a_chart_is_a_line_across_the_whole_width_with_its_scale():
    rows = drawn([-6851.0, -626.0], Theme(), reference=12.6)
    assert [row[:5].strip() for row in rows] == ["12.6", "", "−6851"]
    assert all(any(row[x] != " " for row in rows) for x in range(6, 16))
    assert "╌╌" in rows[0]


@pytest.mark.parametrize("theme", [Theme(), Theme(braille=False), Theme(ascii=True)])
def test_a_fixed_value_is_a_level_line(theme):
    rows = drawn(np.cumsum([0.1] * 999) / np.arange(1, 1000), theme)
    (line,) = (row[6:] for row in rows if row[6:].strip())
    assert len(set(line)) == 1 and ("⠀" <= line[0] <= "⣿") == (theme == Theme())


def test_a_commands_inks_show_on_black_and_on_white():
    for ink in Ink.MUTED, Ink.ACCENT, Ink.GOOD, Ink.WARN, Ink.BAD, Ink.SKY, Ink.PINK:
        light = (np.array(rgb(Theme(dark=None).colours[ink])) / 255) ** 2.2 @ (
            0.2126,
            0.7152,
            0.0722,
        )
        assert min(1.05 / (light + 0.05), (light + 0.05) / 0.05) >= 3, ink


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_the_figures_moments_never_run_backwards(seed):
    tracked = TrackedRun(engine.start(rows=15, cols=15, seed=seed))
    tracked.train(10**7)
    reaches = list(
        map(verdicts.wave_reach, figures.wave_moments(tracked.run, tracked.timeline.moments))
    )
    assert len(reaches) >= 3 and reaches == sorted(reaches)


@pytest.mark.slow
async def test_the_meter_survives_an_edit_that_shortens_a_large_maze():
    async with playing(rows=111, cols=111, algo="dyna-q", random_starts=True) as app:
        await app.press("space")
        await app.until(
            lambda: app.session.tracked.progress and app.session.tracked.progress.reach > 3
        )
        await app.press("space", "m", "right", "g")
        await app.until(lambda: re.search(r"wave .* [01]/1 ", app.text))


@pytest.mark.slow
async def test_after_a_rewind_the_wave_can_arrive_again():
    async with playing() as app:
        await app.press(*"e" * 45, *"[" * 30, "o")
        await app.fill(alpha=0.9)
        while "The wave has reached" not in app.text:
            assert app.run.episodes < 30
            await app.press("e")


@pytest.mark.parametrize(
    ("value", "room", "text"),
    [(-400, 3, "…"), (150, 2, "…"), (-15e4, 5, "−150k"), (20.47, 5, "20.5")],
)
def test_a_short_number_is_never_a_wrong_one(value, room, text):
    assert short(value, room) == text


async def test_a_few_episodes_make_no_winner():
    async with playing(episodes=5) as app:
        await app.press("c")
        await app.train()
        await app.sees("too close to call")


async def test_a_run_that_was_solved_before_it_was_watched_is_no_news():
    async with playing() as app:
        await app.train()
        await app.press("r", "u", "-", "space")
        await app.sees("TRAINING", "16 moves: the shortest")


def test_playback_slows_down_for_prioritized_sweepings_wave():
    tracked = TrackedRun(engine.start(rows=21, cols=39, algo="prioritized-sweeping"))
    while not tracked.run.goals:
        searching = tracked.pace()
        tracked.train(500)
    assert tracked.run.episode.length == 0 and tracked.pace() < 20 < searching
