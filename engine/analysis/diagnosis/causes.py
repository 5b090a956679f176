"""Settings that held the learner back."""

import math
from typing import Any

from engine.analysis.diagnosis.case import NO_CURE, Case, Finding
from engine.exact.arrival import mean_length
from engine.learners.dyna_q import DynaQ
from engine.learners.dyna_q_plus import DynaQPlus
from engine.learners.exploration import EpsilonGreedy
from engine.learners.monte_carlo import MonteCarlo
from engine.learners.prioritized_sweeping import PrioritizedSweeping
from engine.learners.traces import TraceLearner
from engine.settings import Options
from engine.support import wording
from engine.training import defaults


def pessimistic(case: Case) -> Finding | None:
    """Pacing is worth c/(1−γ). If Q starts below that, whatever is tried first looks best."""
    rules = case.settings
    if case.task.world.table is not None or rules.gamma == 1:
        return None
    if rules.q_init >= rules.step_reward / (1 - rules.gamma) - 1e-9:
        return None
    cause = "Q starts below what pacing about is worth, so it kept to the first moves it tried."
    return case.finding("exploration-ended-early", cause, q_init=_sound_start(case))


def _sound_start(case: Case) -> float:
    """Where Q should start: at 0, unless steps pay."""
    return case.hopeful if case.settings.step_reward > 0 else 0.0


def cheap_bumps(case: Case) -> Finding | None:
    rules = case.settings
    if rules.bump_reward <= rules.step_reward or case.task.world.table is not None:
        return None
    cause = "A bump pays better than a step, so it stayed by the walls and did not explore."
    bump = min(case.usual.bump_reward, rules.step_reward)
    return case.finding("exploration-ended-early", cause, bump_reward=bump)


def cheap_traps(case: Case) -> Finding | None:
    harsh = defaults.trap_reward(case.settings)
    if case.progress.route.outcome != "trap" or case.settings.trap_reward <= harsh:
        return None
    cause = "A trap is a cheap way to stop paying for steps, so it looked no further."
    return case.finding("exploration-ended-early", cause, trap_reward=math.floor(harsh))


def far_too_few(case: Case) -> Finding | None:
    return too_few(case) if 5 * case.progress.episodes < case.usual_episodes else None


def cap_often_hit(case: Case) -> Finding | None:
    cap, share = case.settings.max_steps, case.progress.cut_off
    if share < 0.2 or cap > case.usual.max_steps / 2 or cap > 4 * (case.mdp.shortest or 0):
        return None
    cause = f"{share:.0%} of recent episodes were cut off, at only {wording.count(cap, 'step')}."
    return case.finding("step-cap-too-low", cause, max_steps=case.usual.max_steps)


def short_sighted(case: Case) -> Finding | None:
    gamma, moves = case.settings.gamma, case.mdp.shortest or 0
    # Q-learning feels a very faint pull. Exploring or wind drowns a much larger one.
    faint = 0.1 if case.on_policy or case.mdp.noisy else 1e-6
    if gamma >= case.usual.gamma or gamma**moves > faint:
        return None
    shown = wording.setting_text(gamma)
    cause = f"At γ = {shown}, a goal {moves:,} moves away is too faint to steer by."
    return case.finding("gamma-too-small", cause, gamma=case.usual.gamma)


def stopped_exploring(case: Case) -> Finding | None:
    if 2 * case.progress.episodes < case.usual_episodes or case.exploring > 0.5:
        return None
    symbol, level = case.progress.exploration.symbol, wording.number(case.progress.level, 2)
    cause = f"{symbol} was down to {level} before it had found the best route."
    return case.finding("exploration-ended-early", cause, **_usual_schedule(case))


def kept_exploring(case: Case) -> Finding | None:
    if case.exploring < 2 or (
        case.progress.exploration is EpsilonGreedy and case.progress.level < 0.3
    ):
        return None
    symbol, level = case.progress.exploration.symbol, wording.number(case.progress.level, 2)
    cause = f"With {symbol} still at {level}, it wandered too much to learn in so few episodes."
    return case.finding("too-few-episodes", cause, **_usual_schedule(case))


