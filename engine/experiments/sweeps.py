"""A sweep: the experiment whose variants are every combination of some settings."""

import math
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from itertools import product
from operator import index
from typing import Any

import numpy as np

from engine import learners
from engine.api import Place, as_world
from engine.errors import QmazeError, SettingError
from engine.experiments.attempt import Plan
from engine.experiments.charts import Chart, level
from engine.experiments.experiment import Experiment, Runs
from engine.experiments.measures import CURVES, MEASURES, NEVER
from engine.experiments.measures.curves import UNITS
from engine.experiments.statistics import Estimate, mean_of, share_of
from engine.experiments.variant import Variant
from engine.options import ONE_OVER_N, SETTINGS, averages, known_to
from engine.settings import Options, Setting, find, plain_name
from engine.support import html
from engine.support.interrupts import long_call
from engine.support.wording import count, number, setting_text
from engine.worlds.world import World

MOST_RUNS = 1_000_000
MOST_COMBINATIONS = 2_000
# A record's keys, and the measure that each holds.
FIGURES = {
    "steps": "steps",
    "greedy_outcome": "route-outcome",
    "greedy_length": "route-moves",
    "greedy_value": "greedy-value",
    "optimal_value": "optimal-value",
    "shortest_path": "shortest",
    "mean_reward": "late-reward",
    "success_rate": "late-success",
    "falls": "falls",
    "solved": "solved",
    "episodes_to_solve": "solved-at",
    "greedy_success": "success",
    "optimum_arrives": "optimum-arrives",
}
_NOT_AVERAGED = "greedy_outcome", "shortest_path", "optimum_arrives"
_ALSO = "route", "episodes", "optimal-reward", "optimal-steps"  # for the summary and the charts
LEARNING_CURVES = "reward", "steps", "error"
CURVE_COLUMNS = "measure", "by", "at", "mean", "low", "high", "runs"


class Sweep(Experiment):
    def __init__(
        self, axes: Mapping[str, Iterable[Any]], world: Place, seeds: int, options: Options
    ) -> None:
        listed = {plain_name(name): _listed(name, values) for name, values in axes.items()}
        fixed = {plain_name(name): value for name, value in options.items() if value is not None}
        if both := listed.keys() & {*fixed, "world" if world is not None else ""}:
            raise SettingError(min(both), "is both swept and fixed. Keep one.")
        algos = listed.get("algo", [fixed.get("algo")])
        loaded = {each: learners.load(each or "q-learning") for each in algos}
        known = known_to(*loaded.values())
        fixed = {find(name, known).name: value for name, value in fixed.items()}
        self.axes = {name: _parsed(name, each, known) for name, each in listed.items()}
        _check_size(math.prod(map(len, self.axes.values())), index(seeds))

        moves = fixed.get("moves") or self.axes.get("moves", [None])[0]
        worlds = [as_world(each, moves) for each in self.axes.get("world", [world])]
        self.worlds = {_name(each, place, worlds): each for place, each in enumerate(worlds, 1)}
        if "world" in self.axes:
            self.axes["world"] = list(self.worlds)
        self.varied, variants = [], []
        for values in product(*self.axes.values()):
            varied = dict(zip(self.axes, values, strict=True))
            settings = {**fixed, **varied}
            place = self.worlds[settings.pop("world")] if "world" in varied else worlds[0]
            # A parameter goes to the learners that have it.
            own = known_to(loaded[settings.get("algo")])
            if "algo" in varied:
                varied["algo"] = learners.name_of(varied["algo"])
            label = " ".join(f"{name}={setting_text(value)}" for name, value in varied.items())
            variants.append(
                Variant(label or "all", place, {k: v for k, v in settings.items() if k in own})
            )
            self.varied.append(varied)
        self.columns = [
            *SETTINGS,
            *FIGURES,
            "error",
            "world",
            *(x for x in known if x not in SETTINGS),
        ]
        measures = [MEASURES[name] for name in (*FIGURES.values(), *_ALSO)]
        plan = Plan(curves=list(product(LEARNING_CURVES, UNITS)))
        super().__init__(variants, range(seeds), measures, plan=plan, in_batches=True)

    def __repr__(self) -> str:
        over = f" of {', '.join(self.axes)}" if self.axes else ""
        return f"<Sweep{over}: {self.done:,} of {count(self.total, 'run')}>"

    def _repr_html_(self) -> str:
        figures = "solved", "episodes_to_solve", "mean_reward", "greedy_value", "optimal_value"
        rows = [
            [
                *map(setting_text, varied.values()),
                *(_with_interval(estimate(runs, x)) for x in figures),
            ]
            for varied, runs in zip(self.varied, self.results, strict=True)
        ]
        caption = f"{repr(self)[1:-1]}. Means, with 95% intervals."
        return html.captioned(caption, html.table([*self.axes, *figures], rows))

    def records(self) -> Iterator[dict[str, Any]]:
        """A flat record for each run, with None for what does not apply."""
        blank = dict.fromkeys(self.columns)
        for varied, runs in zip(self.varied, self.results, strict=True):
            world = varied.get("world") or (runs.variant.world and runs.variant.world.name) or None
            for run in runs:
                figures = {
                    key: _plain(key, run.measured.get(name)) for key, name in FIGURES.items()
                }
                yield {**blank, **run.settings, **figures, "error": run.error, "world": world}

    @property
    def unit(self) -> str:
        """What its curves most naturally run along."""
        return "episode" if all(each.settings.episodes for each in self.results) else "step"

    @property
    def runs(self) -> list[dict[str, Any]]:
        return list(self.records())

    def curve_rows(self) -> Iterator[dict[str, Any]]:
        for varied, runs in zip(self.varied, self.results, strict=True):
            for name, unit in product(LEARNING_CURVES, UNITS):
                shared = {**varied, "measure": name, "by": unit}
                yield from ({**shared, **row} for row in runs.series(name, unit).rows())

    @property
    def curves(self) -> list[dict[str, Any]]:
        """Tidy rows: the mean and 95% band of reward, steps and error, by episode and by step."""
        return list(self.curve_rows())

    def chart(self, name: str, unit: str) -> Chart | None:
        """One of the learning curves, for every combination, beside what the best policy gets."""
        lines = (replace(x.series(name, unit), number=k) for k, x in enumerate(self.results))
        if not (series := [each for each in lines if len(each.at)]):
            return None
        chart = Chart(CURVES[name].title, unit, series)
        if (best := MEASURES.get(f"optimal-{name}")) is None:
            return chart.beside(level("exact", 0.0))
        for runs in (self.results[each.number] for each in series):
            changes = runs.variant.world and runs.variant.world.changes
            label = f"{best.label} on the last map" if changes else best.label
            chart = chart.beside(level(label, runs.estimate(best).mean))
        return chart

    @property
    def summary(self) -> list[dict[str, Any]]:
        """For each combination: its settings, and each figure's mean and 95% interval."""
        return [
            {
                **varied,
                "settings": {
                    name: value
                    for name, value in runs.settings.options().items()
                    if name in varied or name not in {*runs.auto, "seed"}
                },
                "runs": len(runs),
                "failures": unsolved(runs),
                "errors": len(runs.errors),
                "endless": endless(runs),
                **{
                    key: estimate(runs, key)._asdict()
                    for key in FIGURES
                    if key not in _NOT_AVERAGED
                },
            }
            for varied, runs in zip(self.varied, self.results, strict=True)
        ]


