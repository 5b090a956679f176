import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the user's files, or depends on their terminal."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("VISUAL", "no-such-editor")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def qmaze(capsys):
    """Run a command in this process, and give its status, stdout and stderr."""
    from tui.cli.main import main

    def run(*words):
        try:
            status = main([each for word in words for each in word.split(" ")])
        except SystemExit as stop:
            status = stop.code
        return (status, *capsys.readouterr())

    return run
