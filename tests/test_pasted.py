"""Mazes as people paste them, and as they have them in memory."""

import io
import json
import re
import shlex
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import engine
from tests.support.probe import PtyProbe
from tests.support.terminal import QMAZE
from tui.cli.main import main

MAZES = Path(__file__).with_name("mazes")
MATRIX = [[0, 0, 1, 0, 0], [1, 0, 1, 0, 1], [0, 0, 0, 0, 0], [0, 1, 1, 1, 0]]
LINES = "S.#..", "#.#.#", ".....", ".###G"
SEVEN = """np-array-literal.txt np-repr.txt list-of-strings.txt one-line.json indented.json
booleans.json matrix.npy size-header.txt size-header-comma.txt savetxt-header.txt pandas-index.csv
pandas-header.csv finish-F.txt x-walls.txt"""


@pytest.fixture
def solve(capsys):
    def solve(file, flags=""):
        status = main(["solve", "--json", "--world", str(file), *shlex.split(flags)])
        out, err = capsys.readouterr()
        return err if status else json.loads(out)["shortest_path"]

    return solve


@pytest.mark.parametrize("name", SEVEN.split())
def test_each_form_is_the_same_maze(name):
    assert engine.load_world(MAZES / name).maze.lines == LINES


@pytest.mark.parametrize(
    ("name", "flags", "moves"),
    [
        ("lake-desc.txt", "", 4),
        ("block-walls.txt", "", 6),
        ("cs188-style.txt", "", 3),
        ("rewards.txt", "--legend wall=-1,floor=0,goal=5", 7),
        ("c-is-floor.txt", "--legend wall=W,floor=C", 2),
        ("x-walls.txt", "--start 2,0 --goal '(0, 4)'", 6),
    ],
)
def test_other_forms(solve, name, flags, moves):
    assert solve(MAZES / name, flags) == moves


@pytest.mark.parametrize(
    ("name", "flags", "offer", "moves"),
    [
        ("zero-is-wall-bordered.txt", "", "--legend wall=0,floor=1", 13),
        ("one-is-free.txt", "", "--legend wall=0,floor=1", 7),
        ("start2-goal3.txt", "", "--legend start=2,goal=3", 7),
        ("rewards.txt", "", "--legend floor=0,wall=-1,goal=5", 7),
        ("rooms-no-ends.txt", "", "--legend wall=w --start 1,1 --goal 2,5", 5),
        ("c-is-floor.txt", "--legend wall=W", "--legend wall=W,floor=C", 2),
    ],
)
def test_a_message_offers_flags_and_every_offer_works(solve, name, flags, offer, moves):
    offers = re.findall(r"(?:with|use) (--.*)", solve(MAZES / name, flags))
    assert offers[0] == offer and solve(MAZES / name, offer) == moves
    assert all(isinstance(solve(MAZES / name, each), int) for each in offers)


@pytest.mark.parametrize(
    ("name", "flags", "told"),
    [
        ("blank-row.csv", "", "blank-row.csv:2: a blank line"),
        ("c-is-floor.txt", "--legend wall=W", "C cliff"),
        ("ghost.lay", "", ":4:4: a ghost"),
        ("picture.png", "", "this is a picture"),
        ("x-walls.txt", "--start 0,2", "is on a wall"),
        ("x-walls.txt", "--goal 4,0", "outside this 4×5 maze"),
        ("x-walls.txt", "--goal=-1,0", "not ROW,COL"),
    ],
)
def test_what_cannot_be_read_is_named(solve, name, flags, told):
    assert told in solve(MAZES / name, flags)


@pytest.mark.parametrize(
    "text",
    [
        f"import numpy\nACTIONS = ['up', 'down']\nmap = np.array({MATRIX}, dtype=int)  # mine",
        f"    self.maze: list = {np.array(MATRIX, float).tolist()}",
        f">>> grid\n{np.array(MATRIX)!r}",
        str(np.array(MATRIX, float)),
        str(np.array(MATRIX, bool)),
        f"import numpy as np\nmap = {[*LINES]}",
        f"maze = {MATRIX}\nmaze = np.array(maze)\n# maze[0][1] = 1\nq = np.zeros((20, 4))",
        f"// mine\n{MATRIX}",
        (MAZES / "pandas-index.csv")
        .read_text()
        .replace(",", '","')
        .replace("\n", '"\n"')[:-1]
        .join('"\n'),
        json.dumps({"name": "mine", "cells": MATRIX, "start": [0, 0], "end": [3, 4]}),
        'MAZE = """\n' + "\n".join(LINES) + '\n"""',
        "\n".join(f"“{line}”," for line in LINES),
        "\n".join(f"{tuple(row)}  # a row" for row in MATRIX),
        f"grid = [{', '.join(f'list({line!r})' for line in LINES)}]",
        "   0  1  2  3  4\n"
        + "\n".join(f"{n}  {'  '.join(map(str, x))}" for n, x in enumerate(MATRIX)),
    ],
)
def test_whatever_comes_with_a_paste(text):
    Path("pasted.txt").write_text(text)
    assert engine.load_world("pasted.txt").maze.lines == LINES


