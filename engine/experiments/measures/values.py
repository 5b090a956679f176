"""Measures of what a learner believes, beside what is true."""

from engine.exact import dynamic_programming
from engine.experiments.measures.base import NOTHING, mean, measure
from engine.experiments.trial import Trial
from engine.mdp import Event, policies
from engine.support.arrays import Floats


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
    return mean(it.run.history["return"])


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
