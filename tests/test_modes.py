"""The race, Bellman mode, driving, the challenge, editing and lessons, by their keys."""

from pathlib import Path

import numpy as np
import pytest
from textual import events

import engine
from tests.support.player import playing
from tests.test_run import assert_same
from tui import lessons


def best_moves(task):
    policy = engine.optimum(task.mdp, task.settings.gamma).policy
    return [engine.ACTIONS[policy[state]] for state in task.mdp.route(policy).states[:-1]]


async def test_the_race_is_the_two_ordinary_runs():
    async with playing("cliff") as app:
        await app.press("c")
        await app.train()
        await app.sees("Q-learning vs SARSA", "13 moves", "SARSA wins", "falls")
        for tracked, algo in zip(app.session.tracked_runs, ("q-learning", "sarsa"), strict=True):
            assert_same(tracked.run, engine.train("cliff", algo=algo))


async def test_one_learner_races_itself_under_other_settings():
    async with playing() as app:
        await app.press("e", "c", "A", *"tuned", "enter", "down", "down", "down")
        await app.type("0.5")
        await app.sees("Q-learning alpha 0.1", "Q-learning alpha 0.5")
        assert [each.run.steps for each in app.session.tracked_runs[:2]] == [0, 0]


async def test_bellman_mode():
    async with playing() as app:
        await app.press("b", "s", "s")
        await app.sees("sweep 2", "bound 81")
        await app.press("space")
        await app.sees("Converged after", "V(start) 12.648")
        await app.press("tab", "space")
        await app.sees("Policy iteration  seed", "Converged", "V(start) 12.648")
        await app.press("tab", "s")
        await app.sees("round 1", "matrix solve", "−65.81", "Monte Carlo", "TD")
        await app.press("escape")
        assert app.run.steps == 0


async def test_driving_teaches_the_learner_and_space_hands_back():
    async with playing(algo="sarsa") as app:
        first, *rest = best_moves(app.run.task)
        await app.press("d", first)
        await app.sees("you chose: right", "waits for your next move")
        await app.press(*rest)
        await app.sees("Your return was 12.6", "reached the goal")
        assert app.run.q[79].max() == 10
        await app.train()
        assert app.run.episodes == 500 and app.controller.mode is app.controller.home


async def test_the_challenge_hides_the_maze_until_the_learners_turn():
    async with playing() as app:
        await app.press("d", "f")
        await app.sees("░░░░")
        assert " G " not in app.text and "shortest" not in app.text
        moves = best_moves(app.controller.mode.tracked.task)
        await app.press("up", *moves)
        await app.train()
        await app.sees(f"in {len(moves) + 1} moves in episode 1", "The learner needed")
        assert app.run.steps == 0


async def test_an_edit_keeps_what_was_learned_and_the_answer_follows():
    async with playing() as app:
        await app.train()
        q = app.run.q
        await app.press("m", *["right"] * 7, "f")
        assert np.array_equal(app.run.q, q)
        await app.press("left", "left", "w")
        await app.sees("The goal is cut off", "best −10")
        await app.press("u", "g")
        await app.sees("shortest route is now 5", "best 62.2")
        await app.press("w")
        await app.sees("That is the only goal")


async def test_an_edit_that_buries_the_agent_is_explained():
    async with playing(braid=1) as app:
        await app.press("d", "right", "escape", "m", "right", "w")
        await app.sees("The agent was there")
        assert app.run.state == 0


async def test_a_drag_paints_and_is_undone_as_one():
    async with playing() as app:
        before = app.run.task.maze
        await app.press("m")
        stroke = [(events.MouseDown, 3, 1), (events.MouseMove, 13, 1)]
        for kind, x, button in *stroke, (events.MouseUp, 13, 1), (events.MouseMove, 20, 0):
            app.app.post_message(kind(None, x, 6, 0, 0, button, False, False, False))
        await app.pilot.pause(0)
        await app.press()
        await app.sees("is now 16")
        assert app.run.task.maze.lines[2].startswith("###.")
        await app.press("u")
        assert app.run.task.maze == before


@pytest.mark.parametrize(("world", "name"), [(None, "maze.txt"), ("windy", "maze.toml")])
async def test_an_edited_maze_reads_back_the_same(world, name):
    async with playing(world) as app:
        await app.press("m", "down", "down", "t", "right", "c", "right", "G", "ctrl+s", "enter")
        assert engine.load_world(Path(name)).maze == app.run.task.maze
        assert "TCG" in str(app.run.task.maze)


async def test_a_lesson_asks_runs_and_then_tells():
    part = lessons.load("wave").parts[0]
    async with playing() as app:
        await app.press("l", *"wave", "enter")
        await app.sees("part 1 of", part.choices[0])
        await app.press(str(part.answer + 1))
        await app.sees("You predicted", "Done.")
        await app.press(*["enter"] * -(-len(part.variants) // 2))
        await app.sees("You were right", f"Means over {part.seeds} seeds")
        await app.press("enter")
        await app.sees("part 2 of")
