"""What can be seen in the result: of a run that failed, and of one that works."""

from typing import Any

import numpy as np

from engine import learners
from engine.analysis.diagnosis.case import Case, Finding
from engine.analysis.diagnosis.causes import (
    distracted,
    out_of_date,
    overconfident,
    pessimistic,
    stopped_exploring,
    timid,
    too_few,
)
from engine.mdp import Event, Route
from engine.settings import Options


def symptoms(case: Case, causes: list[Finding]) -> list[Finding]:
    """What can be seen to be wrong. The remedy is that of all the causes together."""
    remedy = {name: value for cause in causes for name, value in cause.remedy.items()}
    seen, route = {}, case.progress.route
    if case.mdp.has_goal and not case.progress.goals:
        seen["goal-never-reached"] = "No episode reached a goal, so it had no prize to learn from."
    if route.outcome == "loop" and not case.truth.by_value:
        where = case.task.place(route.states[-1])
        seen["greedy-loop"] = f"The greedy route loops at {where}."
    if not seen and not causes:
        seen["too-few-episodes"] = "Its greedy policy is still well short of the best."
    doubt = ""
    if not causes and case.settings.algo not in learners.BUILT_IN:
        doubt = " Does the rule pass qmaze check?"
    cure = remedy if causes else _patience(case)
    return [case.finding(code, cause + doubt, **cure) for code, cause in seen.items()]


def _patience(case: Case) -> Options:
    """For when no setting is to blame: a longer and calmer run."""
    rules, usual = case.settings, case.usual
    remedy: dict[str, Any] = {"episodes": case.ample_episodes}
    if not case.progress.goals:
        return {**remedy, "max_steps": 4 * max(rules.max_steps, usual.max_steps)}
    if case.mdp.noisy or case.on_policy:
        remedy["alpha_final"] = min(rules.alpha_final, rules.alpha / 100)
    return remedy


def detour(case: Case) -> list[Finding]:
    """A route that is longer than it need be. A slight one is reported only if it has a cause."""
    moves, best = case.progress.route.moves, case.best_route.moves
    if case.truth.by_value or case.on_policy or moves <= best:
        return []
    stale = [out_of_date] if moves > 1.25 * best else []
    if causes := case.check(distracted) or case.check(
        *stale, pessimistic, stopped_exploring, too_few, timid, overconfident
    ):
        return causes
    if moves <= 1.25 * best or case.settings.q_init >= case.hopeful:
        return []
    cause = f"It settled on a route of {moves:,} moves before it found the one of {best:,}."
    return [case.finding("exploration-ended-early", cause, q_init=case.hopeful)]


def safer_route(case: Case) -> Finding | None:
    route = case.progress.route
    if not case.on_policy or case.truth.by_value:
        return None
    best = case.best_route
    if route.moves <= best.moves or _brinks(case, route) >= _brinks(case, best):
        return None
    cause = (
        f"It takes {route.moves} moves, not {best.moves}, to keep clear of falls while it "
        "explores. That is no fault."
    )
    return case.finding("safer-route", cause, algo="q-learning")


def _brinks(case: Case, route: Route) -> int:
    """How many of the moves that could be made along a route would be falls."""
    return int(np.isin(case.mdp.event[route.states[:-1], :, 0], (Event.TRAP, Event.CLIFF)).sum())
