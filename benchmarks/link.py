"""The installed app in a real pty, and through a real sshd on a slow link."""

import contextlib
import os
import random
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import PURE, header, ms, output, p95, row
from tests.support.probe import PtyProbe
from tests.support.ssh import Relay, slow_ssh
from tests.support.terminal import ESCAPE, LEAVE_SCREEN, QMAZE, launch, settle

# Terminal columns and rows, and the maze in it. The budget is so large that training never ends.
Scene = tuple[int, int, tuple[str, ...]]
SCENES: dict[str, Scene] = {
    "21×21 on 80×24": (80, 24, ("--rows", "21", "--cols", "21")),
    "51×99 on 220×60": (220, 60, ("--rows", "51", "--cols", "99")),
}
ENDLESS = ("--episodes", "100000000", "--seed", "5000")
BARE = "import numpy\nfrom textual.app import App\nfrom textual.widgets import Static\n"
BARE += "class A(App):\n def compose(self): yield Static('Help')\nA().run()"


def key_times(probe: PtyProbe, presses: int = 25) -> list[float]:
    """From pressing space during training until the top line's new word has all arrived."""
    dice, times = random.Random(0), []
    for _ in range(presses):
        times.append(probe.wait_for_bytes(b"TRAINING", 20, since=probe.send(" ")))
        time.sleep(dice.uniform(0.3, 0.6))
        times.append(probe.wait_for_bytes(b"PAUSED", 20, since=probe.send(" ")))
        time.sleep(dice.uniform(0.02, 0.1))
    return times


@contextlib.contextmanager
def remote(
    scene: Scene, folder: Path, tmux: bool = False, **link: float
) -> Iterator[tuple[PtyProbe, Relay]]:
    """The app over SSH. `probe.started` is when the far end ran the command."""
    cols, rows, maze = scene
    app = shlex.join([QMAZE, *maze, *(() if "play" in maze else (*ENDLESS, "--speed", "max"))])
    socket = folder / "tmux"
    app = f"tmux -u -f /dev/null -S {socket} new-session {shlex.quote(app)}" if tmux else app
    script = f"export LANG=C.UTF-8 XDG_STATE_HOME={folder}; echo GO; read x; {app}; "
    script += 'echo LEFT; read x; echo "GOT[$x]"'
    with (
        slow_ssh(folder, **link) as (relay, ssh),
        PtyProbe([*ssh, script], cols, rows, emulate=False) as probe,
    ):
        try:
            probe.wait_for_bytes(b"GO", 20)
            probe.started = probe.send("\r")
            probe.wait_for_bytes(b"Help", 30)
            yield probe, relay
        finally:
            if tmux:
                subprocess.run(["tmux", "-S", socket, "kill-server"], capture_output=True)


def over_ssh(scene: Scene, folder: Path) -> dict[str, str]:
    with remote(scene, folder) as (probe, relay):
        first = time.monotonic()
        while (seen := probe.bytes_read) and not time.sleep(0.15) and probe.bytes_read > seen:
            first = time.monotonic()  # the footer has come; now the whole maze has too
        found = {"Whole first screen at 256 kbit/s": f"{first - probe.started:.2f} s"}
        found["Key to screen at 256 kbit/s, p95"] = ms(p95(key_times(probe)))

        probe.send(" ")
        mark = probe.bytes_read
        time.sleep(5)
        found["Frames a second on that link"] = f"{probe.raw(mark).count(b'[6n') / 5:.0f}"

        relay.rate, cpu = 0, _far_cpu(folder)
        time.sleep(5)
        found["Processor used by training during a 5 s stall"] = (
            f"{(_far_cpu(folder) - cpu) / 5:.0%}"
        )
        relay.rate = 32_000
        found["First key after that stall"] = ms(
            probe.wait_for_bytes(b"PAUSED", since=probe.send(" "))
        )

        probe.send(" ")
        time.sleep(1)
        found["Quit on that link"] = ms(probe.wait_for_bytes(b"LEFT", since=probe.send("q")))
        probe.send("\r")
        probe.wait_for_bytes(b"GOT[]")  # nothing was typed into the shell
        assert LEAVE_SCREEN in probe.raw()
    return found


def over_a_worse_link(scene: Scene, folder: Path) -> dict[str, str]:
    with remote(scene, folder, rate=8_000, round_trip=0.3) as (probe, _):
        settle(probe, quiet=1)
        return {"Key to screen at 64 kbit/s and 300 ms, p95": ms(p95(key_times(probe)))}


def in_a_dialog(scene: Scene, folder: Path) -> dict[str, str]:
    """While it trains behind the dialog. Each letter is one that is nowhere else on the screen."""
    opening, typing = [], []
    with remote(scene, folder) as (probe, _):
        settle(probe)
        probe.send(" ")
        for _ in range(20):
            time.sleep(1)
            opening.append(probe.wait_for_bytes("╭".encode(), 20, since=probe.send("\x13")))
            for letter in "жз":
                time.sleep(0.3)
                typing.append(probe.wait_for_bytes(letter.encode(), since=probe.send(letter)))
            probe.send(ESCAPE)
    return {
        "A dialog opens at 256 kbit/s, p95": ms(p95(opening)),
        "A key in its field, p95": ms(p95(typing)),
    }


