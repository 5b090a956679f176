"""Do the defaults work? Only size, braid, seed and one kind of hazard are given."""

import json
from typing import Any

from benchmarks.common import UNSEEN_SEED, header, output, quickest_qmaze, row

PLAIN = ((3, 3, 100), (9, 9, 100), (15, 15, 100), (21, 39, 40), (51, 51, 20), (51, 99, 10))
HAZARDS = ((9, 9), (15, 15), (21, 39))


def runs(rows: int, cols: int, seeds: int, *flags: object) -> list[list[dict[str, Any]]]:
    """Q-learning's runs, and SARSA's."""
    qmaze = quickest_qmaze()
    size = "--rows", rows, "--cols", cols, "--seeds", seeds, "--seed", UNSEEN_SEED
    records = json.loads(output(qmaze, "sweep", "algo=q-learning,sarsa", *size, *flags, "--json"))
    return [records["runs"][:seeds], records["runs"][seeds:]]


def reached(records: list[dict[str, Any]]) -> int:
    return sum(each["greedy_outcome"] == "goal" for each in records)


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
