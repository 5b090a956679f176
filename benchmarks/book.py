"""The book's figures: the wait for each, and one run of it beside a plain numpy loop."""

import json
from functools import partial

from benchmarks.common import COMPILED, HERE, PURE, best_time, header, ms, output, row
from engine.experiments import book


def main() -> None:
    builds = [each for each in (PURE, COMPILED) if each.exists()]
    runs = [json.loads(output(each / "python", HERE / "plain_loops.py")) for each in builds]
    header("Figure", "The command", "A seed in the plain loop", "Default install", "Compiled")
    for name in *book.NAMES, "all":
        wait = best_time(partial(output, PURE / "qmaze", "book", name), repeats=1)
        gains = [f"{each[name][0] / each[name][1]:.1f}×" for each in runs if name in each]
        row(
            f"`{name}`",
            f"{wait:.1f} s",
            ms(runs[0][name][0]) if gains else "",
            *(gains or ["", ""]),
        )
