"""One run of a sweep, trained and boiled down to a few figures."""

from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.analysis.assessment import Truth
from engine.api import start
from engine.errors import QmazeError
from engine.settings import Options
from engine.support.arrays import Floats
from engine.training.run import Run
from engine.worlds.world import World

CHECKPOINTS = 50
CURVES = ("reward", "steps")
FIGURES = (
    *("steps", "greedy_outcome", "greedy_length", "greedy_value", "optimal_value"),
    *("shortest_path", "mean_reward", "success_rate", "falls", "solved", "episodes_to_solve"),
    *("greedy_success", "optimum_arrives"),
)


@dataclass(frozen=True)
class Trial:
    record: dict[str, Any]
    curves: dict[str, Floats]  # empty if the run raised


def attempt(world: World | None, options: Options, bin_width: int) -> Trial:
    """Train one run. If it raises, that is its result, and the others go on."""
    try:
        return measure(start(world, **options), bin_width)
    except Exception as error:
        return failure(error)


def failure(error: BaseException) -> Trial:
    if isinstance(error, BrokenExecutor):
        return Trial({"error": "its worker process died: it crashed, or ran out of memory."}, {})
    message = str(error) if isinstance(error, QmazeError) else f"{type(error).__name__}: {error}"
    return Trial({"error": message}, {})


def measure(run: Run, bin_width: int = 1) -> Trial:
    """Train `run` to the end, looking in at each checkpoint. Looking changes nothing.

    Each point of a curve is the mean of `bin_width` episodes, so that runs of any length line up.
    """
    truth, budget = Truth(run.task), run.settings.episodes
    solved_since: int | None = None
    for checkpoint in sorted({-(-budget * k // CHECKPOINTS) for k in range(1, CHECKPOINTS + 1)}):
        run.train(checkpoint)
        policy = run.q.argmax(axis=1)
        solved_since = (solved_since or checkpoint) if truth.solves(policy) else None

    route, history = run.mdp.route(policy), run.history
    figures = (
        *(run.steps, route.outcome, route.moves, truth.value_of(policy), truth.optimum.value),
        *(run.mdp.shortest, history.recent_mean("reward"), history.recent_mean("success")),
        *(run.falls, solved_since is not None, solved_since),
        *(truth.arrival(policy), not truth.optimum_avoids),
    )
    record = {**run.settings.options(), **dict(zip(FIGURES, figures, strict=True)), "error": None}
    bins = (history["episode"] // bin_width).astype(int)
    sizes = np.bincount(bins).clip(min=1)
    return Trial(record, {name: np.bincount(bins, history[name]) / sizes for name in CURVES})
