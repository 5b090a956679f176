"""What a lesson can measure, and the theory to set beside it. To add one, add a function."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median_high

import engine
from engine import Event, Run
from engine.analysis.assessment import Assessment
from engine.exact.arrival import success_chance
from engine.experiments import trial
from engine.support import wording
from engine.support.arrays import Flags, Floats

NOTHING = math.nan  # the measure does not apply to this run, which the mean then leaves out
NEVER = math.inf


class Trained:
    """A run that has used all its episodes, with the exact answer to hand."""

    def __init__(self, run: Run, *, checkpoints: bool) -> None:
        self.record = trial.measure(run).record if checkpoints else {}
        run.train()
        self.run, self.mdp, self.settings = run, run.mdp, run.settings

    @cached_property
    def assessment(self) -> Assessment:
        return engine.assess(self.run)

    @property
    def optimum(self) -> engine.Solution:
        return self.assessment.truth.optimum


@dataclass(frozen=True)
class Measure:
    name: str
    heading: str  # at most 10 characters, so that five columns fit the screen
    help: str
    read: Callable[[Trained], float]
    kind: str  # "number", "share", or "episode": a median, since the episode may never come

    def average(self, values: Sequence[float]) -> float:
        known = [value for value in values if not math.isnan(value)]
        if not known:
            return NOTHING
        return median_high(known) if self.kind == "episode" else fmean(known)

    def text(self, value: float) -> str:
        if math.isnan(value):
            return "–"
        if self.kind == "episode" and value == NEVER:
            return "never"
        return f"{value:.0%}" if self.kind == "share" else wording.number(round(value, 6), 4)


MEASURES: dict[str, Measure] = {}
Reader = Callable[[Trained], float]


def measure(heading: str, kind: str = "number") -> Callable[[Reader], Reader]:
    """Register a function under its own name, with its docstring as the help."""

    def register(read: Reader) -> Reader:
        name = read.__name__.replace("_", "-")
        MEASURES[name] = Measure(name, heading, read.__doc__ or "", read, kind)
        return read

    return register


def take(measures: Collection[Measure], run: Run) -> dict[Measure, float]:
    """Train a fresh run, and read these measures off it."""
    trained = Trained(run, checkpoints=MEASURES["solved-at"] in measures)
    return {each: float(each.read(trained)) for each in measures}


# Values


@measure("learned V")
def learned_value(it: Trained) -> float:
    """What the learner believes that the start is worth: max Q there."""
    return it.mdp.at_start(it.run.q.max(axis=1))


@measure("V(d)")
def closed_form(it: Trained) -> float:
    """Theory: the value of walking the shortest route, if no wind blows."""
    moves = it.mdp.shortest
    return NOTHING if moves is None else float(engine.closed_form(moves, it.settings))


@measure("greedy V")
def greedy_value(it: Trained) -> float:
    """What its greedy policy is really worth at the start, worked out exactly."""
    return it.assessment.value


@measure("V*")
def optimal_value(it: Trained) -> float:
    """Theory: what the best policy is worth at the start."""
    return it.optimum.value


@measure("bias")
def bias(it: Trained) -> float:
    """How far its belief about the start is above V*."""
    return learned_value(it) - optimal_value(it)


@measure("bump Q")
def bump_value(it: Trained) -> float:
    """The learned Q of walking into a wall from the start."""
    return _of_bumps(it, it.run.q)


@measure("bump Q*")
def exact_bump_value(it: Trained) -> float:
    """Theory: the bump's reward, and then γ V* of the same cell."""
    return _of_bumps(it, it.optimum.q)


def _of_bumps(it: Trained, q: Floats) -> float:
    start = it.mdp.first_state
    bumps = it.mdp.event[start, :, 0] == Event.BUMP
    return float(q[start, bumps].mean()) if bumps.any() else NOTHING


@measure("mean G")
def mean_return(it: Trained) -> float:
    """The discounted return, averaged over all its episodes."""
    return float(it.run.history["return"].mean())


@measure("random V")
def random_value(it: Trained) -> float:
    """Theory: what moving at random is worth at the start, (I − γP)⁻¹R."""
    return it.mdp.at_start(engine.evaluate(it.mdp, engine.uniform(it.mdp), it.settings.gamma))


@measure("Q error")
def route_error(it: Trained) -> float:
    """The root mean square of Q − Q* along the greedy route."""
    return it.assessment.on_route.error


