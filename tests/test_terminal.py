"""The installed app in a real pty, and through a real sshd."""

import base64
import signal
import subprocess
import termios
import time
from pathlib import Path

import pytest

import engine
from tests.support.probe import PtyProbe
from tests.support.ssh import SSHD, slow_ssh
from tests.support.terminal import ESCAPE, LEAVE_SCREEN, QMAZE, cells, count, launch, settle
from tests.test_run import assert_same

BUSY = ("--rows", "15", "--cols", "19", "--speed", "3000", "--episodes", "9999999")


def saved(home):
    return sorted(Path(home).glob("qmaze/autosave/*.qmaze"))


def test_space_trains_and_q_restores_the_terminal(tmp_path):
    with launch(tmp_path, "--speed", "max") as app:
        app.send(" ")
        app.wait_for("16 moves: the shortest.\n.*Done after 500", 30)
        app.send("y")
        app.wait_for_bytes(b"\x1b]52;c;" + base64.b64encode(b"qmaze --seed 0"))
        app.send("q")
        assert app.wait_exit(10) == 0
        assert LEAVE_SCREEN in app.raw() and termios.tcgetattr(app._fd)[3] & termios.ECHO


@pytest.mark.slow
@pytest.mark.parametrize("answer", [True, False])
def test_once_paused_the_screen_equals_a_full_repaint(tmp_path, answer):
    def assert_whole():
        settle(app, quiet=1)
        before = cells(app)
        with app.lock:
            app.screen.erase_in_display(2)
        for cols in 81, 80:
            app.resize(cols, 24)
            settle(app)
        assert cells(app) == before

    with launch(tmp_path, *BUSY, rate=32_000, answer=answer) as app:
        app.send(" ")
        time.sleep(1.5)
        app.send("w")
        time.sleep(0.5)
        app.send(f"{ESCAPE} A")
        assert_whole()
        app.send(ESCAPE)
        assert_whole()


@pytest.mark.slow
@pytest.mark.parametrize("stalled", [False, True])
@pytest.mark.parametrize("ending", ["hang up", "SIGTERM"])
def test_a_dropped_connection_loses_nothing(tmp_path, ending, stalled):
    with launch(tmp_path, *BUSY, "--algo", "sarsa", answer=not stalled) as app:
        app.send(" ")
        app.wait_for(r"episode [1-9]", 20)
        seen = count(app, "step")
        if stalled:
            app.rate = 0
            termios.tcflow(slave := open(f"/proc/{app.process.pid}/fd/1"), termios.TCOOFF)  # noqa: PTH123, SIM115
            slave.close()
            time.sleep(0.5)
        app.hang_up() if ending == "hang up" else app.process.terminate()
        assert app.wait_exit(10) == (129 if ending == "hang up" else 143)
        assert stalled or ending == "hang up" or LEAVE_SCREEN in app.raw()
    run = engine.load(*saved(tmp_path))
    unbroken = engine.start(rows=15, cols=19, algo="sarsa")
    unbroken.advance(run.steps)
    assert run.steps >= seen + 500 * stalled
    assert_same(run, unbroken)


@pytest.mark.slow
def test_resume_and_two_at_once(tmp_path):
    with launch(tmp_path) as first, launch(tmp_path, "--seed", "5") as second:
        for app, keys in (first, "ssq"), (second, "sssq"):
            app.send(keys)
            assert app.wait_exit(10) == 0
    with launch(tmp_path) as idle:
        idle.wait_for("qmaze --resume")
        idle.send("q")
        idle.wait_exit(10)
    assert sorted(engine.load(file).steps for file in saved(tmp_path)) == [2, 3]
    with launch(tmp_path, "--resume") as app:
        app.wait_for(r"seed 5[\s\S]*step 3")


@pytest.mark.slow
def test_ctrl_z_suspends_and_the_screen_comes_back(tmp_path):
    with launch(tmp_path) as app:
        settle(app)
        before = cells(app)
        app.send("\x1a")
        app.wait_for_bytes(LEAVE_SCREEN)
        settle(app)
        assert app._stats()[0][0] == "T"
        with app.lock:
            app.screen.reset()
        app.process.send_signal(signal.SIGCONT)
        app.wait_for("q Quit")
        settle(app)
        assert cells(app) == before


def test_a_lesson_opens_from_the_command_line(tmp_path):
    with launch(tmp_path, "lesson", "wave", "--speed", "max") as app:
        app.wait_for(r"part 1 of[\s\S]*3  One")
        app.send("3")
        app.wait_for("You predicted: One")


def test_keys_typed_before_the_first_screen_count(tmp_path):
    with PtyProbe([QMAZE], env={"XDG_STATE_HOME": str(tmp_path)}) as app:
        app.send("wcliff\rs")
        app.wait_for(r"Cliff walking[\s\S]*step 1", 30)


def test_a_plain_locale_and_no_colour(tmp_path):
    with launch(tmp_path, "--speed", "max", env={"LANG": "C", "NO_COLOR": "1"}) as app:
        app.send(b"\xff s?")
        app.wait_for("esc closes")
        assert app.raw().isascii() and b"8;5;" not in app.raw()


def test_q_works_in_a_terminal_that_is_too_small(tmp_path):
    with launch(tmp_path, cols=30, rows=6) as app:
        app.send("q")
        assert app.wait_exit(10) == 0


def test_a_dumb_terminal_is_pointed_to_train():
    with PtyProbe([QMAZE], env={"TERM": "dumb"}) as app:
        assert app.wait_exit(20) == 2 and "qmaze train" in app.text()
    assert subprocess.run([QMAZE], stdin=subprocess.DEVNULL, capture_output=True).returncode == 2


@pytest.mark.skipif(SSHD is None, reason="needs OpenSSH's server")
def test_over_ssh_quitting_types_nothing_and_a_drop_loses_nothing(tmp_path):
    app = f"LANG=C.UTF-8 XDG_STATE_HOME={tmp_path} {QMAZE} {' '.join(BUSY)}"
    script = f'{app}; echo LEFT; read x; echo "GOT[$x]"; {app} --resume'
    with slow_ssh(tmp_path) as (relay, ssh), PtyProbe([*ssh, script]) as probe:
        probe.wait_for("Press space", 30)
        probe.send(" ")
        probe.wait_for(r"episode \d\d", 30)
        probe.send("q")
        probe.wait_for_bytes(b"LEFT", 10)
        probe.send("\r")
        probe.wait_for_bytes(b"GOT[]", 10)
        (first,) = saved(tmp_path)
        probe.wait_for("Resumed", 30)
        probe.send("s")
        probe.wait_for("one step", 10)
        relay.drop()
        for _ in range(100):
            if len(saved(tmp_path)) == 2:
                break
            time.sleep(0.1)
    assert [engine.load(file).steps - engine.load(first).steps for file in saved(tmp_path)] == [
        0,
        1,
    ]
