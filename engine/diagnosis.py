"""Why a run is failing, in plain words, and what would cure it.

A *fault* is in the task, and no amount of training mends it. A *cause* is a setting that held the
learner back. A *symptom* is what can be seen in the result.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from engine import defaults, learners, wording
from engine.mdp import Event, Route
from engine.metrics import Assessment, assess
from engine.run import Run
from engine.settings import SETTINGS, Options, Settings


@dataclass(frozen=True)
class Finding:
    code: str
    cause: str
    remedy: Options  # settings to train with instead, exactly as the message prints them

    @property
    def message(self) -> str:
        return f"{self.cause} Try {wording.flags(self.remedy)}." if self.remedy else self.cause


def diagnose(run: Run | Assessment, *, finished: bool = True) -> list[Finding]:
    """What is wrong, likeliest cause first. A healthy run gets an empty list.

    Until training is `finished`, only faults that no amount of it would mend are reported.
    """
    case = _Case(assess(run) if isinstance(run, Run) else run)
    if case.mdp.shortest is None and not case.truth.goal_chance:
        return [case.finding("goal-never-reached", "No route leads to a goal. Open a way.")]
    faults = case.check(_cap_below_route, _no_reason_to_hurry, _optimum_avoids_goal)
    if not finished:
        return faults
    if case.works:
        return faults or case.check(_safer_route) or _detour(case) or _dawdling(case)
    causes = faults or case.check(*_CAUSES)
    return causes + _symptoms(case, causes)


class _Case:
    """The facts that several checks go by."""

    def __init__(self, assessment: Assessment) -> None:
        self.truth, self.progress = assessment.truth, assessment.progress
        self.assessment, self.task = assessment, assessment.progress.task
        self.settings, self.mdp = self.task.settings, self.task.mdp
        self.on_policy = self.progress.algorithm.on_policy

    @cached_property
    def works(self) -> bool:
        return self.assessment.solved and self.progress.goals > 0

    @cached_property
    def usual(self) -> Settings:
        """What qmaze would choose for this world and learner, if given no other setting."""
        algorithm = self.progress.algorithm
        chosen = {**algorithm.defaults, **self._vouched_for()}
        chosen["random_starts"] = self.settings.random_starts
        fitted = defaults.fit(self.mdp, self.task.maze, algorithm, chosen)
        return Settings.of({**fitted, **chosen})

    def _vouched_for(self) -> Options:
        """A built-in world's settings are known to work. A file's may be the very trouble."""
        world = self.task.world
        if not world.settings or world.table is not None:
            return world.settings
        from engine.loading import BUILT_IN_WORLDS

        return world.settings if world.name in BUILT_IN_WORLDS else {}

    @cached_property
    def hopeful(self) -> float:
        """A starting Q at which an untried move looks no worse than any other."""
        return float(math.ceil(self.truth.optimum.values[self.mdp.reachable].max()))

    @cached_property
    def exploring(self) -> float:
        """How much its ε schedule explores, as a multiple of the usual one."""
        episodes = np.linspace(0, self.usual.episodes, 1000)
        given, usual = (
            np.maximum(each.epsilon * each.epsilon_decay**episodes, each.epsilon_min).sum()
            for each in (self.settings, self.usual)
        )
        return float(given / usual) if usual else 1.0

    def check(self, *checks: Callable[["_Case"], Finding | None]) -> list[Finding]:
        """What these checks find. Findings of one code become one, with all their remedies."""
        found: dict[str, Finding] = {}
        for finding in filter(None, (check(self) for check in checks)):
            first = found.get(finding.code, finding)
            found[finding.code] = replace(first, remedy={**finding.remedy, **first.remedy})
        return list(found.values())

    def finding(self, code: str, cause: str, **remedy: Any) -> Finding:
        """The remedy is rounded as it will be printed, and keeps only what it changes."""
        now = self.settings.options()
        changes = {name: _as_printed(name, each) for name, each in remedy.items()}
        return Finding(code, cause, {n: v for n, v in changes.items() if v != now[n]})


def _as_printed(name: str, value: object) -> Any:
    setting = SETTINGS[name]
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = min(max(value, setting.low), setting.high)
    return setting.parse(wording.setting_text(value))


# Faults


def _cap_below_route(case: _Case) -> Finding | None:
    cap, moves = case.settings.max_steps, case.mdp.shortest or 0
    if cap >= moves or case.settings.random_starts or case.progress.goals:
        return None
    cause = f"Episodes end after {wording.count(cap, 'step')}, but the goal is {moves:,} away."
    return case.finding("step-cap-too-low", cause, max_steps=case.usual.max_steps)


def _optimum_avoids_goal(case: _Case) -> Finding | None:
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


def _sound_rewards(case: _Case) -> Options:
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


def _no_reason_to_hurry(case: _Case) -> Finding | None:
    if case.settings.gamma < 1 or case.mdp.reward[case.mdp.event == Event.MOVE].any():
        return None
    cause = "Steps are free and γ is 1, so a long route is worth as much as a short one."
    if case.settings.goal_reward <= 0:  # discounting would only be a reason to put it off
        return case.finding("no-reason-to-hurry", cause, step_reward=-1.0, bump_reward=-10.0)
    gamma = case.usual.gamma if case.usual.gamma < 1 else 0.99
    return case.finding("no-reason-to-hurry", cause, gamma=gamma)


# Causes


def _pessimistic(case: _Case) -> Finding | None:
    """Pacing is worth c/(1−γ). If Q starts below that, whatever is tried first looks best."""
    rules = case.settings
    if case.task.world.table is not None or rules.gamma == 1:
        return None
    if rules.q_init >= rules.step_reward / (1 - rules.gamma) - 1e-9:
        return None
    cause = "Q starts below what pacing about is worth, so it kept to the first moves it tried."
    return case.finding("exploration-ended-early", cause, q_init=_sound_start(case))


def _sound_start(case: _Case) -> float:
    """Where Q should start: at 0, unless steps pay."""
    return case.hopeful if case.settings.step_reward > 0 else 0.0


def _cheap_bumps(case: _Case) -> Finding | None:
    rules = case.settings
    if rules.bump_reward <= rules.step_reward:
        return None
    cause = "A bump pays better than a step, so it stayed by the walls and did not explore."
    bump = min(case.usual.bump_reward, rules.step_reward)
    return case.finding("exploration-ended-early", cause, bump_reward=bump)


def _cheap_traps(case: _Case) -> Finding | None:
    harsh = defaults.trap_reward(case.settings)
    if case.progress.route.outcome != "trap" or case.settings.trap_reward <= harsh:
        return None
    cause = "A trap is a cheap way to stop paying for steps, so it looked no further."
    return case.finding("exploration-ended-early", cause, trap_reward=math.floor(harsh))


def _far_too_few(case: _Case) -> Finding | None:
    return _too_few(case) if 5 * case.progress.episodes < case.usual.episodes else None


def _cap_often_hit(case: _Case) -> Finding | None:
    cap, share = case.settings.max_steps, case.progress.cut_off
    if share < 0.2 or cap > case.usual.max_steps / 2 or cap > 4 * (case.mdp.shortest or 0):
        return None
    cause = f"{share:.0%} of recent episodes were cut off, at only {wording.count(cap, 'step')}."
    return case.finding("step-cap-too-low", cause, max_steps=case.usual.max_steps)


def _short_sighted(case: _Case) -> Finding | None:
    gamma, moves = case.settings.gamma, case.mdp.shortest or 0
    # Q-learning feels a very faint pull. Exploring or wind drowns a much larger one.
    faint = 0.1 if case.on_policy or case.mdp.noisy else 1e-6
    if gamma >= case.usual.gamma or gamma**moves > faint:
        return None
    shown = wording.setting_text(gamma)
    cause = f"At γ = {shown}, a goal {moves:,} moves away is too faint to steer by."
    return case.finding("gamma-too-small", cause, gamma=case.usual.gamma)


def _stopped_exploring(case: _Case) -> Finding | None:
    if 2 * case.progress.episodes < case.usual.episodes or case.exploring > 0.5:
        return None
    epsilon = wording.number(case.progress.epsilon, 2)
    cause = f"ε was down to {epsilon} before it had found the best route."
    return case.finding("exploration-ended-early", cause, **_usual_schedule(case))


def _kept_exploring(case: _Case) -> Finding | None:
    if case.exploring < 2 or case.progress.epsilon < 0.3:
        return None
    epsilon = wording.number(case.progress.epsilon, 2)
    cause = f"With ε still at {epsilon}, it wandered too much to learn in so few episodes."
    return case.finding("too-few-episodes", cause, **_usual_schedule(case))


def _usual_schedule(case: _Case) -> Options:
    return {name: getattr(case.usual, name) for name in ("epsilon", "epsilon_decay", "epsilon_min")}


def _too_few(case: _Case) -> Finding | None:
    done, needed = case.progress.episodes, case.usual.episodes
    if case.settings.random_starts:
        needed *= 4  # few of them pass through the start
    if done >= needed:
        return None
    cause = f"Q had not settled after {wording.count(done, 'episode')}."
    return case.finding("too-few-episodes", cause, episodes=needed)


def _timid(case: _Case) -> Finding | None:
    alpha, usual = case.settings.alpha, case.usual
    if 2 * alpha > usual.alpha:
        return None
    cause = f"At α = {wording.setting_text(alpha)}, Q moves too slowly for so few episodes."
    falling = {"alpha_final": usual.alpha_final} if usual.alpha_final < usual.alpha else {}
    return case.finding("too-few-episodes", cause, alpha=usual.alpha, **falling)


def _overconfident(case: _Case) -> Finding | None:
    start = case.settings.q_init
    if start <= max(0.0, case.hopeful):
        return None
    cause = f"Q started at {wording.number(start)}, and had not yet worn down to the truth."
    return case.finding("too-few-episodes", cause, q_init=_sound_start(case))


def _jittery(case: _Case) -> Finding | None:
    """Wind makes the targets noisy, and so does an on-policy learner's own exploring."""
    alpha, final = case.settings.alpha, case.settings.alpha_final
    if not (case.mdp.noisy or case.on_policy) or final < 0.05 or final <= case.usual.alpha_final:
        return None
    cause = f"With α as high as {wording.setting_text(final)}, noise keeps Q from settling."
    calm = min(alpha, case.usual.alpha)
    return case.finding("too-few-episodes", cause, alpha=calm, alpha_final=calm / 100)


