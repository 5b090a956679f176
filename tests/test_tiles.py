"""Tiles, moves and gusts, against the book's exact values and an independent solver."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import engine
from engine import Maze, QmazeError, Tile
from engine.gym import MazeEnv
from engine.loading import save_world
from tests.support.by_the_book import Gridworld
from tests.support.player import playing
from tests.test_run import assert_same

GRIDWORLD, EVERYTHING = (
    Path(__file__).parent / "data" / f"{x}.toml" for x in ("gridworld", "everything")
)
MAP = 'map = """\nSA.\n.BG\n"""\n'


def random_world(dice):
    rows, cols = dice.randint(3, 6), dice.randint(4, 7)
    tiles = {}
    for symbol in "abcde":
        kind = dice.choice(["floor", "floor", "floor", "wall", "goal", "trap", "cliff"])
        tile = {"kind": kind}
        if dice.random() < 0.6:
            tile["reward"] = dice.randint(-20, 20)
        if kind != "wall" and dice.random() < 0.4:
            tile["on"] = "leaving"
        tiles[symbol] = tile
    for tile in tiles.values():
        if tile["kind"] in ("floor", "cliff") and dice.random() < 0.5:
            tile["to"] = dice.choice(["S", *(x for x in tiles if tiles[x]["kind"] != "wall")])
    cells = [*"Sabcde", *dice.choices(".....##GTC", k=rows * cols - 6)]
    dice.shuffle(cells)
    lines = ["".join(cells[at : at + cols]) for at in range(0, len(cells), cols)]
    return lines, tiles, [dice.choice([0, 0, 0, 1, 2, -1]) for _ in range(cols)]


@pytest.mark.parametrize("seed", range(80))
def test_random_worlds_against_an_independent_solver(seed):
    dice = random.Random(seed)
    lines, tiles, push = random_world(dice)
    rules = dice.choice([{}, {"wind": 0.3}, {"slip": 0.2}])
    rules |= {"moves": dice.choice(["four", "king", "king-stay"]), "gusts": dice.random() < 0.5}
    maze = Maze(lines, push, {symbol: Tile(**keys) for symbol, keys in tiles.items()})
    task = engine.make_task(maze, gamma=0.9, **rules)
    expected, live = Gridworld(lines, tiles, push, task.settings).optimal_q(), task.mdp.live
    assert engine.optimum(task.mdp, 0.9).q[live] == pytest.approx(expected[live], abs=1e-9)


def test_the_books_first_gridworld(qmaze):
    best = json.loads(qmaze(f"solve --json --world {GRIDWORLD}")[1])["values"]
    assert best[0] == pytest.approx([21.977, 24.419, 21.977, 19.419, 17.477], abs=5e-4)
    assert best[4] == pytest.approx([14.419, 16.022, 14.419, 12.977, 11.680], abs=5e-4)
    blind = json.loads(qmaze(f"solve --json --policy random --world {GRIDWORLD}")[1])["values"]
    assert blind[0] == pytest.approx([3.309, 8.789, 4.428, 5.322, 1.492], abs=5e-4)
    assert blind[4] == pytest.approx([-1.858, -1.345, -1.229, -1.423, -1.975], abs=5e-4)


@pytest.mark.parametrize(
    ("moves", "gusts", "steps"),
    [
        ("four", False, 15),
        ("king", False, 7),
        ("king-stay", False, 7),
        ("king", True, 10.9646),
        ("four", True, 20.6283),
    ],
)
def test_the_least_expected_steps_in_the_windy_gridworld(moves, gusts, steps):
    assert engine.solve("windy", moves=moves, gusts=gusts).value == pytest.approx(-steps, abs=5e-5)


def test_berkeleys_exits():
    exits = {"+": Tile("goal", 1, on="leaving"), "-": Tile("trap", -1, on="leaving")}
    maze = Maze(("...+", ".#.-", "S..."), tiles=exits)
    values = engine.solve(maze, slip=0.2, gamma=0.9, step_reward=0, bump_reward=0).values
    expected = [0.6450, 0.7444, 0.8478, 1, 0.5663, 0, 0.5719, -1, 0.4907, 0.4308, 0.4755, 0.2773]
    assert values == pytest.approx(expected, abs=5e-5)


def test_a_noisy_reward_is_a_normal_draw_about_its_mean():
    maze = Maze(("Sn",), tiles={"n": Tile("goal", 3, noise=2)})
    run, env = engine.start(maze), MazeEnv(maze)
    env.reset(seed=0)
    ours = [run.step(3).reward for _ in range(4000)]
    theirs = [(env.step(3)[1], env.reset())[0] for _ in range(4000)]
    for rewards in ours, theirs:
        assert (np.mean(rewards), np.std(rewards)) == pytest.approx((3, 2), abs=0.12)
    assert engine.solve(maze).value == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("algo", "explore"),
    [("sarsa", "epsilon-greedy"), ("q-learning", "softmax"), ("q-learning", "ucb")],
)
def test_a_world_with_no_goal_is_learned_and_judged_by_value(algo, explore):
    runs = [engine.train(GRIDWORLD, algo=algo, explore=explore, seed=seed) for seed in range(10)]
    assert sum(engine.assess(run).solved for run in runs) >= 9
    assert set(runs[0].history["steps"]) == {runs[0].settings.max_steps}
    short = engine.train(GRIDWORLD, algo=algo, episodes=1, max_steps=3)
    assert not engine.assess(short).solved
    assert not any("goal" in each.message for each in engine.diagnose(short))


def test_a_world_that_never_ends_needs_a_discount():
    with pytest.raises(QmazeError, match="--gamma: nothing ends"):
        engine.solve(GRIDWORLD, gamma=1)


def test_a_lesser_prize_is_not_a_solution():
    maze = Maze(("aS....G",), tiles={"a": Tile("goal", 1)})
    run = engine.train(maze, epsilon=0, episodes=50, q_init=0)
    assert run.goals == 50 and not engine.assess(run).solved


@pytest.mark.parametrize("world", [GRIDWORLD, EVERYTHING])
def test_it_is_written_saved_and_resumed(world):
    run = engine.start(world, algo="sarsa")
    save_world(run.task, "copy.toml")
    copy = engine.make_task("copy.toml")
    assert (copy.maze, copy.world.changes, copy.settings) == (
        run.task.maze,
        run.task.world.changes,
        run.settings,
    )
    for steps in 333, 1000:
        run.advance(steps)
        engine.save(run, "run")
        twin = engine.load("run")
        for each in run, twin:
            each.advance(500)
        assert_same(run, twin)


@pytest.mark.parametrize("world", [GRIDWORLD, EVERYTHING])
@pytest.mark.parametrize(
    "command", ["train --plot", "train --json", "solve --ascii", "sweep --seeds 2 --jobs 1 --plot"]
)
def test_every_command_takes_it(qmaze, world, command):
    status, out, _ = qmaze(f"{command} --episodes 60 --world {world}")
    assert status == 0 and out and "nan" not in out and "None" not in out and "?" not in out


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("tiles.A = {}", "3:2: unknown symbol 'B'"),
        (
            "tiles.B = {}\ntiles.A = { rewrd = 1 }",
            "6:13: tiles.A.rewrd: a tile has no such key. Did you mean reward?",
        ),
        ("[tiles.B]\n[tiles.A]\nkind = 'lava'", "7:1: tiles.A.kind: 'lava' is unknown"),
        ("tiles.B = {}\ntiles.A = { noise = -1 }", "tiles.A.noise: -1 is too small"),
        ("tiles.B = {}\ntiles.A = { reward = nan }", "tiles.A.reward: 'nan' is not a finite"),
        ("tiles.B = {}\ntiles.A = { to = 'Z' }", "6:13: tiles.A.to: no tile is called 'Z'"),
        ("tiles.B = {}\ntiles.A = { to = '.' }", "tiles.A.to: the map has 2 of '.'"),
        ("tiles.B = { kind = 'wall' }\ntiles.A = { to = 'B' }", "tiles.A.to: 'B' is a wall"),
        ("tiles.B = {}\ntiles.A = { kind = 'goal', to = 'B' }", "tiles.A.to: nothing goes on"),
        ("tiles.A = 3", "5:7: tiles.A: a tile is a table"),
        ("tiles.AB = {}", "tiles.AB: a tile's symbol is one"),
        ("tiles.G = { reward = 5 }", "tiles.G: G is usually a goal"),
        ("[tiles]\nA = {}\nB = {}\ngamma = 0.5", "8:1: tiles.gamma: this is no tile"),
        ("tiles = 3", "5:1: tiles must be a {table}"),
    ],
)
def test_a_bad_tile_is_named_with_its_place(text, complaint):
    Path("mine.toml").write_text(MAP + text)
    with pytest.raises(QmazeError, match=r"^mine\.toml") as caught:
        engine.load_world("mine.toml")
    assert complaint in str(caught.value)


def test_declared_tiles_turn_off_guessing_and_case_folding():
    Path("mine.toml").write_text('map = "SgE1G"\ntiles.g = {}\ntiles.E = {}\ntiles.1 = {}')
    assert engine.make_task("mine.toml").mdp.shortest == 4


def test_a_goal_may_be_within_reach_of_a_king_alone(qmaze):
    Path("maze.txt").write_text("S#\n#G")
    assert qmaze("solve --world maze.txt")[0] == 2
    assert json.loads(qmaze("solve --json --world maze.txt --moves king")[1])["shortest_path"] == 1


async def test_tiles_are_drawn_inspected_edited_and_driven():
    async with playing(GRIDWORLD, size=(100, 34), moves="king") as app:
        await app.press("up", "up", "left")
        await app.sees("Tile A. Any move from here pays", "↖")
        await app.press("escape", "m", "3")
        await app.sees("That is the start")
        await app.press("left", "3")
        assert app.run.task.maze.lines[2:] == (".XSY.", ".....", ".....")
        await app.press("escape", "d", "7", "up", "3")
        await app.sees("down-right ↘", "moved to (2,1)")
        assert app.run.episode.reward == 10


async def test_other_moves_start_a_new_run_in_the_same_maze():
    async with playing() as app:
        await app.press("m", "down", "down", "t", "escape", "o")
        maze = app.run.task.maze
        await app.fill(moves="king")
        assert (app.run.mdp.actions, app.run.task.maze) == (8, maze)


def test_a_tile_that_pays_better_than_the_goal_is_named_and_outbid():
    maze = Maze(("S.c..", ".....", "....G"), tiles={"c": Tile(reward=30)})
    for seed in range(4):
        first = engine.diagnose(engine.train(maze, seed=seed))[0]
        assert "tile c again" in first.message
        assert engine.assess(engine.train(maze, seed=seed, **first.remedy)).solved


def test_with_no_goal_a_low_cap_is_still_named():
    first = engine.diagnose(engine.train(GRIDWORLD, max_steps=2))[0]
    assert (first.code, first.remedy) == ("step-cap-too-low", {"max_steps": 100})
