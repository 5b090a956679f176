"""Why a run is failing, in plain words, and what would cure it.

A *fault* is in the task, and no amount of training mends it. A *cause* is a setting that held the
learner back. A *symptom* is what can be seen in the result.
"""

from engine.diagnosis.case import Case, Finding
from engine.diagnosis.causes import CAUSES
from engine.diagnosis.faults import cap_below_route, no_reason_to_hurry, optimum_avoids_goal
from engine.diagnosis.symptoms import dawdling, detour, safer_route, symptoms
from engine.metrics import Assessment, assess
from engine.run import Run

__all__ = ["Finding", "diagnose"]


def diagnose(run: Run | Assessment, *, finished: bool = True) -> list[Finding]:
    """What is wrong, likeliest cause first. A healthy run gets an empty list.

    Until training is `finished`, only faults that no amount of it would mend are reported.
    """
    case = Case(assess(run) if isinstance(run, Run) else run)
    if case.mdp.shortest is None and not case.truth.goal_chance:
        return [case.finding("goal-never-reached", "No route leads to a goal. Open a way.")]
    faults = case.check(cap_below_route, no_reason_to_hurry, optimum_avoids_goal)
    if not finished:
        return faults
    if case.works:
        return faults or case.check(safer_route) or detour(case) or dawdling(case)
    causes = faults or case.check(*CAUSES)
    return causes + symptoms(case, causes)
