"""Why a run is failing, in plain words, and what would cure it.

A *fault* is in the task, and no amount of training mends it. A *cause* is a setting that held the
learner back. A *symptom* is what can be seen in the result.
"""

from engine.analysis.assessment import Assessment, assess
from engine.analysis.diagnosis.case import Case, Finding
from engine.analysis.diagnosis.causes import CAUSES, distracted
from engine.analysis.diagnosis.faults import (
    cap_too_low,
    long_odds,
    no_reason_to_hurry,
    no_way,
    optimum_avoids_goal,
)
from engine.analysis.diagnosis.symptoms import detour, safer_route, symptoms
from engine.training.run import Run

__all__ = ["Finding", "diagnose"]


def diagnose(run: Run | Assessment, *, finished: bool = True) -> list[Finding]:
    """What is wrong, likeliest cause first. A healthy run gets an empty list.

    Until training is `finished`, only faults that no amount of it would mend are reported.
    """
    case = Case(assess(run) if isinstance(run, Run) else run, finished)
    faults: list[Finding] = []
    if case.mdp.has_goal or (case.task.maze and case.task.maze.of_kind("goal").any()):
        if hopeless := case.check(no_way):
            return hopeless
        faults = case.check(cap_too_low, no_reason_to_hurry, optimum_avoids_goal)
        if not faults and (odds := case.check(long_odds)):
            return odds
    if not finished:
        return faults
    if case.works:
        return faults or case.check(safer_route) or detour(case)
    causes = faults or case.check(distracted) or case.check(*CAUSES)
    return causes + symptoms(case, causes)