def _usual_schedule(case: Case) -> Options:
    return {name: getattr(case.usual, name) for name in case.progress.exploration.uses}


def too_few(case: Case) -> Finding | None:
    done, needed = case.progress.episodes, case.usual_episodes
    if case.settings.random_starts:
        needed *= 4  # few of them pass through the start
    if done >= needed:
        return None
    cause = f"Q had not settled after {wording.count(done, 'episode')}."
    return case.finding("too-few-episodes", cause, episodes=needed)


def timid(case: Case) -> Finding | None:
    alpha, usual = case.settings.alpha, case.usual
    if 2 * alpha > usual.alpha:
        return None
    cause = f"At α = {wording.setting_text(alpha)}, Q moves too slowly for so few episodes."
    falling = {"alpha_final": usual.alpha_final} if usual.alpha_final < usual.alpha else {}
    return case.finding("too-few-episodes", cause, alpha=usual.alpha, **falling)


def averaging(case: Case) -> Finding | None:
    if not case.settings.sample_average or case.learns_as(MonteCarlo):
        return None
    cause = "With α = 1/n, its first poor targets count for ever. Leave out --sample-average."
    return case.finding("too-few-episodes", cause, sample_average=False)


def overconfident(case: Case) -> Finding | None:
    start = case.settings.q_init
    if start <= max(0.0, case.hopeful, case.usual.q_init):
        return None
    cause = f"Q started at {wording.number(start)}, and had not yet worn down to the truth."
    return case.finding("too-few-episodes", cause, q_init=_sound_start(case))


def jittery(case: Case) -> Finding | None:
    """Wind makes the targets noisy, and so does an on-policy learner's own exploring."""
    alpha, final = case.settings.alpha, case.settings.alpha_final
    if not (case.mdp.noisy or case.on_policy) or final < 0.05 or final <= case.usual.alpha_final:
        return None
    cause = f"With α as high as {wording.setting_text(final)}, noise keeps Q from settling."
    calm = min(alpha, case.usual.alpha)
    return case.finding("too-few-episodes", cause, alpha=calm, alpha_final=calm / 100)


def replays_luck(case: Case) -> Finding | None:
    if not (case.mdp.noisy and case.learns_as(DynaQ) and case.settings.parameters["planning"]):
        return None
    cause = "Its model keeps only a move's last outcome, so under noise it replays luck."
    if case.learns_as(PrioritizedSweeping):  # it learns by nothing else
        return case.finding("learner-misled-by-noise", cause, algo="q-learning")
    return case.finding("learner-misled-by-noise", cause, planning=0)


def distracted(case: Case) -> Finding | None:
    """Dyna-Q+'s bonus is part of its Q. It matters once it nears the cost of one more move."""
    if not case.learns_as(DynaQPlus):
        return None
    kappa = case.settings.parameters["kappa"]
    best = case.truth.optimum
    start = case.mdp.first_state
    one_move = (1 - case.settings.gamma) * abs(best.value)
    inflated = case.progress.values[start] > best.values[start]
    if not inflated or kappa * math.sqrt(case.progress.steps) < one_move / 10:
        return None
    cause = (
        "Its bonus is part of Q, so its arrows stray to check on moves that it has not made lately."
    )
    if case.task.world.changes:  # with less of it, it would miss the change
        return case.finding("bonus-misleads", f"{cause} That is the price of noticing changes.")
    return case.finding("bonus-misleads", cause, kappa=0)


def long_traces(case: Case) -> Finding | None:
    if not (
        case.mdp.noisy and case.learns_as(TraceLearner) and case.settings.parameters["lambda"] > 0.5
    ):
        return None
    cause = "Long traces hand each slip's luck to all the moves before it."
    return case.finding("learner-misled-by-noise", cause, **{"lambda": 0.3})