_CAUSES = (  # the likeliest first
    *(_pessimistic, _cheap_bumps, _cheap_traps, _far_too_few, _cap_often_hit, _short_sighted),
    *(_timid, _overconfident, _jittery, _kept_exploring, _stopped_exploring, _too_few),
)


# Symptoms


def _symptoms(case: _Case, causes: list[Finding]) -> list[Finding]:
    """What can be seen to be wrong. The remedy is that of all the causes together."""
    remedy = {name: value for cause in causes for name, value in cause.remedy.items()}
    seen, route = {}, case.progress.route
    if not case.progress.goals:
        seen["goal-never-reached"] = "No episode reached a goal, so it had no prize to learn from."
    if route.outcome == "loop" and not case.truth.by_value:
        where = wording.place(case.task, route.states[-1])
        seen["greedy-loop"] = f"The greedy route loops at {where}."
    if not seen and not causes:
        seen["too-few-episodes"] = "Its greedy policy is still well short of the best."
    doubt = ""
    if not causes and case.settings.algo not in learners.BUILT_IN:
        doubt = " Does the rule pass qmaze check?"
    cure = remedy or _patience(case)
    return [case.finding(code, cause + doubt, **cure) for code, cause in seen.items()]


def _patience(case: _Case) -> Options:
    """For when no setting is to blame: a longer and calmer run."""
    rules, usual = case.settings, case.usual
    remedy: dict[str, Any] = {"episodes": 4 * max(case.progress.episodes, usual.episodes)}
    if not case.progress.goals:
        return {**remedy, "max_steps": 4 * max(rules.max_steps, usual.max_steps)}
    if case.mdp.noisy or case.on_policy:
        remedy["alpha_final"] = min(rules.alpha_final, rules.alpha / 100)
    return remedy


