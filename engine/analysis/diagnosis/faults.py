"""What is wrong with the task itself, so that no amount of training would mend it."""

import math
from collections.abc import Iterator

from engine.analysis.diagnosis.case import NO_CURE, Case, Finding
from engine.analysis.truth import AS_OFTEN, Truth
from engine.errors import QmazeError
from engine.exact.arrival import mean_length
from engine.mdp import Event
from engine.settings import Options, Settings
from engine.support import wording
from engine.training import defaults


def no_way(case: Case) -> Finding | None:
    if case.mdp.shortest is not None or case.truth.eventual_arrival:
        return None
    return case.finding("goal-never-reached", "No route leads to a goal. Open a way.")


def cap_too_low(case: Case) -> Finding | None:
    truth, roomy, moves = case.truth, case.roomy, case.mdp.shortest or 0
    cap, best = wording.count(truth.max_steps, "step"), truth.optimum.policy
    if roomy is truth:
        return None
    if truth.max_steps < moves:
        cause = f"Episodes end after {cap}, but the goal is {moves:,} away."
        return case.finding("step-cap-too-low", cause, max_steps=roomy.max_steps)
    in_time, given_time = truth.arrival(best), roomy.arrival(best)
    hopeless = not truth.arrives(best) and in_time < AS_OFTEN * given_time
    hasty = truth.max_steps < case.usual.max_steps and in_time < given_time / 2
    if not (hopeless or hasty) or roomy.optimum_avoids:
        return None
    cause = (
        f"Episodes end after {cap}, when even the optimum has arrived in {wording.share(in_time)}."
    )
    return case.finding("step-cap-too-low", cause, max_steps=roomy.max_steps)


def optimum_avoids_goal(case: Case) -> Finding | None:
    paces = case.task.world.is_plain and _pacing_pays(case.settings)
    if not (
        paces or (case.roomy.optimum_avoids and not case.truth.arrives(case.truth.optimum.policy))
    ):
        return None
    falls = case.best_route.outcome == "trap" or _ends_soon(case)
    habit = "ending in a trap" if falls else _loitering(case)
    cause = f"{habit[0].upper()}{habit[1:]} pays as well as the goal or better"
    cause += ", with these rewards and γ."
    if case.finished and case.assessment.learned_to_stay_away:
        cause = f"It learned the optimum, and that does not arrive: {habit} pays better."
    remedy = next((each for each in _other_rewards(case) if _optimum_arrives(case, each)), None)
    if remedy is None:
        return case.finding("optimum-avoids-goal", f"{cause} {NO_CURE}")
    return case.finding("optimum-avoids-goal", cause, **remedy)


def _loitering(case: Case) -> str:
    if maze := case.task.maze:
        for state in reversed(case.best_route.states):
            symbol = maze[maze.cell(state)]
            if (maze.legend[symbol].reward or 0) > 0:
                return f"collecting tile {symbol} again and again"
    return "loitering"


def _ends_soon(case: Case) -> bool:
    if not (case.mdp.event[case.mdp.reachable] == Event.TRAP).any():
        return False
    return mean_length(case.mdp, case.truth.optimum.policy) < case.roomy.max_steps / 5


def _other_rewards(case: Case) -> Iterator[Options]:
    """Changes that might make the goal worth the walk, the least first."""
    rules, sound = case.settings, _sound_rewards(case)
    yield sound
    gamma = sound.get("gamma", rules.gamma)
    for closer in 10, 100:
        yield {**sound, "gamma": 1 - (1 - gamma) / closer}
    if case.task.world.table is None:
        for more in 3, 10, 100:
            yield {**sound, "goal_reward": more * max(1.0, rules.goal_reward, case.hopeful)}


def _optimum_arrives(case: Case, remedy: Options) -> bool:
    """The exact answer can try a remedy out before it is offered."""
    try:
        task = case.task.changed(**remedy)
        return task.settings != case.settings and not (
            Truth(task).with_cap(case.roomy.max_steps).optimum_avoids
        )
    except QmazeError:  # with those rewards the value has no bound
        return False


def long_odds(case: Case) -> Finding | None:
    """Chance may keep even the best policy from the goal."""
    rules, world = case.settings, case.task.world
    rare = 0.05 if case.works or not case.finished else 0.15
    if not case.mdp.noisy or case.roomy.best_arrival >= rare:
        return None
    name = "The wind" if rules.wind or rules.gusts else "Slipping" if world.maze else "Chance"
    odds = wording.share(case.truth.best_arrival)
    cause = f"{name} is the cause: even the best policy arrives only {odds} of the time."
    if world.table is None:
        gusts = _needs_gusts(case)
        cause += " Turn the gusts off." if rules.gusts and not gusts else ""  # no flag does
        calm = case.finding("too-much-noise", cause, wind=0.0, slip=0.0, gusts=gusts)
        return calm if calm.remedy else case.finding("too-much-noise", f"{cause} {NO_CURE}")
    advice = "Try --gym-arg is_slippery=false." if world.maze else NO_CURE
    return case.finding("too-much-noise", f"{cause} {advice}")


def _needs_gusts(case: Case) -> bool:
    """Whether a steady push would bar every way to the goal."""
    steady = {"wind": 0.0, "slip": 0.0, "gusts": False}
    return case.settings.gusts and case.task.changed(**steady).mdp.shortest is None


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
    return remedy


def no_reason_to_hurry(case: Case) -> Finding | None:
    if case.settings.gamma < 1 or case.mdp.reward[case.mdp.event == Event.MOVE].any():
        return None
    cause = "Steps are free and γ is 1, so a long route is worth as much as a short one."
    if case.settings.goal_reward <= 0:  # discounting would only be a reason to put it off
        return case.finding("no-reason-to-hurry", cause, step_reward=-1.0, bump_reward=-10.0)
    gamma = case.usual.gamma if case.usual.gamma < 1 else 0.99
    return case.finding("no-reason-to-hurry", cause, gamma=gamma)
