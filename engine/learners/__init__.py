"""The learners, by the names that `--algo` takes. To add one: a file here, and a line below."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, SupportsIndex

from engine.errors import LearnerError, SettingError
from engine.learners.base import Learner
from engine.learners.custom import load_class
from engine.learners.double_q import DoubleQ
from engine.learners.dyna_q import DynaQ
from engine.learners.expected_sarsa import ExpectedSarsa
from engine.learners.monte_carlo import MonteCarlo
from engine.learners.q_lambda import QLambda
from engine.learners.q_learning import QLearning
from engine.learners.sarsa import Sarsa
from engine.learners.sarsa_lambda import SarsaLambda
from engine.learners.surroundings import Neighbours
from engine.settings import Options
from engine.support.wording import did_you_mean


@dataclass(frozen=True)
class Algorithm:
    """A learner, and what the rest of qmaze needs to know about it."""

    title: str
    rule: type[Learner]
    summary: str = ""
    on_policy: bool = False  # it learns the value of its own exploring policy, not Q*
    effort: float = 1.0  # how many times the usual episodes it needs
    defaults: Options = field(default_factory=dict)
    own: bool = False  # a user wrote it
    source: str = ""  # FILE.py:Class, if it was loaded from one
    neighbours: Neighbours = field(default_factory=Neighbours, compare=False)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """Another process cannot import a class that came from a file, so it loads the file."""
        return (load, (self.source,)) if self.source else super().__reduce_ex__(protocol)

    def __deepcopy__(self, _: object) -> "Algorithm":
        return self


BUILT_IN = {
    "q-learning": Algorithm("Q-learning", QLearning, "Assumes the best next move."),
    "sarsa": Algorithm("SARSA", Sarsa, "Uses the move it really makes next.", on_policy=True),
    "expected-sarsa": Algorithm(
        "Expected SARSA", ExpectedSarsa, "Averages over its next moves.", on_policy=True
    ),
    "double-q": Algorithm("Double Q", DoubleQ, "One table picks, another judges.", effort=2),
    "dyna-q": Algorithm("Dyna-Q", DynaQ, "Replays its memories between steps."),
    "sarsa-lambda": Algorithm(
        "SARSA(λ)", SarsaLambda, "SARSA that credits earlier moves too.", on_policy=True
    ),
    "q-lambda": Algorithm("Q(λ)", QLambda, "Q-learning that credits earlier moves too."),
    "monte-carlo": Algorithm(
        "Monte Carlo",
        MonteCarlo,
        "Averages whole episodes' returns.",
        on_policy=True,
        effort=10,
        defaults={"epsilon_decay": 0.999},
    ),
}


def canonical(algo: str) -> str:
    """A built-in name, however it was typed; or FILE.py:Class as it is. Loads no code."""
    if ":" in algo:
        return algo
    name = algo.lower().replace("_", "-")
    if name not in BUILT_IN:
        problem = f"{algo!r} is unknown. {did_you_mean(name, BUILT_IN, '')}".rstrip()
        raise SettingError("algo", f"{problem}\nUse {', '.join(BUILT_IN)}, or FILE.py:Class.")
    return name


def load(algo: str | type[Learner]) -> Algorithm:
    """The algorithm that the user asked for. Given FILE.py:Class, this runs that file."""
    if isinstance(algo, str) and (name := canonical(algo)) in BUILT_IN:
        return BUILT_IN[name]
    rule, neighbours = load_class(algo) if isinstance(algo, str) else (algo, Neighbours())
    kin = {each.rule: each for each in BUILT_IN.values()}
    if rule in kin:
        return kin[rule]
    _check_form(rule)
    parent = next((kin[base] for base in rule.__mro__ if base in kin), Algorithm("", rule))
    on_policy = bool(getattr(rule, "on_policy", parent.on_policy))
    return replace(
        parent,
        title=rule.__name__,
        rule=rule,
        summary="",
        on_policy=on_policy,
        own=True,
        source=str(Path(algo).expanduser().absolute()) if isinstance(algo, str) else "",
        neighbours=neighbours,
    )


def _check_form(rule: type[Learner]) -> None:
    """Slips that would otherwise show up inside qmaze, with no line of the user's to point at."""
    if rule.learn is Learner.learn:
        raise LearnerError(
            f"{rule.__name__} must define learn(self, state, action, reward, next_state, "
            "next_action, terminated)."
        )
    for name in "learn", "end_episode", "needs_next_action":
        if not callable(getattr(rule, name)):
            raise LearnerError(f"{rule.__name__}.{name} must be a method: def {name}(self, …)")


def name_of(algo: str | type[Learner]) -> str:
    """What `--algo` would be, for a name or a class."""
    if isinstance(algo, str):
        return canonical(algo)
    known = (name for name, each in BUILT_IN.items() if each.rule is algo)
    return next(known, f"{algo.__module__.rpartition('.')[2]}.py:{algo.__name__}")
