"""Do the defaults work? Only size, braid, seed and one kind of hazard are given."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.common import UNSEEN_SEED, header, output, quickest_qmaze, row
from engine.learners import BUILT_IN
from engine.learners.exploration import EXPLORATIONS

PLAIN = ((3, 3, 100), (9, 9, 100), (15, 15, 100), (21, 39, 40), (51, 51, 20), (51, 99, 10))
GYM = "FrozenLake-v1", "FrozenLake8x8-v1", "Taxi-v4"
HEAVY_NOISE = ("wind", 0.6), ("slip", 0.67)
HAZARDS = ((9, 9), (15, 15), (21, 39))


def runs(rows: int, cols: int, seeds: int, *flags: object) -> list[list[dict[str, Any]]]:
    """Q-learning's runs, and SARSA's."""
    qmaze = quickest_qmaze()
    size = "--rows", rows, "--cols", cols, "--seeds", seeds, "--seed", UNSEEN_SEED
    records = json.loads(output(qmaze, "sweep", "algo=q-learning,sarsa", *size, *flags, "--json"))
    return [records["runs"][:seeds], records["runs"][seeds:]]


def reached(records: list[dict[str, Any]]) -> int:
    return sum(each["greedy_outcome"] == "goal" for each in records)


def solved(*words: object) -> int:
    records = json.loads(output(quickest_qmaze(), "sweep", *words, "--seed", UNSEEN_SEED, "--json"))
    return sum(each["solved"] for each in records["runs"])


def other_worlds() -> None:
    header("World", "Seeds", "Q-learning", "SARSA")
    with TemporaryDirectory() as folder:
        worlds: dict[str, tuple[str, ...]] = {f"`gym:{name}`": (f"gym:{name}",) for name in GYM}
        worlds["Random 8×8 lakes"] = "gym:FrozenLake-v1", "--gym-arg", "map_name=None"
        for cells in 20, 75, 200:
            (corridor := Path(folder, str(cells))).write_text(f"S{'.' * (cells - 2)}G")
            worlds[f"A corridor of {cells} cells"] = (str(corridor),)
        flags = {name: ("--world", *words) for name, words in worlds.items()}
        flags |= {f"9×9, {name} {p}": (f"--{name}", str(p)) for name, p in HEAVY_NOISE}
        for name, words in flags.items():
            seeds = 100 if "lakes" in name else 20
            each = (solved(*words, "--seeds", seeds, "--algo", x) for x in ("q-learning", "sarsa"))
            row(name, seeds, *each)
    print("\nRuns that are solved.")


def ways_of_exploring() -> None:
    header("Default maze, 20 seeds", *EXPLORATIONS)
    for algo in BUILT_IN:
        row(
            algo, *(solved("--algo", algo, "--explore", way, "--seeds", 20) for way in EXPLORATIONS)
        )
    print("\nRuns that are solved.")


def main() -> None:
    braids = 0, 0.15, 0.5
    header("Size", "Seeds", *(f"Braid {braid}" for braid in braids))
    for rows, cols, seeds in PLAIN:
        cells = []
        for braid in braids:
            q_learning, sarsa = runs(rows, cols, seeds, "--braid", braid)
            shortest = [
                each for each in q_learning if each["greedy_length"] == each["shortest_path"]
            ]
            cells.append(f"{reached(shortest)} / {reached(q_learning)} / {reached(sarsa)}")
        row(f"{rows}×{cols}", seeds, *cells)
    print("\nQ-learning's route is the shortest / it reaches the goal / SARSA's reaches the goal.")

    header("Size", "Braid", "Wind 0.2", "Slip 0.2", "Traps (half the rows)")
    for rows, cols in HAZARDS:
        for braid in 0, 0.3:
            hazards = ("--wind", 0.2), ("--slip", 0.2), ("--traps", rows // 2)
            both = (runs(rows, cols, 100, "--braid", braid, *hazard) for hazard in hazards)
            row(f"{rows}×{cols}", braid, *(f"{reached(q)} / {reached(sarsa)}" for q, sarsa in both))
    print("\nOf 100 seeds, those whose greedy route reaches the goal: Q-learning / SARSA.")
    other_worlds()
    ways_of_exploring()
