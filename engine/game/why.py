"""Why one run missed a level's goal, from the exact answer to the task as the player left it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from engine.analysis.diagnosis import diagnose
from engine.experiments.claims import Claim, Figures
from engine.experiments.measures import MEASURES, Measure
from engine.experiments.trial import Monitoring, Trial
from engine.experiments.variant import Variant
from engine.game.answer import Answer
from engine.game.level import LEARNER, YOU, Level
from engine.mdp import Route
from engine.support.wording import count, number
from engine.training.task import Task

_OF_THE_ROUTE = "route", "found-shortest", "near-shortest", "success", "solved", "greedy-value"
_SIDES = {"above": "over", "below": "under", "about": "about"}


def failed(
    level: Level, answer: Answer, variants: Sequence[Variant], seed: int, figures: Figures
) -> str:
    if level.kind == "fog":
        return _in_fog(level, answer, figures)
    it = Trial(variants[0].start(seed), Monitoring())
    missed = [x for x in level.goal.claims if not x.holds(figures)]
    blameless, route = _fault_of_the_task(it), it.assessment.progress.route
    explored_badly = all(each.measure.name == "late-reward" for each in missed)
    if explored_badly and route.outcome == "goal" and it.run.task.maze:
        blameless = blameless or f"Its arrows {_deed(it.run.task, route)}."  # a detour may be wise
    told = [
        blameless or _fault_of_the_learner(it),
        *(x for each in missed for x in _shortfall(it, each, figures)),
        _note(level, answer) or ("" if blameless else _cause(level, it)),
    ]
    return " ".join(told).strip()


def _fault_of_the_task(it: Trial) -> str:
    """Where no learner could have had better arrows."""
    best, seen, task = it.optimum, it.assessment, it.run.task
    q = best.q[it.mdp.reachable[:, None] & it.mdp.allowed]
    if np.allclose(q, q[0], 1e-9, 0):
        return "With these rewards every move is worth the same, so there is nothing to learn."
    if it.mdp.noisy or not task.maze:
        return ""
    ideal, route = it.mdp.route(best.policy), seen.progress.route
    as_good = math.isclose(seen.value, best.value, abs_tol=1e-9) and route.outcome == ideal.outcome
    if as_good and route.outcome != "goal":
        return f"It learned perfectly: as things stand, it really is best to {_deed(task, route)}."
    if as_good and seen.progress.goals:
        return f"Its arrows {_deed(task, route)}, just as the exact answer's do."
    if ideal.outcome != "goal":
        return f"As things stand, even the exact answer would {_deed(task, ideal)}."
    return ""


def _fault_of_the_learner(it: Trial) -> str:
    best, seen, task = it.optimum, it.assessment, it.run.task
    if (it.mdp.noisy or not task.maze) and math.isclose(seen.value, best.value, abs_tol=1e-9):
        belief, truth = number(MEASURES["learned-value"].read(it), 2), number(best.value, 2)
        wrong = f"It believes that the start is worth {belief}. It is worth {truth}."
        return "Its arrows are right by the end." if belief == truth else wrong
    if it.mdp.noisy or not task.maze:
        own = number(round(seen.value, 9))
        return f"Its arrows are worth {own}, and the exact answer's are worth {number(best.value)}."
    ideal, did = it.mdp.route(best.policy), f"its arrows {_deed(task, seen.progress.route)}"
    if not seen.progress.goals:
        did = f"in {count(it.run.steps, 'step')} it never saw the goal"
    return f"The exact answer takes {count(ideal.moves, 'move')} to the goal, but {did}."


def _deed(task: Task, route: Route) -> str:
    assert task.maze is not None
    place = task.place(route.states[-1])
    symbol = task.maze[task.maze.cell(route.states[-1])]
    if route.outcome == "goal":
        return f"take {count(route.moves, 'move')} to {symbol}"
    if route.outcome == "loop":
        return f"go round and round at {place}"
    return f"stop at {symbol}" if symbol in task.maze.tiles else f"jump into the trap at {place}"


def _shortfall(it: Trial, claim: Claim, figures: Figures) -> Iterator[str]:
    measure, value = claim.measure, figures[LEARNER][claim.measure]
    if measure.name == "late-reward":
        best = MEASURES["best-exploring-reward"].read(it)
        ceiling = f", where {number(best)} can be had" if best > value else ""
        yield f"While it explores, it earns {number(value)} an episode{ceiling}."
    elif measure.name.startswith("moves onto"):
        yield f"That way {'steps on' if value else 'misses'} {measure.name[-1]}."
    elif measure.name not in _OF_THE_ROUTE and isinstance(claim.target, float):
        got, needed = measure.text(value), measure.text(claim.target)
        if math.isnan(value):
            yield "No episode ended in the time that is judged."
        elif got == needed:
            yield f"{_spelt(measure)}: {got}, which just misses."
        else:
            yield f"{_spelt(measure)}: {got}, not {_SIDES[claim.relation]} {needed}."


def _note(level: Level, answer: Answer) -> str:
    """A note about no knob is for the level as it starts."""
    for when, say in level.notes:
        if answer == when or (when.knobs and when.knobs.items() <= answer.knobs.items()):
            return say
    return ""


def _cause(level: Level, it: Trial) -> str:
    """Only one that the player can do something about."""
    knobs = {each.setting.name for each in level.knobs.values()}
    findings = (x for x in diagnose(it.assessment) if x.code != "optimum-avoids-goal")
    return next(
        (each.cause for each in findings if each.remedy and each.remedy.keys() <= knobs), ""
    )


def _in_fog(level: Level, answer: Answer, figures: Figures) -> str:
    if not answer.walk:
        return "You have not moved yet."
    measure = level.goal.claims[0].measure
    yours, theirs = (measure.text(figures[who][measure]) for who in (YOU, LEARNER))
    it = Trial(level.variants(answer)[1].start(), Monitoring())
    ideal = it.mdp.route(it.optimum.policy)
    pay = it.truth.episode_of(it.optimum.best, 0.0, it.settings)[0]
    best = (
        ""
        if math.isnan(pay)
        else f" The best way takes {ideal.moves} moves, and in all pays {number(pay)}."
    )
    return f"{_spelt(measure)}: yours {yours}, the learner's {theirs}.{best}"


def _spelt(measure: Measure) -> str:
    name = measure.name.replace("steps over steps", "steps an episode, over steps")
    return name.replace("-", " ").capitalize()
