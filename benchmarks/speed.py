"""Both builds against the usual numpy loop, and the start-up of `qmaze train`."""

import json

from benchmarks.common import COMPILED, HERE, PURE, best_time, header, ms, output, row


def main() -> None:
    header("Build", "World", "Q-learning", "× numpy loop", "SARSA", "× numpy loop")
    for build, folder in ("default", PURE), ("compiled", COMPILED):
        for world, rates in json.loads(output(folder / "python", HERE / "contenders.py")).items():
            cells = []
            for algo in "q-learning", "sarsa":
                ours = rates[f"qmaze {algo}"]
                cells += [f"{ours / 1e6:.2f} M/s", f"{ours / rates[f'numpy {algo}']:.1f}"]
            row(build, world, *cells)

    numpy = best_time(lambda: output(PURE / "python", "-c", "import numpy"), 15)
    train = best_time(lambda: output(PURE / "qmaze", "train"), 15)
    header("`qmaze train`", '`python -c "import numpy"`', "Ratio")
    row(ms(train), ms(numpy), f"{train / numpy:.2f}")
