"""Both builds against the usual numpy loop, and the start-up of `qmaze train`."""

import json

from benchmarks.common import COMPILED, HERE, PURE, best_time, header, ms, output, row


def main() -> None:
    header("Build", "World", "Q-learning", "SARSA", "SARSA against a numpy SARSA loop")
    for build, folder in ("default", PURE), ("compiled", COMPILED):
        for world, rates in json.loads(output(folder / "python", HERE / "contenders.py")).items():
            ours, usual = (
                [rates["qmaze q-learning"], rates["qmaze sarsa"]],
                rates["numpy q-learning"],
            )
            cells = [f"{rate / usual:.1f}× ({rate / 1e6:.2f} M/s)" for rate in ours]
            row(build, world, *cells, f"{ours[1] / rates['numpy sarsa']:.1f}×")

    numpy = best_time(lambda: output(PURE / "python", "-c", "import numpy"), 15)
    train = best_time(lambda: output(PURE / "qmaze", "train"), 15)
    header("`qmaze train`", '`python -c "import numpy"`', "Ratio")
    row(ms(train), ms(numpy), f"{train / numpy:.2f}")