@measure("cells > 0")
def positive_cells(it: Trained) -> float:
    """How many cells have a learned value above 0."""
    return int((it.run.q.max(axis=1) > 0).sum())


# Routes


@measure("route")
def route(it: Trained) -> float:
    """Moves on the greedy route, among the runs in which it reaches a goal."""
    greedy = it.mdp.route(it.run.q.argmax(axis=1))
    return greedy.moves if greedy.outcome == "goal" else NOTHING


@measure("shortest")
def shortest(it: Trained) -> float:
    """Theory: moves on the shortest route."""
    return it.mdp.shortest or NOTHING


@measure("found it", "share")
def found_shortest(it: Trained) -> float:
    """The share of runs whose greedy route is a shortest one."""
    return route(it) == shortest(it)


@measure("solved", "share")
def solved(it: Trained) -> float:
    """The share of runs whose greedy policy arrives; under noise, also within 10% of V*."""
    return it.assessment.solved


@measure("solved at", "episode")
def solved_at(it: Trained) -> float:
    """The episode from which it stays solved, to a fiftieth of the budget."""
    return it.record["episodes_to_solve"] or NEVER


@measure("arrows ok", "share")
def right_arrows(it: Trained) -> float:
    """The share of all cells in which it would act as the best policy does."""
    return it.assessment.overall.right


@measure("arrives", "share")
def success(it: Trained) -> float:
    """The exact chance that its greedy policy reaches a goal before the step cap."""
    return success_chance(it.mdp, it.assessment.progress.policy, it.settings.max_steps)


@measure("π* arrives", "share")
def optimal_success(it: Trained) -> float:
    """Theory: the same chance for the policy that is worth V*."""
    return success_chance(it.mdp, it.optimum.policy, it.settings.max_steps)


# What training cost


@measure("all steps")
def steps(it: Trained) -> float:
    """Steps taken in all its episodes together."""
    return it.run.steps


@measure("late steps")
def late_steps(it: Trained) -> float:
    """Steps in an episode, over the last 100, exploring included."""
    return float(it.run.history.recent("steps").mean())


@measure("reward")
def late_reward(it: Trained) -> float:
    """The plain sum of an episode's rewards, over the last 100, exploring included."""
    return float(it.run.history.recent("reward").mean())


@measure("falls")
def falls(it: Trained) -> float:
    """Falls into traps and off cliffs, in all its episodes together."""
    return it.run.falls


@measure("bumps", "share")
def bumps(it: Trained) -> float:
    """The share of all its moves that were aimed at a wall."""
    return int(it.run.visits[it.mdp.event[:, :, 0] == Event.BUMP].sum()) / it.run.steps


@measure("first goal", "episode")
def first_goal(it: Trained) -> float:
    """The first episode that reached a goal, counted from 1."""
    return _first_episode(it, it.run.history["success"] > 0) + 1


@measure("floor at", "episode")
def floor_at(it: Trained) -> float:
    """The first episode played with ε at its floor, counted from 0."""
    return _first_episode(it, it.run.history["epsilon"] <= it.settings.epsilon_min)


def _first_episode(it: Trained, among: Flags) -> float:
    return float(it.run.history["episode"][among].min(initial=NEVER))


@measure("formula", "episode")
def floor_due(it: Trained) -> float:
    """Theory: when ε reaches its floor, ⌈ln(floor/ε) / ln(decay)⌉."""
    start, floor, decay = it.settings.epsilon, it.settings.epsilon_min, it.settings.epsilon_decay
    if start == floor or decay == 0:
        return start > floor
    if floor == 0 or decay == 1:
        return NEVER
    return math.ceil(math.log(floor / start) / math.log(decay))


# The maze


@measure("loops")
def loops(it: Trained) -> float:
    """Independent loops in the maze, E − V + 1."""
    maze = it.run.task.maze
    return maze.loops if maze else NOTHING


@measure("expected")
def expected_loops(it: Trained) -> float:
    """Theory: braid × the walls that a spanning tree leaves standing; 16p at 9×9."""
    spare_walls = (it.settings.rows // 2) * (it.settings.cols // 2)
    return it.settings.braid * spare_walls if it.run.task.world.generated else NOTHING


@measure("entries")
def entries(it: Trained) -> float:
    """How many numbers its table has to learn: states that it can be in, × actions."""
    return int(it.mdp.reachable.sum()) * it.mdp.actions
