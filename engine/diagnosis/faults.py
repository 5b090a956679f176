"""What is wrong with the task itself, so that no amount of training would mend it."""

import math

from engine import defaults, wording
from engine.diagnosis.case import Case, Finding
from engine.mdp import Event
from engine.settings import Options, Settings


def cap_below_route(case: Case) -> Finding | None:
    cap, moves = case.settings.max_steps, case.mdp.shortest or 0
    if cap >= moves or case.settings.random_starts or case.progress.goals:
        return None
    cause = f"Episodes end after {wording.count(cap, 'step')}, but the goal is {moves:,} away."
    return case.finding("step-cap-too-low", cause, max_steps=case.usual.max_steps)


def optimum_avoids_goal(case: Case) -> Finding | None:
    best = case.mdp.route(case.truth.optimum.policy)
    arrives = case.truth.goal_chance > 0.01 if case.truth.by_value else best.outcome == "goal"
    if arrives and (case.task.world.table is not None or not _pacing_pays(case.settings)):
        return None
    habit = "Ending in a trap" if best.outcome == "trap" else "Loitering"
    cause = f"{habit} pays as well as the goal or better, with these rewards and γ."
    return case.finding("optimum-avoids-goal", cause, **_sound_rewards(case))


def _pacing_pays(rules: Settings) -> bool:
    """Whether walking for ever, at c/(1−γ), is worth as much as the goal."""
    return rules.gamma < 1 and rules.step_reward >= (1 - rules.gamma) * rules.goal_reward - 1e-12


def _sound_rewards(case: Case) -> Options:
    """The least change of rewards and γ that makes the goal worth the walk."""
    rules, usual = case.settings, case.usual
    remedy = {"gamma": usual.gamma} if rules.gamma < usual.gamma else {}
    if case.task.world.table is not None:
        return remedy
    if rules.step_reward > (0 if usual.goal_reward > 0 else usual.step_reward):
        remedy["step_reward"] = usual.step_reward
    if rules.bump_reward > min(0.0, remedy.get("step_reward", rules.step_reward)):
        remedy["bump_reward"] = min(usual.bump_reward, rules.step_reward)
    if rules.goal_reward < min(1.0, usual.goal_reward):
        remedy["goal_reward"] = usual.goal_reward
    harsh = defaults.trap_reward(Settings.of({**rules.options(), **remedy}))
    if (case.mdp.event[case.mdp.live] == Event.TRAP).any() and rules.trap_reward > harsh:
        remedy["trap_reward"] = math.floor(harsh)
    return remedy or {"gamma": 1 - (1 - rules.gamma) / 10}


def no_reason_to_hurry(case: Case) -> Finding | None:
    if case.settings.gamma < 1 or case.mdp.reward[case.mdp.event == Event.MOVE].any():
        return None
    cause = "Steps are free and γ is 1, so a long route is worth as much as a short one."
    if case.settings.goal_reward <= 0:  # discounting would only be a reason to put it off
        return case.finding("no-reason-to-hurry", cause, step_reward=-1.0, bump_reward=-10.0)
    gamma = case.usual.gamma if case.usual.gamma < 1 else 0.99
    return case.finding("no-reason-to-hurry", cause, gamma=gamma)
