"""What can be followed through a run, by episode or by step. To add one, add a function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np

from engine.experiments.measures.base import NOTHING, Measure
from engine.experiments.trial import Gauge, Trial
from engine.mdp import policies
from engine.support.arrays import Floats
from engine.support.wording import dashed

UNITS = "episode", "step"


class Trace(NamedTuple):
    """An amount at some moments of one run. With `per`, both are totals so far, for a ratio."""

    at: Mapping[str, Floats]  # those moments, in each unit
    amount: Floats
    per: Floats | None = None
    counts: bool = False  # so it holds still between the moments, where any other goes straight

    def length(self, unit: str) -> int:
        return int(self.at[unit][-1])

    def between(self, unit: str, edges: Floats) -> Floats:
        """The amount at each edge that the run got to, or the ratio from each to the next."""
        at = self.at[unit]
        edges = edges[edges <= at[-1]]
        if self.counts:
            return np.asarray(self.amount[np.searchsorted(at, edges, "right") - 1])
        amount: Floats = np.interp(edges, at, self.amount)
        if self.per is None:
            return amount
        gained, per = np.diff(amount), np.diff(np.interp(edges, at, self.per))
        if not len(some := np.flatnonzero(per > 0)):
            return np.empty(0)
        return np.asarray(np.interp(np.arange(len(per)), some, gained[some] / per[some]))

    def thinned(self, most: int) -> Trace:
        if len(self.amount) <= most + 2:
            return self
        last = len(self.amount) - 1
        kept = np.append(evenly(last - 1, most).astype(int), last)
        at = {unit: each[kept] for unit, each in self.at.items()}
        return Trace(
            at, self.amount[kept], None if self.per is None else self.per[kept], self.counts
        )


def evenly(length: int, stretches: int) -> Floats:
    """Whole numbers from 0 to `length`, as evenly spaced as they can be."""
    return np.unique(-(-length * np.arange(stretches + 1) // stretches)).astype(float)


@dataclass(frozen=True)
class Curve:
    name: str
    title: str
    help: str
    read: Callable[[Trial], Trace]
    gauges: tuple[Gauge, ...] = ()
    units: tuple[str, ...] = UNITS
    kind: str = "number"

    def over(self, name: str, unit: str, first: int, last: int | None) -> Measure:
        """Its mean over these episodes or steps, counted from 1. With no `last`, to the end."""

        def read(it: Trial) -> float:
            trace = self.read(it)
            end = trace.length(unit) if last is None else last
            if not first <= end <= trace.length(unit):
                return NOTHING
            if trace.per is None:
                places = first + evenly(end - first, 1000)
                return float(trace.between(unit, places).mean())
            return float(
                next(iter(trace.between(unit, np.array([first - 1, end], float))), NOTHING)
            )

        return Measure(name, name, self.help, read, self.kind, self.gauges, unit == "step")


CURVES: dict[str, Curve] = {}
Reader = Callable[[Trial], Trace]


def curve(title: str, **more: Any) -> Callable[[Reader], Reader]:
    def register(read: Reader) -> Reader:
        name = dashed(read.__name__)
        CURVES[name] = Curve(name, title, read.__doc__ or "", read, **more)
        return read

    return register


@curve("Reward per episode")
def reward(it: Trial) -> Trace:
    """The plain sum of an episode's rewards, exploring included."""
    return _per_episode(it, "reward", it.run.episode.reward)


@curve("Steps per episode")
def steps(it: Trial) -> Trace:
    """The steps in an episode."""
    return _per_episode(it, "steps", it.run.episode.length)


@curve("Episodes finished")
def episodes(it: Trial) -> Trace:
    """How many episodes it has finished."""
    at = _episodes_ends(it)
    return Trace(at, np.floor(at["episode"]), counts=True)


@curve("Goals reached")
def goals(it: Trial) -> Trace:
    """How many goals it has reached."""
    return Trace(_episodes_ends(it), _so_far(it, "success"), counts=True)


def _per_episode(it: Trial, column: str, unfinished: float) -> Trace:
    """An unfinished episode counts only if it is already a long one, as when the agent is stuck."""
    at, totals = _episodes_ends(it), _so_far(it, column)
    episodes = np.floor(at["episode"])
    if it.run.episode.length > 2 * it.run.history.recent("steps")[-3:].max(initial=0):
        totals[-1] += unfinished
        episodes[-1] += 1
    return Trace(at, totals, episodes)


def _so_far(it: Trial, column: str) -> Floats:
    """The total at the start, after each episode, and at the end, which may be inside one."""
    values = it.run.history[column]
    stands_for = np.diff(it.run.history["episode"], append=it.run.episodes)  # if some were dropped
    totals = np.concatenate([[0.0], values * stands_for, [0.0]]).cumsum()
    return np.asarray(totals)


def _episodes_ends(it: Trial) -> dict[str, Floats]:
    run, taken = it.run, _so_far(it, "steps")
    taken *= run.steps_before / (taken[-1] or 1)
    taken[-1] = run.steps
    return {
        "episode": np.append(run.history["episode"], [run.episodes, run.episodes + 0.5]),
        "step": taken,
    }


def _error_now(it: Trial) -> float:
    learner = it.run.learner
    return it.truth.error(learner.table.array() if learner.learns_q else it.run.values)


@curve("RMS error", gauges=(_error_now,))
def error(it: Trial) -> Trace:
    """The root mean square of Q − Q* over all the states, or of V − V* for a learner with no Q."""
    episode, step, errors = it.seen(_error_now)
    return Trace({"episode": episode, "step": step}, errors)


def _wrong_starts(it: Trial) -> float:
    return _times_taken(it, it.truth.wrong_at_start)


def _starts(it: Trial) -> float:
    return _times_taken(it, it.truth.allowed_at_start)


def _times_taken(it: Trial, moves: list[tuple[int, int]]) -> float:
    return sum(starmap(it.run.environment.times_taken, moves))


@curve("Wrong moves from the start", gauges=(_wrong_starts, _starts), kind="share")
def mistakes(it: Trial) -> Trace:
    """The share of its moves from the start that are not a best one."""
    episode, step, wrong = it.seen(_wrong_starts)
    return Trace({"episode": episode, "step": step}, wrong, it.seen(_starts).value)


@curve("Value of each state", units=("state",))
def value(it: Trial) -> Trace:
    """What it believes at the end that each state is worth."""
    return _by_state(it, it.run.values)


@curve("true value", units=("state",))
def true_value(it: Trial) -> Trace:
    """Theory: V* of each state."""
    return _by_state(it, it.optimum.values)


def _by_state(it: Trial, values: Floats) -> Trace:
    known = values[it.mdp.live]
    return Trace({"state": np.arange(len(known), dtype=float)}, known)


@curve("best policy, from the first step", units=("step",))
def optimal_episodes(it: Trial) -> Trace:
    """Theory: the episodes that the best policy would have finished, on each map in its turn."""
    changes = it.run.task.world.changes[: it.run.task.stage]
    edges = np.array([0, *(change.step for change in changes), it.run.steps], float)
    truths = map(it.truth_at, range(len(changes) + 1))
    lengths = [
        x.episode_of(policies.only(x.optimum.policy, x.mdp.actions), 0.0, it.settings)[1]
        for x in truths
    ]
    return Trace({"step": edges}, np.append(0, (np.diff(edges) / lengths).cumsum()))