# Runs that work


def _detour(case: _Case) -> list[Finding]:
    """A route that is longer than it need be. A slight one is reported only if it has a cause."""
    moves, best = case.progress.route.moves, case.mdp.route(case.truth.optimum.policy).moves
    if case.truth.by_value or case.on_policy or moves <= best:
        return []
    if causes := case.check(_pessimistic, _stopped_exploring, _too_few, _timid, _overconfident):
        return causes
    if moves <= 1.25 * best or case.settings.q_init >= case.hopeful:
        return []
    cause = f"It settled on a route of {moves:,} moves before it found the one of {best:,}."
    return [case.finding("exploration-ended-early", cause, q_init=case.hopeful)]


def _dawdling(case: _Case) -> list[Finding]:
    """Under noise, a short-sighted policy can be worth nearly V* and yet seldom arrive."""
    lost = case.truth.by_value and case.progress.cut_off > 0.5
    return case.check(_pessimistic, _cap_often_hit, _short_sighted) if lost else []


def _safer_route(case: _Case) -> Finding | None:
    route = case.progress.route
    if not case.on_policy or case.truth.by_value:
        return None
    best = case.mdp.route(case.truth.optimum.policy)
    if route.moves <= best.moves or _brinks(case, route) >= _brinks(case, best):
        return None
    cause = (
        f"It takes {route.moves} moves, not {best.moves}, to keep clear of falls while it "
        "explores. That is no fault."
    )
    return case.finding("safer-route", cause, algo="q-learning")


def _brinks(case: _Case, route: Route) -> int:
    """How many of the moves that could be made along a route would be falls."""
    return int(np.isin(case.mdp.event[route.states[:-1], :, 0], (Event.TRAP, Event.CLIFF)).sum())