def in_a_level(scene: Scene, folder: Path) -> dict[str, str]:
    """Just after a try of the heaviest level has begun, while the judge is at work."""
    times = []
    with remote((*scene[:2], ("play", "casino")), folder) as (probe, _):
        for _ in range(20):
            settle(probe)
            probe.send(" ")
            time.sleep(0.3)
            times.append(probe.wait_for_bytes(b"Hint ", 20, since=probe.send("h")))
            probe.wait_for_bytes(b"PAUSED", 20, since=probe.send(" "))
    return {"A key in the game, while a try is judged, p95": ms(p95(times))}


def dialog_memory(scene: Scene, folder: Path) -> dict[str, str]:
    cols, rows, maze = scene
    readings = []
    with launch(folder, *maze, cols=cols, rows=rows, emulate=False) as probe:
        for rounds in 10, 50, 50:  # of five dialogs each, after some to fill the caches
            for key in ["?", "w", "o", "\x10", "\x13"] * rounds:
                probe.wait_for_bytes("╰".encode(), since=probe.send(key))
                probe.wait_for_bytes(b"Help", since=probe.send(ESCAPE))
            readings.append(f"{probe.rss() / 2**20:.0f}")
    return {"Memory after 0, 250 and 500 more dialogs": f"{', '.join(readings)} MB"}


def _far_cpu(folder: Path) -> float:
    """Seconds of processor used by the app that keeps its state in this folder."""
    ticks = 0
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if f"XDG_STATE_HOME={folder}\0".encode() in (process / "environ").read_bytes():
                ticks += sum(
                    map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:13])
                )
    return ticks / os.sysconf("SC_CLK_TCK")


def in_tmux(scene: Scene, folder: Path) -> dict[str, str]:
    with remote(scene, folder, tmux=True) as (probe, _):
        settle(probe)
        return {"Key to screen at 256 kbit/s inside tmux, p95": ms(p95(key_times(probe)))}


def local(scene: Scene, folder: Path) -> dict[str, str]:
    cols, rows, maze = scene
    size = {"cols": cols, "rows": rows, "emulate": False}
    with launch(folder, *maze, *ENDLESS, "--speed", "max", **size) as probe:
        found = {"Key to screen, local, p95": ms(p95(key_times(probe)))}

    with launch(folder, *maze, *ENDLESS, "--speed", "10", **size) as probe:
        settle(probe)
        mark = probe.bytes_read
        probe.send(" ")
        time.sleep(10)
        found["Watching at 10 steps a second"] = f"{(probe.bytes_read - mark) / 1e4:.1f} kB/s"
        probe.send(" ")
        settle(probe)
        mark, cpu = probe.bytes_read, probe.cpu_time()
        time.sleep(10)
        found["Paused"] = (
            f"{probe.bytes_read - mark} bytes, {(probe.cpu_time() - cpu) / 10:.1%} CPU"
        )

    ours, bare = [], []
    for _ in range(7):
        with launch(folder, *maze, **size) as probe:
            ours.append(time.monotonic() - probe.started)
        with PtyProbe([str(PURE / "python"), "-c", BARE], **size) as probe:
            bare.append(probe.wait_for_bytes(b"Help", since=probe.started))
    found["First frame, against a bare Textual app"] = (
        f"{min(ours) / min(bare):.2f}× ({ms(min(ours))})"
    )
    return found


def first_minute(scene: Scene, folder: Path) -> dict[str, str]:
    cols, rows, maze = scene
    with launch(folder, *maze, "--seed", "5000", cols=cols, rows=rows, emulate=False) as probe:
        settle(probe)
        mark, began = probe.bytes_read, probe.send(" ")
        with contextlib.suppress(TimeoutError):
            probe.wait_for_bytes(b"PAUSED", 30)
        rate = (probe.bytes_read - mark) / (time.monotonic() - began)
    return {"The first 30 s at the automatic speed": f"{rate / 1000:.1f} kB/s"}


def training_share(scene: Scene, folder: Path) -> dict[str, str]:
    """The same episodes in the app and in `train`, less what `train` takes to start and report."""
    cols, rows, maze = scene
    work = (*maze, "--seed", "5000", "--episodes", "50000" if cols == 80 else "1000")
    app, train, fixed = [], [], []
    for _ in range(3):
        with launch(folder, *work, "--speed", "max", cols=cols, rows=rows, emulate=False) as probe:
            settle(probe)
            app.append(probe.wait_for_bytes(b"PAUSED", 120, since=probe.send(" ")))
        for times, more in (train, ()), (fixed, ("--episodes", "1")):
            began = time.monotonic()
            output(QMAZE, "train", *work, *more)
            times.append(time.monotonic() - began)
    return {"Training speed, against `qmaze train`": f"{(min(train) - min(fixed)) / min(app):.0%}"}


MEASURES = (
    local,
    first_minute,
    training_share,
    dialog_memory,
    over_ssh,
    in_a_dialog,
    in_a_level,
    over_a_worse_link,
    in_tmux,
)


def main() -> None:
    columns = []
    for scene in SCENES.values():
        columns.append(found := {})
        for measure in MEASURES:
            # An app that is hung up on may still be saving as its folder is removed.
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                found |= measure(scene, Path(folder))
    header("Measure", *SCENES)
    for name in columns[0]:
        row(name, *(column[name] for column in columns))
