"""The default install against Python peers: learning, planning and sweeping."""

import json

from benchmarks.common import HERE, PEERS, header, output, row

_NAMES = {
    "tutorial": "Gymnasium's tutorial loop",
    "bettermdptools": "bettermdptools",
    "table-rl": "table-rl",
}


def main() -> None:
    header("Q-learning, steps a second", *(f"× {name}" for name in _NAMES.values()))
    for world, rates in json.loads(output(PEERS / "python", HERE / "contenders.py")).items():
        row(world, *(f"{rates['qmaze q-learning'] / rates[peer]:.1f}" for peer in _NAMES))

    header("Job", "qmaze", "bettermdptools", "Times as quick")
    for job, (ours, theirs) in json.loads(output(PEERS / "python", HERE / "jobs.py")).items():
        row(job, f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}")
