"""No change loses work for good, in the session or in its autosave."""

import json
from pathlib import Path

import engine
from engine.saving import storage
from tests.test_run import RULES
from tui.state import autosave
from tui.state.session import Session
from tui.state.undo import MOST_UNDO


def trained(episodes=50, **settings):
    session = Session([engine.start(**settings)])
    session.tracked.advance(10**6, episodes)
    return session


def saved_runs(session):
    storage.write(session.groups(), "all")
    return storage.open_groups("all")


async def test_rewinding_to_the_start_keeps_changes_made_there():
    session = trained(0)
    await session.configure({"wind": 0.2})
    await session.edit(session.task.maze.painted({(0, 7): "."}))
    session.tracked.advance(3000)
    while await session.rewind(forward=False):
        pass
    assert (session.run.steps, session.run.settings.wind, session.task.maze[0, 7]) == (0, 0.2, ".")


async def test_an_edited_maze_is_autosaved_even_after_a_new_one():
    session = trained(0)
    saver = autosave.Autosave(session)
    await session.edit(session.task.maze.painted({(0, 7): "."}))
    await session.new_maze()
    saver.save_now()
    _, earlier = storage.open_groups(saver.path)
    assert [each.task.maze[0, 7] for (each,) in earlier] == [".", "#"]


async def test_all_that_undo_holds_is_saved_in_order():
    session = trained(300)
    await session.edit(session.task.maze.painted({(0, 7): "."}))
    for _ in range(3):
        await session.new_maze()
        session.tracked.step()
    resumed = Session(*saved_runs(session))
    while what := await session.undo():
        assert await resumed.undo() == what
        assert (resumed.task.maze, resumed.run.steps) == (session.task.maze, session.run.steps)
    assert resumed.run.episodes == 300


async def test_what_was_made_by_hand_goes_last():
    session = trained(0)
    await session.edit(edited := session.task.maze.painted({(0, 7): "."}))
    for _ in range(MOST_UNDO + 20):
        await session.new_maze()
        session.tracked.advance(50)
    assert edited in [group[0].task.maze for group in saved_runs(session)[1]]


async def test_many_strokes_do_not_push_training_out():
    session = trained(300)
    await session.new_maze()
    for stroke in range(MOST_UNDO + 20):
        await session.edit(session.task.maze.painted({(1, 1): ".T"[stroke % 2]}))
    assert max(entry.runs[0].episodes for entry in session.undos) == 300


async def test_an_old_autosave_with_an_edit_outlives_larger_ones():
    folder = autosave.Autosave(session := trained(0)).path.parent
    folder.mkdir(parents=True)
    await session.edit(session.task.maze.painted({(0, 7): "."}))
    storage.write(session.groups(), folder / "edit.qmaze")
    for number in range(autosave.NEWEST + autosave.LARGEST + 2):
        engine.save(engine.train(episodes=60), folder / f"{number}.qmaze")
    saver = autosave.Autosave(session := trained(0))
    session.tracked.step()
    saver.save_now()
    assert len(autosave.saves()) == autosave.NEWEST + autosave.LARGEST + 1
    assert folder / "edit.qmaze" in autosave.saves()


async def test_a_learner_that_cannot_be_saved_costs_only_that_attribute():
    session = trained(5, algo=f"{RULES}:MyRule")
    session.run.learner.log, session.run.learner.loop = Path(), []
    session.run.learner.loop.append(session.run.learner.loop)
    saver = autosave.Autosave(session)
    await session.switch("sarsa")
    session.tracked.advance(7)
    saver.save_now()
    assert "self.log holds a PosixPath" in saver.problem
    assert engine.load(saver.path).steps == 7
    own = engine.load(saver.path, f"{RULES}:MyRule")
    assert own.episodes == 5 and "self.log, self.loop" in own.marks[-1][1]


async def test_your_own_learners_run_outlives_a_new_world_and_a_resume_without_it():
    session = trained(5, algo=f"{RULES}:MyRule")
    await session.switch("sarsa")
    await session.choose_world(engine.load_world("cliff"))
    without = Session(*saved_runs(session))
    assert await without.undo() and without.run.settings.algo == "sarsa"
    saved_runs(without)
    assert engine.load("all", f"{RULES}:MyRule").episodes == 5


async def test_what_was_undone_survives_the_next_change():
    session = trained(300)
    await session.new_maze()
    session.tracked.advance(10)
    await session.undo()
    await session.reset()
    assert 10 in [entry.steps for entry in session.undos]


async def test_auto_means_auto_again():
    session = trained(0)
    for options in {"gamma": 0.5}, {"gamma": "auto"}, {"rows": 31}:
        await session.configure(options)
    assert session.run.settings.gamma == engine.make_task(rows=31).settings.gamma


async def test_train_resumes_the_named_run_and_keeps_the_other(qmaze):
    session = trained(5)
    await session.reset()
    session.tracked.advance(10**6, 5)
    await session.switch("sarsa", place=1)
    saved_runs(session)
    found = json.loads(qmaze("train --json --resume all --save all --algo sarsa --episodes 9")[1])
    assert found["settings"]["algo"] == "sarsa"
    runs, earlier = storage.open_groups("all")
    assert [run.episodes for run in runs] == [9, 5] and earlier[0][0].episodes == 5