def sweep(
    axes: Mapping[str, Iterable[Any]],
    world: Place = None,
    *,
    seeds: int = 10,
    executor: Executor | None = None,
    progress: bool = False,
    **settings: Any,
) -> Sweep:
    """Train every combination of `axes` on `seeds` seeds, here or on any executor."""
    experiment = Sweep(axes, world, seeds, settings)
    with long_call(experiment, "run", experiment.total, progress) as tell:
        experiment.finish(executor, lambda: tell(experiment.done))
    return experiment


def unsolved(runs: Runs) -> int:
    return runs.values("solved").count(False)


def endless(runs: Runs) -> int:
    """Runs whose greedy policy may never end, and at γ = 1 has no finite value."""
    return sum(map(math.isinf, runs.values("greedy-value")))


def estimate(runs: Runs, figure: str) -> Estimate:
    """Over the runs that it applies to. One that never solved counts as needing every episode.

    So an endless run has no part in the greedy value, nor one that loops in the route's length.
    """
    values = np.array(runs.values("route" if figure == "greedy_length" else FIGURES[figure]), float)
    if figure == "episodes_to_solve":
        values = np.minimum(values, runs.values("episodes"))
    return share_of(values) if figure == "solved" else mean_of(values[np.isfinite(values)])


def _with_interval(of: Estimate) -> str:
    mean, low, high = (number(each) if each == each else "–" for each in (of.mean, of.low, of.high))
    return mean if low == high else f"{mean} ({low} to {high})"


def _plain(figure: str, value: object) -> object:
    missing = value != value or (figure == "episodes_to_solve" and value == NEVER)
    return None if missing else value


def _listed(name: str, values: Iterable[Any]) -> list[Any]:
    if plain_name(name) == "seed":
        raise SettingError("seed", "is not swept by name. Use --seeds N, and --seed for the first.")
    if isinstance(values, str) or not isinstance(values, Iterable) or not (listed := list(values)):
        raise SettingError(plain_name(name), "needs a list of one or more values to sweep.")
    return listed


def _parsed(name: str, values: list[Any], known: Mapping[str, Setting]) -> list[Any]:
    if name == "world":  # an array cannot be hashed
        return list({each if isinstance(each, str) else id(each): each for each in values}.values())
    if name != "algo":
        setting = find(name, known)
        values = [ONE_OVER_N if averages(name, each) else setting.parse(each) for each in values]
    return list(dict.fromkeys(values))


def _name(world: World | None, place: int, among: list[World | None]) -> str:
    """What tells a world from the others in a table."""
    names = [each.name if each else "maze" for each in among]
    name = names[place - 1]
    return name if name and names.count(name) == 1 else f"{name or 'world'} {place}"


def _check_size(combinations: int, seeds: int) -> None:
    if seeds < 1 or combinations > MOST_COMBINATIONS or combinations * seeds > MOST_RUNS:
        raise QmazeError(
            f"{combinations:,} combinations of {seeds:,} seeds cannot be run. The limits are "
            f"{MOST_COMBINATIONS:,} combinations, and from 1 to {MOST_RUNS:,} runs."
        )
