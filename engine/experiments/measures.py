"""What an experiment can measure, and the theory to set beside it. To add one, add a function."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from engine.exact import dynamic_programming
from engine.experiments.trial import Trial
from engine.mdp import Event, policies
from engine.support import wording
from engine.support.arrays import Flags, Floats

NOTHING = math.nan  # the measure does not apply to this run, which the mean then leaves out
NEVER = math.inf


@dataclass(frozen=True)
class Measure:
    name: str
    heading: str  # at most 10 characters, so that five columns fit the screen
    help: str
    read: Callable[[Trial], Any]
    kind: str  # "number", "share", "word", or "episode": a median, as the episode may never come
    checkpoints: bool = False  # it needs a look at the run on the way

    def average(self, values: Sequence[float]) -> float:
        known = [value for value in values if not math.isnan(value)]
        if not known:
            return NOTHING
        if self.kind == "episode":
            return sorted(known)[len(known) // 2]
        return math.fsum(known) / len(known) if all(map(math.isfinite, known)) else sum(known)

    def text(self, value: float) -> str:
        if math.isnan(value):
            return "–"
        if self.kind == "episode" and value == NEVER:
            return "never"
        return f"{value:.0%}" if self.kind == "share" else wording.number(round(value, 6), 4)


MEASURES: dict[str, Measure] = {}
Reader = TypeVar("Reader", bound=Callable[[Trial], Any])


def measure(
    heading: str, kind: str = "number", checkpoints: bool = False
) -> Callable[[Reader], Reader]:
    """Register a function under its own name, with its docstring as the help."""

    def register(read: Reader) -> Reader:
        name = read.__name__.replace("_", "-")
        MEASURES[name] = Measure(name, heading, read.__doc__ or "", read, kind, checkpoints)
        return read

    return register


# Values


@measure("learned V")
def learned_value(it: Trial) -> float:
    """What the learner believes that the start is worth: max Q there."""
    return it.mdp.at_start(it.assessment.progress.values)


@measure("V(d)")
def closed_form(it: Trial) -> float:
    """Theory: the value of walking the shortest route, if no wind blows."""
    moves = it.mdp.shortest if it.run.task.world.is_plain else None
    return NOTHING if moves is None else float(dynamic_programming.closed_form(moves, it.settings))


@measure("greedy V")
def greedy_value(it: Trial) -> float:
    """What its greedy policy is really worth at the start, worked out exactly."""
    return it.assessment.value


@measure("V*")
def optimal_value(it: Trial) -> float:
    """Theory: what the best policy is worth at the start."""
    return it.optimum.value


@measure("bias")
def bias(it: Trial) -> float:
    """How far its belief about the start is above V*."""
    return learned_value(it) - optimal_value(it)


@measure("bump Q")
def bump_value(it: Trial) -> float:
    """The learned Q of walking into a wall from the start."""
    return _of_bumps(it, it.run.q)


@measure("bump Q*")
def exact_bump_value(it: Trial) -> float:
    """Theory: the bump's reward, and then γ V* of the same cell."""
    return _of_bumps(it, it.optimum.q)


def _of_bumps(it: Trial, q: Floats) -> float:
    start = it.mdp.first_state
    bumps = it.mdp.event[start, :, 0] == Event.BUMP
    return float(q[start, bumps].mean()) if bumps.any() else NOTHING


@measure("mean G")
def mean_return(it: Trial) -> float:
    """The discounted return, averaged over all its episodes."""
    return _mean(it.run.history["return"])


@measure("random V")
def random_value(it: Trial) -> float:
    """Theory: what moving at random is worth at the start, (I − γP)⁻¹R."""
    return it.mdp.at_start(
        dynamic_programming.evaluate(it.mdp, policies.uniform(it.mdp), it.settings.gamma)
    )


@measure("Q error")
def route_error(it: Trial) -> float:
    """The root mean square of Q − Q* along the greedy route."""
    return it.assessment.on_route.error


