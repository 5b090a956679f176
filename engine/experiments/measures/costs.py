"""Measures of what training cost."""

import math

from engine.experiments.measures.base import NEVER, NOTHING, mean, measure
from engine.experiments.trial import Trial
from engine.mdp import Event
from engine.support.arrays import Flags


@measure("episodes")
def episodes(it: Trial) -> float:
    """How many episodes it finished."""
    return it.run.episodes


@measure("all steps")
def steps(it: Trial) -> float:
    """Steps taken in all its episodes together."""
    return it.run.steps


@measure("goals")
def goals(it: Trial) -> float:
    """How many of its episodes reached a goal."""
    return it.run.goals


@measure("earned")
def total_reward(it: Trial) -> float:
    """All its rewards together, exploring included."""
    return float(it.run.history["reward"].sum() * it.run.history.stride + it.run.episode.reward)


@measure("updates", counts_updates=True)
def updates(it: Trial) -> float:
    """How many updates it made, replays included."""
    return it.updates


@measure("work", counts_updates=True)
def work(it: Trial) -> float:
    """Its updates, and one more for each step that it only put in a queue."""
    return it.updates + (it.run.steps if it.run.algorithm.rule.queues else 0)


@measure("late steps")
def late_steps(it: Trial) -> float:
    """Steps in an episode, over the last 100, exploring included."""
    return mean(it.run.history.recent("steps"))


@measure("reward")
def late_reward(it: Trial) -> float:
    """The plain sum of an episode's rewards, over the last 100, exploring included."""
    return mean(it.run.history.recent("reward"))


@measure("success", "share")
def late_success(it: Trial) -> float:
    """The share of its last 100 episodes that reached a goal, exploring included."""
    return mean(it.run.history.recent("success")) if it.mdp.has_goal else NOTHING


@measure("falls")
def falls(it: Trial) -> float:
    """Falls into traps and off cliffs, in all its episodes together."""
    return it.run.falls


@measure("bumps", "share")
def bumps(it: Trial) -> float:
    """The share of all its moves that were aimed at a wall."""
    return int(it.run.visits[it.mdp.event[:, :, 0] == Event.BUMP].sum()) / it.run.steps


@measure("first goal", "episode")
def first_goal(it: Trial) -> float:
    """The first episode that reached a goal, counted from 1."""
    return _first_episode(it, it.run.history["success"] > 0) + 1


@measure("floor at", "episode")
def floor_at(it: Trial) -> float:
    """The first episode played with ε at its floor, counted from 0."""
    return _first_episode(it, it.run.history["epsilon"] <= it.run.learner.exploration_rule.floor)


def _first_episode(it: Trial, among: Flags) -> float:
    return float(it.run.history["episode"][among].min(initial=NEVER))


@measure("formula", "episode")
def floor_due(it: Trial) -> float:
    """Theory: when ε reaches its floor, ⌈ln(floor/ε) / ln(decay)⌉."""
    start, decay, floor = it.run.learner.exploration_rule.schedule(it.settings)
    if start == floor or decay == 0:
        return start > floor
    if floor == 0 or decay == 1:
        return NEVER
    return math.ceil(math.log(floor / start) / math.log(decay))
