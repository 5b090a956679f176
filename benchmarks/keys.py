"""How long each key takes to show a response, in a small maze and in the largest."""

import tempfile
import time
from pathlib import Path

from benchmarks.common import UNSEEN_SEED, header, ms, row
from tests.support.probe import PtyProbe
from tests.support.terminal import DOWN, ESCAPE, RIGHT, launch, settle

SCENES = {
    "9×9": (80, 24, ()),
    "51×99 windy": (220, 60, ("--rows", "51", "--cols", "99", "--wind", "0.1")),
    "501×501": (220, 60, ("--rows", "501", "--cols", "501")),
}
FEATURES = {
    "Step, finish episode": ["s", "s", "e"],
    "Views": ["v"] * 6,
    "Inspector": [RIGHT, DOWN, ESCAPE],
    "Rewind": ["[", "[", "]"],
    "Switch algorithm": ["a", "a"],
    "Race": ["c", "s", ESCAPE],
    "Bellman mode": ["b", "s", "\t", "s", ESCAPE],
    "Drive": ["d", RIGHT, DOWN, ESCAPE],
    "Edit": ["m", DOWN, DOWN, "t", ESCAPE],
    "Challenge": ["d", "f", RIGHT, DOWN, ESCAPE],
    "The book, the game": ["B", ESCAPE, "P", ESCAPE],
    "Dialogs": ["?", ESCAPE, "w", ESCAPE, "l", ESCAPE, "\x10", ESCAPE, "y", ESCAPE],
    "Live settings": ["o", DOWN, DOWN, "1", "\r"],
    "Save": ["\x13", "\r"],
    "New maze, undo, reset": ["r", "u", "0"],
}


def response(probe: PtyProbe, key: str, quiet: float) -> float:
    """The screen is still before the key, so the first byte is the response."""
    settle(probe, quiet=quiet)
    return probe.wait_for_bytes(b"\x1b[", 30, since=probe.send(key))


def _peak_memory(probe: PtyProbe) -> int:
    """In kB."""
    status = Path(f"/proc/{probe.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0])


def main() -> None:
    columns, memory = [], []
    for cols, rows, maze in SCENES.values():
        with tempfile.TemporaryDirectory() as folder:
            flags = *maze, "--seed", str(UNSEEN_SEED), "--speed", "max"
            with launch(Path(folder), *flags, cols=cols, rows=rows, emulate=False) as probe:
                probe.send(" ")
                time.sleep(4)
                probe.send(" " if maze else "")
                columns.append(
                    [
                        max(response(probe, key, 0.9 if maze else 0.2) for key in keys)
                        for keys in FEATURES.values()
                    ]
                )
                settle(probe, quiet=1)
                memory.append(f"{_peak_memory(probe) >> 10} MB")
    header("Slowest key of", *SCENES)
    for name, *times in zip(FEATURES, *columns, strict=True):
        row(name, *map(ms, times))
    row("Peak memory, after them all", *memory)
