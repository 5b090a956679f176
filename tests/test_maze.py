import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Event, Maze

sides = st.integers(1, 12).map(lambda n: 2 * n + 1)
seeds = st.integers(0, 10**6)
UP, DOWN, LEFT, RIGHT = range(4)


@given(sides, sides, seeds)
def test_a_perfect_maze_is_a_spanning_tree_of_its_rooms(rows, cols, seed):
    maze = engine.generate(rows, cols, seed=seed)
    opened, rooms = ~maze.where("#"), (rows + 1) * (cols + 1) // 4
    assert opened[::2, ::2].all() and not opened[1::2, 1::2].any()
    assert opened.sum() == 2 * rooms - 1
    assert maze.loops == 0
    assert (engine.make_task(maze).mdp.distance > 0).sum() == opened.sum() - 1
    assert (maze[0, 0], maze[rows - 1, cols - 1]) == ("S", "G")


@given(sides, sides, seeds, st.floats(0, 1))
def test_each_wall_that_braiding_opens_adds_one_loop(rows, cols, seed, braid):
    perfect, braided = (engine.generate(rows, cols, seed=seed, braid=p) for p in (0, braid))
    assert not (braided.where("#") & ~perfect.where("#")).any()
    assert braided.loops == perfect.where("#").sum() - braided.where("#").sum()


def test_braiding_gives_16p_loops_on_average():
    loops = [engine.generate(braid=0.3, seed=seed).loops for seed in range(400)]
    assert np.mean(loops) == pytest.approx(4.8, abs=0.3)


@given(seeds, st.sampled_from([0, 0.5, 1]), st.integers(1, 12))
def test_traps_leave_the_route_open_and_matter_where_there_are_loops(seed, braid, traps):
    safe, risky = (
        engine.make_task(rows=15, cols=15, seed=seed, braid=braid, traps=n) for n in (0, traps)
    )
    assert risky.maze.where("T").sum() == traps
    assert risky.mdp.shortest == safe.mdp.shortest
    if safe.maze.loops:
        route = safe.mdp.route(safe.mdp.distance_after.argmin(axis=1)).states[:-1]
        assert (risky.mdp.event[route] == Event.TRAP).any()


def test_there_is_room_for_traps_even_where_the_route_takes_every_room():
    tasks = [engine.make_task(rows=5, cols=5, seed=seed, traps=4) for seed in range(30)]
    assert all(task.maze.where("T").sum() == 4 and task.mdp.shortest for task in tasks)
    assert any(task.mdp.shortest == 16 for task in tasks)


def test_the_default_maze_is_the_worked_example():
    task = engine.make_task()
    assert (task.mdp.shortest, task.settings.gamma, task.settings.episodes) == (16, 0.9, 500)


def outcomes(task, cell, action):
    state, mdp = task.maze.state(cell), task.mdp
    return [
        (p, task.maze.cell(there), reward, done)
        for p, there, reward, done in zip(
            *(
                table[state, action]
                for table in (mdp.prob, mdp.next_state, mdp.reward, mdp.terminated)
            ),
            strict=True,
        )
    ]


def test_what_each_kind_of_move_pays():
    task = engine.make_task(Maze((".T.#", "S..G", ".C..")))
    assert outcomes(task, (1, 0), RIGHT) == [(1, (1, 1), -1, False)]
    assert outcomes(task, (1, 0), LEFT) == [(1, (1, 0), -10, False)]
    assert outcomes(task, (0, 2), RIGHT) == [(1, (0, 2), -10, False)]
    assert outcomes(task, (1, 1), UP) == [(1, (0, 1), -50, True)]
    assert outcomes(task, (1, 1), DOWN) == [(1, (1, 0), -50, False)]
    assert outcomes(task, (1, 2), RIGHT) == [(1, (1, 3), 100, True)]


@pytest.mark.parametrize(
    ("noise", "chances"),
    [({"wind": 0.2}, [0.85, 0.05, 0.05, 0.05]), ({"slip": 0.2}, [0.8, 0.1, 0.1])],
)
def test_noise_changes_the_move_and_the_reward_follows(noise, chances):
    found = outcomes(engine.make_task(Maze(("S.G", "...")), **noise), (0, 1), RIGHT)
    assert [each[0] for each in found] == pytest.approx(chances)
    assert [each[1:3] for each in found[:3]] == [((0, 2), 100), ((0, 1), -10), ((1, 1), -1)]


def test_a_push_is_added_to_the_move_and_stops_at_walls():
    task = engine.make_task(Maze(("..#G", "....", "S..."), push=(0, 1, 2, 0)))
    assert outcomes(task, (2, 1), DOWN)[0][1] == (2, 1)
    assert outcomes(task, (2, 1), RIGHT)[0][1] == (1, 2)
    assert outcomes(task, (2, 2), UP)[0][1] == (1, 2)
