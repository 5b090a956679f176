"""Theory: what an episode comes to under the policies that a learner is held against."""

from engine.experiments.measures.base import NOTHING, measure
from engine.experiments.trial import Trial
from engine.learners.exploration import EpsilonGreedy
from engine.mdp import policies
from engine.support.arrays import Ints

_NEITHER = NOTHING, NOTHING


@measure("π* earns", label="best policy")
def optimal_reward(it: Trial) -> float:
    """Theory: the plain sum of an episode's rewards under the best policy."""
    return _episode(it, it.optimum.policy, 0.0)[0]


@measure("π* steps", label="best policy")
def optimal_steps(it: Trial) -> float:
    """Theory: the mean steps in an episode of the best policy."""
    return _episode(it, it.optimum.policy, 0.0)[1]


@measure("best ε", label="best ε-greedy policy")
def best_exploring_reward(it: Trial) -> float:
    """Theory: an episode's reward under the best of the policies that go on exploring with ε."""
    if (epsilon := _epsilon(it)) is None:
        return NOTHING
    return _episode(it, it.truth.best_exploring(epsilon).policy, epsilon)[0]


@measure("ε on Q*", label="ε-greedy on Q*")
def exploring_optimum_reward(it: Trial) -> float:
    """Theory: an episode's reward when ε-greedy on Q*, which is where Q-learning ends up."""
    return _exploring_optimum(it)[0]


@measure("ε on Q*", label="ε-greedy on Q*")
def exploring_optimum_steps(it: Trial) -> float:
    """Theory: the mean steps in such an episode."""
    return _exploring_optimum(it)[1]


@measure("at random", label="steps of a random walk")
def random_steps(it: Trial) -> float:
    """Theory: the mean steps in an episode of moving at random, as a first one often is."""
    return it.truth.episode_of(it.mdp.allowed, 0.0, it.settings)[1]


@measure("from ε", "share", label="ε-greedy on Q*")
def fewest_mistakes(it: Trial) -> float:
    """Theory: the share of moves from the start that ε alone makes wrong."""
    start, epsilon = it.mdp.first_state, _epsilon(it)
    right = it.optimum.tied[start].sum() / it.mdp.allowed[start].sum()
    return NOTHING if epsilon is None else epsilon * float(1 - right)


def _epsilon(it: Trial) -> float | None:
    greedy = isinstance(it.run.learner.chooser, EpsilonGreedy)
    return it.settings.lasting_epsilon if greedy else None


def _episode(it: Trial, policy: Ints, epsilon: float) -> tuple[float, float]:
    return it.truth.episode_of(policies.only(policy, it.mdp.actions), epsilon, it.settings)


def _exploring_optimum(it: Trial) -> tuple[float, float]:
    epsilon = _epsilon(it)
    return (
        _NEITHER if epsilon is None else it.truth.episode_of(it.optimum.best, epsilon, it.settings)
    )