def never_forgets(case: Case) -> Finding | None:
    """Short episodes keep its first returns mild, and starts anywhere make up for their length."""
    if not case.learns_as(MonteCarlo) or (not case.mdp.noisy and case.settings.gamma < 1):
        return None
    cause = "Monte Carlo's averages never forget its first, worst returns."
    remedy: dict[str, Any] = {
        "explore": "epsilon-greedy",
        "epsilon": 0.3,
        "epsilon_min": 0.3,
        "random_starts": True,
    }
    length = mean_length(case.mdp, case.truth.optimum.policy)
    if max(30, 2 * length) < case.settings.max_steps / 2:
        remedy["max_steps"] = math.ceil(max(30, 2 * length))
    remedy["episodes"] = max(
        case.progress.episodes, case.usual_episodes * (1 if case.settings.random_starts else 4)
    )
    if not (finding := case.finding("learner-misled-by-noise", cause, **remedy)).remedy:
        return case.finding("learner-misled-by-noise", f"{cause} {NO_CURE}")
    return finding


def unhopeful(case: Case) -> Finding | None:
    """Where a trap ends the search for the only prize, it is seldom found, and then by one way."""
    if not (case.usual.q_init > 0 and case.settings.q_init <= 0 and case.mdp.noisy):
        return None
    cause = "With Q starting low, it kept to the first way that worked."
    schedule = {
        **_usual_schedule(case),
        "episodes": max(case.usual_episodes, case.progress.episodes),
    }
    return case.finding("exploration-ended-early", cause, q_init=case.usual.q_init, **schedule)


def out_of_date(case: Case) -> Finding | None:
    """By the time that a map changes, it has all but stopped looking."""
    if not case.task.stage:
        return None
    step = case.task.world.changes[case.task.stage - 1].step
    if step < len(case.mdp.event[case.mdp.live]):  # too soon even to have stood in every cell
        return None
    cause = f"The map changed after step {step:,}, and it still goes by what it learned before."
    rules, worth = case.settings, max(abs(case.hopeful), abs(case.truth.optimum.value))
    looking: dict[str, Any] = {
        "explore": "epsilon-greedy",  # UCB is sure of whatever it has tried often
        "epsilon": max(0.5, rules.epsilon),
        "epsilon_min": max(0.5, rules.epsilon_min),
    }
    if rules.explore == "softmax":
        looking = dict.fromkeys(
            ("temperature", "temperature_min"), max(worth / 3, rules.temperature)
        )
    episodes = case.ample_episodes
    return case.finding("map-changed", cause, episodes=episodes, random_starts=True, **looking)


def ill_matched(case: Case) -> Finding | None:
    if case.settings.explore == "epsilon-greedy" or not case.learns_as(MonteCarlo):
        return None
    cause = "Monte Carlo never forgets a bad first return, and this way of exploring trusts it."
    return case.finding("exploration-ended-early", cause, explore="epsilon-greedy")


def cut_off_from_prizes(case: Case) -> Finding | None:
    """With no goal, an episode must be long enough to get to the best round, and to go round."""
    if case.mdp.has_goal:
        return None
    moves, cap = case.best_route.moves, case.settings.max_steps
    if cap >= min(2 * moves, case.usual.max_steps):
        return None
    cause = f"Episodes end after {wording.count(cap, 'step')}, and the best round takes {moves:,}."
    return case.finding("step-cap-too-low", cause, max_steps=case.usual.max_steps)


def settled_for_less(case: Case) -> Finding | None:
    """Where there is more than one prize, the first that is found hides the rest."""
    prizes = not case.mdp.has_goal or case.task.world.has_tiles
    if not prizes or case.settings.q_init >= case.hopeful or case.hopeful <= 0:
        return None
    cause = "It settled for what it found first, as Q started below what the best way is worth."
    return case.finding("exploration-ended-early", cause, q_init=case.hopeful)


CAUSES = (  # the likeliest first
    cut_off_from_prizes,
    ill_matched,
    pessimistic,
    cheap_bumps,
    cheap_traps,
    far_too_few,
    cap_often_hit,
    short_sighted,
    timid,
    averaging,
    out_of_date,
    overconfident,
    jittery,
    kept_exploring,
    stopped_exploring,
    too_few,
    unhopeful,
    settled_for_less,
    replays_luck,
    long_traces,
    never_forgets,
)