@measure("cells > 0")
def positive_cells(it: Trial) -> float:
    """How many cells have a learned value above 0."""
    return int((it.assessment.progress.values > 0).sum())


# Routes


@measure("route")
def route(it: Trial) -> float:
    """Moves on the greedy route, among the runs in which it reaches a goal."""
    return route_moves(it) if route_outcome(it) == "goal" else NOTHING


@measure("moves")
def route_moves(it: Trial) -> float:
    """Moves on the greedy route, until it ends or comes round again."""
    return it.assessment.progress.route.moves


@measure("ends in", "word")
def route_outcome(it: Trial) -> Any:
    """Where the greedy route ends: goal, trap, end or loop."""
    return it.assessment.progress.route.outcome


@measure("shortest")
def shortest(it: Trial) -> float:
    """Theory: moves on the shortest route."""
    return it.mdp.shortest or NOTHING


@measure("found it", "share")
def found_shortest(it: Trial) -> float:
    """The share of runs whose greedy route is a shortest one."""
    return route(it) == shortest(it)


@measure("solved", "share")
def solved(it: Trial) -> float:
    """The share of runs whose greedy policy arrives; under noise, also within 10% of V*."""
    return it.assessment.solved


@measure("solved at", "episode", checkpoints=True)
def solved_at(it: Trial) -> float:
    """The episode from which it stays solved, to a fiftieth of the budget."""
    return it.solved_since or NEVER


@measure("arrows ok", "share")
def right_arrows(it: Trial) -> float:
    """The share of all cells in which it would act as the best policy does."""
    return it.assessment.overall.right


@measure("arrives", "share")
def success(it: Trial) -> float:
    """The exact chance that its greedy policy reaches a goal before the step cap."""
    return it.assessment.arrival if it.mdp.has_goal else NOTHING


@measure("π* arrives", "share")
def optimal_success(it: Trial) -> float:
    """Theory: the same chance for the policy that is worth V*."""
    return it.truth.arrival(it.optimum.policy) if it.mdp.has_goal else NOTHING


@measure("π* does", "share")
def optimum_arrives(it: Trial) -> float:
    """Theory: whether that policy arrives about as often as any could."""
    return not it.truth.optimum_avoids if it.mdp.has_goal else NOTHING


# What training cost


@measure("episodes")
def episodes(it: Trial) -> float:
    """How many episodes it finished."""
    return it.run.episodes


@measure("all steps")
def steps(it: Trial) -> float:
    """Steps taken in all its episodes together."""
    return it.run.steps


@measure("late steps")
def late_steps(it: Trial) -> float:
    """Steps in an episode, over the last 100, exploring included."""
    return _mean(it.run.history.recent("steps"))


@measure("reward")
def late_reward(it: Trial) -> float:
    """The plain sum of an episode's rewards, over the last 100, exploring included."""
    return _mean(it.run.history.recent("reward"))


@measure("success", "share")
def late_success(it: Trial) -> float:
    """The share of its last 100 episodes that reached a goal, exploring included."""
    return _mean(it.run.history.recent("success")) if it.mdp.has_goal else NOTHING


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else NOTHING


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


# The maze


@measure("loops")
def loops(it: Trial) -> float:
    """Independent loops in the maze, E − V + 1."""
    maze = it.run.task.maze
    return maze.loops if maze else NOTHING


@measure("expected")
def expected_loops(it: Trial) -> float:
    """Theory: braid × the walls that a spanning tree leaves standing; 16p at 9×9."""
    spare_walls = (it.settings.rows // 2) * (it.settings.cols // 2)
    return it.settings.braid * spare_walls if it.run.task.world.generated else NOTHING


@measure("entries")
def entries(it: Trial) -> float:
    """How many numbers its table has to learn: states that it can be in, × actions."""
    return int(it.mdp.allowed[it.mdp.reachable].sum())
