"""Why a run is failing, in plain words, and what would cure it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine import defaults, wording
from engine.arrays import Ints
from engine.mdp import Event
from engine.metrics import Assessment, assess
from engine.run import Run
from engine.settings import Options, Settings


@dataclass(frozen=True)
class Finding:
    code: str
    cause: str
    remedy: Options  # settings to train with instead
    weight: float  # how likely this is to be the root of the trouble

    @property
    def message(self) -> str:
        return f"{self.cause} Try {wording.flags(self.remedy)}." if self.remedy else self.cause


def diagnose(run: Run | Assessment, *, finished: bool = True) -> list[Finding]:
    """What is wrong, likeliest cause first. A healthy run gets an empty list.

    Until training is `finished`, only faults that no amount of it would mend are reported.
    """
    case = _Case(assess(run) if isinstance(run, Run) else run)
    found = _apply(case, _optimum_avoids_goal, _no_reason_to_hurry, _cap_below_route)
    if finished and not any(each.code != "no-reason-to-hurry" for each in found):
        if case.healthy:
            found += _apply(case, _safer_route)
        else:
            found += _apply(case, _cap_often_hit, _short_sighted, _stopped_exploring, _too_few)
    if finished and not case.healthy:
        found += _symptoms(case, found)
    return sorted(found, key=lambda finding: -finding.weight)


class _Case:
    """The facts that several checks go by."""

    def __init__(self, assessment: Assessment) -> None:
        self.assessment, self.truth = assessment, assessment.truth
        self.progress = assessment.progress
        self.task = self.progress.task
        self.settings, self.mdp = self.task.settings, self.task.mdp
        self.shortest = self.mdp.shortest

    @cached_property
    def usual(self) -> Settings:
        """What qmaze would choose for this world and learner."""
        algorithm = self.progress.algorithm
        chosen = {**algorithm.defaults, "random_starts": self.settings.random_starts}
        grid = self.task.maze is not None
        fitted = defaults.fit(self.mdp, chosen, grid=grid, effort=algorithm.effort)
        if self.task.world.name:
            own = self.task.world.settings
            fitted["episodes"] = max(own.get("episodes", 0), fitted["episodes"])
        return Settings.of({**fitted, **chosen})

    @cached_property
    def healthy(self) -> bool:
        if not self.assessment.solved or not self.progress.goals:
            return False
        if self.truth.by_value or self.progress.algorithm.on_policy:
            return True
        return self.progress.route.moves == self.shortest or (
            self.assessment.value >= self.truth.optimum.value
        )


def _apply(case: _Case, *checks: Callable[[_Case], Finding | None]) -> list[Finding]:
    return [finding for check in checks if (finding := check(case))]


def _optimum_avoids_goal(case: _Case) -> Finding | None:
    if case.shortest is None:
        cause = "No route leads from the start to a goal, so none can be learned. Open a way."
        return Finding("goal-never-reached", cause, {}, 10)
    best = case.mdp.route(case.truth.optimum.policy)
    if case.truth.goal_chance > 0.01 if case.truth.by_value else best.outcome == "goal":
        return None
    rules = case.settings
    remedy: dict[str, Any] = {}
    if rules.gamma < case.usual.gamma:
        remedy["gamma"] = case.usual.gamma
    if case.task.world.table is None:
        if rules.step_reward > 0:
            remedy["step_reward"] = Settings.step_reward
        if rules.bump_reward > min(0.0, remedy.get("step_reward", rules.step_reward)):
            remedy["bump_reward"] = Settings.bump_reward
        if rules.goal_reward < Settings.goal_reward and (rules.goal_reward <= 0 or not remedy):
            remedy["goal_reward"] = Settings.goal_reward
        harsh = defaults.trap_reward(Settings.of({**rules.options(), **remedy}))
        if _hazards(case).any() and rules.trap_reward > harsh:
            remedy["trap_reward"] = float(round(harsh - 0.5))
    habit = "ends in a trap" if best.outcome == "trap" else "loiters"
    cause = f"With these rewards and γ, even the best policy {habit}: the goal is not worth it."
    return Finding("optimum-avoids-goal", cause, remedy, 9)


def _no_reason_to_hurry(case: _Case) -> Finding | None:
    if case.settings.gamma < 1 or case.mdp.reward[case.mdp.event == Event.MOVE].any():
        return None
    cause = "Steps are free and γ is 1, so a long route is worth as much as a short one."
    remedy = {"gamma": case.usual.gamma}
    return Finding("no-reason-to-hurry", cause, remedy, 8)


def _cap_below_route(case: _Case) -> Finding | None:
    if case.shortest is None or case.settings.max_steps >= case.shortest:
        return None
    cap = wording.count(case.settings.max_steps, "step")
    cause = f"Episodes are cut off after {cap}, but the goal is {case.shortest:,} moves away."
    return Finding("step-cap-too-low", cause, {"max_steps": case.usual.max_steps}, 9.5)


def _cap_often_hit(case: _Case) -> Finding | None:
    cap = case.settings.max_steps
    if case.progress.cut_off < 0.5 or cap >= case.usual.max_steps / 2:
        return None
    cause = f"{case.progress.cut_off:.0%} of recent episodes were cut off at {cap:,} steps."
    return Finding("step-cap-too-low", cause, {"max_steps": case.usual.max_steps}, 6)


def _short_sighted(case: _Case) -> Finding | None:
    gamma, moves = case.settings.gamma, case.shortest or 0
    pull = gamma**moves
    # Q-learning feels any pull that float64 can hold. Exploring or wind drowns a much larger one.
    drowned = case.progress.algorithm.on_policy or case.mdp.noisy
    if gamma >= case.usual.gamma or pull > (0.1 if drowned else 1e-3):
        return None
    cause = (
        f"With γ = {wording.setting_text(gamma)}, a goal {moves:,} moves away counts for "
        f"{wording.number(pull, 2)} of its worth: too faint to steer by."
    )
    weight = 7 if pull < (0.01 if drowned else 1e-8) else 3
    return Finding("gamma-too-small", cause, {"gamma": case.usual.gamma}, weight)


def _stopped_exploring(case: _Case) -> Finding | None:
    rules, usual = case.settings, case.usual
    late = max(rules.epsilon_min, rules.epsilon * rules.epsilon_decay**100)
    detour = case.assessment.solved and case.progress.episodes >= usual.episodes
    if late >= 0.1 and not detour:
        return None
    remedy: dict[str, Any] = {}
    if late < 0.1:
        remedy = {
            name: getattr(usual, name) for name in ("epsilon", "epsilon_decay", "epsilon_min")
        }
    if not case.truth.by_value:
        # Untried moves that look as good as the goal get tried, whatever ε is.
        hopeful = max(0.0, float(case.truth.optimum.values[case.mdp.reachable].max()))
        remedy |= {"q_init": hopeful} if rules.q_init < hopeful else {}
    cause = (
        f"ε was down to {wording.number(case.progress.epsilon, 2)} before it had found the best "
        "route, so it kept to what it knew."
    )
    return Finding("exploration-ended-early", cause, remedy, 5 if late < 0.1 else 2)


def _too_few(case: _Case) -> Finding | None:
    done, needed = case.progress.episodes, case.usual.episodes
    if done >= needed:
        return None
    cause = f"Value had not reached the start after {wording.count(done, 'episode')}."
    if case.assessment.solved:
        cause = f"The route had not settled after {wording.count(done, 'episode')}."
    return Finding("too-few-episodes", cause, {"episodes": needed}, 7.5 if 5 * done < needed else 4)


def _symptoms(case: _Case, causes: list[Finding]) -> list[Finding]:
    """What can be seen to be wrong. The remedy is that of all the causes together."""
    remedy = {name: value for cause in causes for name, value in cause.remedy.items()}
    patience = {
        "episodes": 2 * max(case.progress.episodes, case.usual.episodes),
        "alpha_final": case.settings.alpha / 100,
    }
    if not case.progress.goals:
        patience = {**patience, "max_steps": 4 * max(case.settings.max_steps, case.usual.max_steps)}
        del patience["alpha_final"]
    if case.shortest is None:
        return []

    found, route = [], case.progress.route
    if not case.progress.goals:
        cause = "No episode reached a goal, so it has no prize to learn from."
        found.append(Finding("goal-never-reached", cause, remedy or patience, 1.5))
    if route.outcome == "loop" and not case.truth.by_value:
        cause = f"The greedy route loops at {wording.place(case.task, route.states[-1])}."
        found.append(Finding("greedy-loop", cause, remedy or patience, 1))
    if not found and not causes:
        cause = "Q had not settled: its greedy policy is still well short of the optimum."
        found.append(Finding("too-few-episodes", cause, patience, 1))
    return found


def _safer_route(case: _Case) -> Finding | None:
    route = case.progress.route
    if not case.progress.algorithm.on_policy or route.outcome != "goal":
        return None
    risk, direct = _hazards(case), case.mdp.route(case.mdp.distance_after.argmin(axis=1))
    if (
        route.moves <= direct.moves
        or risk[route.states[:-1]].sum() >= risk[direct.states[:-1]].sum()
    ):
        return None
    cause = (
        f"It takes {route.moves} moves, not {direct.moves}, to keep clear of falls while it "
        "explores. That is no fault; Q-learning would take the edge."
    )
    return Finding("safer-route", cause, {"algo": "q-learning"}, 0)


def _hazards(case: _Case) -> Ints:
    """For each state, how many of its actions are meant to end in a fall."""
    event = case.mdp.event[:, :, 0]
    falls = (event == Event.TRAP) | (event == Event.CLIFF)
    counts: Ints = falls.sum(axis=1) * case.mdp.live
    return counts
