"""The learners, by the names that `--algo` takes. To add one: a file here, and a line below."""

from engine.errors import SettingError
from engine.learners.actor_critic import ActorCritic
from engine.learners.algorithm import Algorithm
from engine.learners.base import Learner
from engine.learners.double_q import DoubleQ
from engine.learners.dyna_q import DynaQ
from engine.learners.dyna_q_plus import DynaQPlus
from engine.learners.expected_sarsa import ExpectedSarsa
from engine.learners.monte_carlo import MonteCarlo
from engine.learners.n_step_sarsa import NStepSarsa
from engine.learners.prioritized_sweeping import PrioritizedSweeping
from engine.learners.q_lambda import QLambda
from engine.learners.q_learning import QLearning
from engine.learners.sarsa import Sarsa
from engine.learners.sarsa_lambda import SarsaLambda
from engine.settings import CORE
from engine.support.wording import dashed, did_you_mean

BUILT_IN = {
    "q-learning": Algorithm(QLearning),
    "sarsa": Algorithm(Sarsa),
    "expected-sarsa": Algorithm(ExpectedSarsa),
    "double-q": Algorithm(DoubleQ),
    "dyna-q": Algorithm(DynaQ),
    "sarsa-lambda": Algorithm(SarsaLambda),
    "q-lambda": Algorithm(QLambda),
    "monte-carlo": Algorithm(MonteCarlo),
    "n-step-sarsa": Algorithm(NStepSarsa),
    "dyna-q-plus": Algorithm(DynaQPlus),
    "prioritized-sweeping": Algorithm(PrioritizedSweeping),
    "actor-critic": Algorithm(ActorCritic),
}
# Every learner accepts these, and each has a flag.
PARAMETERS = {name: each for known in BUILT_IN.values() for name, each in known.parameters.items()}


__all__ = [
    "BUILT_IN",
    "PARAMETERS",
    "Algorithm",
    "built_in_name",
    "canonical",
    "load",
    "name_of",
    "spelling",
]


def canonical(algo: str) -> str:
    """A built-in name, however it was typed; or FILE.py:Class as it is. Loads no code."""
    return algo if ":" in algo else _known(algo, [*BUILT_IN, "or FILE.py:Class"])


def built_in_name(algo: str, why_no_code: str) -> str:
    """For a file, which never runs code by being opened."""
    if ":" in algo:
        raise SettingError("algo", why_no_code)
    return _known(algo, [*BUILT_IN])


def spelling(algo: str) -> str:
    """Dyna Q+ is dyna-q-plus."""
    return dashed(algo.lower()).replace(" ", "-").replace("+", "-plus")


def _known(algo: str, choices: list[str]) -> str:
    name = spelling(algo)
    if name not in BUILT_IN:
        problem = f"{algo!r} is unknown. {did_you_mean(name, BUILT_IN, '')}".rstrip()
        raise SettingError("algo", f"{problem}\nUse {', '.join(choices)}.")
    return name


def load(algo: str | type[Learner]) -> Algorithm:
    """The algorithm that the user asked for. Given FILE.py:Class, this runs that file."""
    if isinstance(algo, str) and (name := canonical(algo)) in BUILT_IN:
        return BUILT_IN[name]
    own = Algorithm.from_file(algo) if isinstance(algo, str) else Algorithm(algo, own=True)
    for each in BUILT_IN.values():
        if each.rule is own.rule:
            return each
    own.check_form({**CORE, **PARAMETERS})
    return own


def name_of(algo: str | type[Learner]) -> str:
    """What `--algo` would be, for a name or a class."""
    if isinstance(algo, str):
        return canonical(algo)
    known = (name for name, each in BUILT_IN.items() if each.rule is algo)
    return next(known, f"{algo.__module__.rpartition('.')[2]}.py:{algo.__name__}")