def test_a_start_and_a_goal_beside_the_grid_are_used():
    world = engine.load_world(f"maze = {MATRIX}\nSRC, goal_pos = (2, 0), (0, 4)")
    assert (world.maze.start, world.maze.find("G")) == ((2, 0), (0, 4))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("maze = [[0] * 5 for _ in open('ran', 'w')]\n#", "never runs code"),
        (f"maze = np.array({MATRIX}).T\n#", "never runs code"),
        (f"maze = 1 - np.array({MATRIX})\n#", "never runs code"),
        (f"maze = {MATRIX}\nmaze[2][2] = 1", ":2: this changes the grid"),
        (f"maze = {MATRIX}\nmaze2 = {MATRIX}", "2 grids"),
        (f"maze = {MATRIX}\ngoal = (0, N - 1)", "give --goal"),
        (f"maze = {MATRIX}\nMaze(maze, (0, 1), (2, 2))", "give --start"),
        (f"maze = {MATRIX}\nobstacles = [(0, 1)]", ":2: this changes the grid"),
        (f"maze = np.flipud({MATRIX})\n#", "never runs code"),
        (f"maze = {MATRIX}\nmaze = 1 - maze", ":2: this changes the grid"),
        (f"maze = {MATRIX}\nmaze.append([0] * 5)", ":2: this changes the grid"),
        ("maze = np.zeros((5, 5))\nwalls = [(0, 0), (1, 0), (1, 0)]", "never runs code"),
        (f"{np.zeros((50, 50), int)!r}", "left part of it out"),
        ("maze = [[0, " + "1 + " * 600 + "1],\n[0, 0]]", "never runs code"),
        ("2,3\n0,0\n0,0", "unknown symbol '2'"),
        ("S,,1\n,,\n,,", "there is no goal"),
        ("R = [[0, 0, 0, 1], [0, -1, 0, -1]]\n#", "floor=0,trap=-1,goal=1"),
        ("maze = [[0, 1],\n[0, 0]", "not valid Python"),
    ],
)
def test_code_is_never_run_nor_half_read(text, told):
    with pytest.raises(engine.QmazeError, match=told):
        engine.load_world(text)
    assert not Path("ran").exists()


def test_a_pickle_in_an_array_is_never_loaded(solve):
    np.save("objects.npy", np.array([[print]], object))
    assert "allow_pickle" in solve("objects.npy")


def test_standard_input(solve, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(str(MATRIX).encode())))
    assert solve("-") == 7


def test_the_app_takes_a_piped_maze_and_then_keys():
    with PtyProbe(["sh", "-c", f"echo S..G | {QMAZE} --world -"], 80, 24) as app:
        app.wait_for("standard input")
        app.send("s")
        app.wait_for("step 1")


@pytest.mark.parametrize(
    "world",
    [
        MATRIX,
        np.array(MATRIX, bool),
        np.array(MATRIX, "f4"),
        LINES,
        "\n".join(LINES),
        np.array([*map(list, LINES)], "S1"),
    ],
)
def test_a_grid_in_memory_is_a_world_wherever_one_is_taken(world):
    assert engine.train(world, episodes=1).task.maze.lines == LINES
    assert engine.sweep({}, world, seeds=1, episodes=1).runs[0]["shortest_path"] == 7


def test_a_grids_ends_can_be_given_beside_the_settings():
    assert engine.make_task(MATRIX, start=(2, 0), goal=(0, 4)).mdp.shortest == 6


def test_from_python_the_offer_is_in_python():
    with pytest.raises(engine.QmazeError, match=r"load_world\(…, legend='wall=0,floor=1'\)"):
        engine.solve(1 - np.array(MATRIX))
    with pytest.raises(engine.QmazeError, match="two dimensions"):
        engine.solve(np.zeros((2, 2, 2)))


def test_an_environment_is_a_world_and_is_left_as_it_was():
    env, twin = (gymnasium.make("FrozenLake-v1", map_name="8x8") for _ in range(2))
    env.reset(seed=1), twin.reset(seed=1)
    assert engine.solve(env).value == pytest.approx(0.414640, abs=1e-6)
    assert [env.step(2)[0] for _ in range(9)] == [twin.step(2)[0] for _ in range(9)]


def test_an_empty_row_under_a_heading_is_kept():
    assert engine.load_world("0,1,2,3\nS,1,,\n,,,\n1,,,G").maze.lines == ("S#..", "....", "#..G")


def test_a_cs188_grid_keeps_its_rules_in_a_world_file():
    grid = " , , ,1\n ,#, ,-1\nS, , , \n"
    Path("grid.toml").write_text(f'map = """\n{grid}"""')
    assert engine.solve("grid.toml").value == engine.solve(grid).value == pytest.approx(0.9**4)


@pytest.mark.parametrize("world", [None, engine.generate(3, 3)])
def test_a_start_is_only_for_what_is_read(world):
    with pytest.raises(engine.QmazeError, match="start= is only for a file"):
        engine.start(world, start=(0, 0))


def test_a_worlds_own_floor_gives_way_to_a_lower_epsilon_at_any_time():
    Path("floor.toml").write_text('map = "S.G"\nepsilon-min = 0.5')
    later = engine.make_task("floor.toml").changed(epsilon=0.2)
    assert later.settings.epsilon_min == 0.2
    assert engine.make_task("floor.toml", epsilon=0.2).settings.epsilon_min <= 0.2
