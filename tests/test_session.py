"""No change loses work for good, in the session or in its autosave."""

import json

import engine
from engine import storage
from tui import autosave
from tui.session import Session


def trained(episodes=50, **settings):
    session = Session([engine.start(**settings)])
    session.watch.advance(10**6, episodes)
    return session


def saved_runs(session):
    storage.write(session.groups(), "all")
    return storage.open_groups("all")


def test_rewinding_to_the_start_keeps_changes_made_there():
    session = trained(0)
    session.configure({"wind": 0.2})
    session.edit(session.task.maze.painted({(0, 7): "."}))
    session.watch.advance(3000)
    while session.rewind(forward=False):
        pass
    assert (session.run.steps, session.run.settings.wind, session.task.maze[0, 7]) == (0, 0.2, ".")


def test_an_edited_maze_is_autosaved_even_after_a_new_one():
    session = trained(0)
    saver = autosave.Autosave(session)
    session.edit(session.task.maze.painted({(0, 7): "."}))
    session.new_maze()
    saver.save_now()
    _, ((earlier,),) = storage.open_groups(saver.path)
    assert earlier.task.maze[0, 7] == "."


def test_the_latest_and_the_most_trained_are_both_saved():
    session = trained(300)
    session.new_maze()
    session.watch.advance(10)
    session.reset()
    assert [each.episodes for (each,) in saved_runs(session)[1]] == [0, 300]


def test_what_was_undone_survives_the_next_change():
    session = trained(300)
    session.new_maze()
    session.watch.advance(10)
    session.undo()
    session.reset()
    assert 10 in [entry.steps for entry in session.undos]


def test_auto_means_auto_again():
    session = trained(0)
    for options in {"gamma": 0.5}, {"gamma": None}, {"rows": 31}:
        session.configure(options)
    assert session.run.settings.gamma == engine.make_task(rows=31).settings.gamma


def test_train_resumes_the_named_run_and_keeps_the_other(qmaze):
    session = trained(5)
    session.switch("sarsa", place=1)
    saved_runs(session)
    found = json.loads(qmaze("train --json --resume all --save all --algo sarsa --episodes 9")[1])
    assert found["settings"]["algo"] == "sarsa"
    assert [run.episodes for run in storage.open_groups("all")[0]] == [9, 5]
