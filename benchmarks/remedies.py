"""Do the remedies cure? Every learner in every built-in world, as it comes and in wind."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.common import UNSEEN_SEED, header, output, quickest_qmaze, row
from engine.learners import BUILT_IN
from engine.loading import load_world
from engine.worlds.built_in import BUILT_IN_WORLDS

SEEDS = range(UNSEEN_SEED, UNSEEN_SEED + 10)


def train(*flags: object) -> dict[str, Any]:
    return json.loads(output(quickest_qmaze(), "train", "--json", *flags))


def outcome(flags: tuple[object, ...]) -> str:
    """What becomes of one run, if its owner tries the first thing that they are told to."""
    first = train(*flags)
    if first["solved"]:
        return "solved"
    _, tried, remedy = first["diagnosis"][0]["message"].partition(" Try ")
    if not tried:
        return "none known"
    return "cured" if train(*flags, *remedy[:-1].split())["solved"] else "not cured"


def main() -> None:
    kinds = "solved", "cured", "not cured", "none known"
    everything = []
    windy = [(name, "--wind", 0.1) for name in BUILT_IN_WORLDS if load_world(name).maze]
    header("World", "Learner", *(kind.capitalize() for kind in kinds))
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        for world in [(name,) for name in BUILT_IN_WORLDS] + windy:
            for algo in BUILT_IN:
                runs = (("--world", *world, "--algo", algo, "--seed", seed) for seed in SEEDS)
                outcomes = list(pool.map(outcome, runs))
                everything += outcomes
                if set(outcomes) != {"solved"}:
                    row(" ".join(map(str, world)), algo, *map(outcomes.count, kinds))
    row("All, with the pairs that always solve", "", *map(everything.count, kinds))
