"""Ten minutes of training at full speed, with keys, new mazes and resizes. Is memory level?"""

import random
import tempfile
import time
from pathlib import Path

from benchmarks.common import header, row
from benchmarks.link import ENDLESS, SCENES
from tests.support.terminal import DOWN, ESCAPE, RIGHT, launch

MINUTES = 10
# Each leaves the app on its main screen, and training.
MOVES = (
    "v",
    "a",
    "r",
    "0",
    RIGHT + DOWN,
    f"?{ESCAPE}",
    "s ",
    "[[] ",
    "u ",
    f"w{ESCAPE}",
    f"c {ESCAPE} ",
    f"b s{ESCAPE} ",
    f"d{RIGHT}{DOWN} ",
    f"m{RIGHT}{DOWN}t{ESCAPE}",
)


def main() -> None:
    dice = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        probes = [
            launch(
                Path(folder), *maze, *ENDLESS, "--speed", "max", cols=cols, rows=rows, emulate=False
            )
            for cols, rows, maze in SCENES.values()
        ]
        header("Peak memory in minute", *SCENES)
        try:
            for probe in probes:
                probe.send(" ")
            for minute in range(1, MINUTES + 1):
                peaks, end = [0] * len(probes), time.monotonic() + 60
                while time.monotonic() < end:
                    for k, (probe, (cols, rows, _)) in enumerate(
                        zip(probes, SCENES.values(), strict=True)
                    ):
                        assert probe.process.poll() is None, probe.raw()[-3000:].decode(
                            errors="replace"
                        )
                        probe.send(dice.choice(MOVES))
                        if dice.random() < 0.2:
                            probe.resize(cols + dice.randint(-10, 10), rows + dice.randint(-4, 4))
                        peaks[k] = max(peaks[k], probe.rss())
                    time.sleep(1)
                row(minute, *(f"{peak >> 20} MB" for peak in peaks))
        finally:
            for probe in probes:
                probe.close()
