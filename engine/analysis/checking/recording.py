"""Feeding a learner one sequence, and noting what it does."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from engine.analysis.checking.sequences import Experience, Transition
from engine.errors import LearnerError
from engine.learners import Algorithm
from engine.learners.base import Learner
from engine.learners.monte_carlo import MonteCarlo
from engine.learners.surroundings import Surroundings, blaming_the_learner, own_namespaces
from engine.learners.table import PlainTable, Update
from engine.settings import Options, Settings
from engine.support.arrays import Flags, Floats
from engine.training.episode import NONE

_RULES = "learn", "share", "update_earliest"  # the methods of ours that hold a whole rule
_WATCHED = 30  # steps of each sequence in which calls of those are looked for


class Seen(NamedTuple):
    """A learner's table after one step, and what it wrote there."""

    q: Floats
    writes: list[Update]
    mistake: str = ""  # one that the numbers do not show

    def differences(self, q: Floats) -> Flags:
        """Right sums differ by their rounding, even around 0, and by more in float32."""
        return np.asarray(~(np.abs(self.q - q) <= 5e-5 + 1e-5 * np.abs(q)))


@dataclass(frozen=True, eq=False)
class Recording:
    sequence: Experience
    seen: list[Seen]
    error: str  # what it raised at the step after those
    borrowed: set[type]  # the built-in learners whose own rule did its work

    @property
    def idle(self) -> bool:
        return not self.error and all((each.q == self.sequence.q).all() for each in self.seen)

    def before(self, step: int) -> Floats:
        return self.seen[step - 1].q if step else self.sequence.q


def settings_for(sequence: Experience, parameters: Options) -> Settings:
    first = sequence.steps[0]
    rates = {"alpha": first.alpha, "epsilon": first.epsilon, "gamma": first.gamma}
    return Settings.of({**parameters, **rates, "lambda": first.lambda_, "seed": sequence.seed})


def feed(learner: Learner, step: Transition) -> None:
    """As training does."""
    learner.alpha = step.alpha
    learner.exploration_rule.set_level(step.epsilon)
    then = step.next_action if learner.needs_next_action() else NONE
    learner.learn(step.state, step.action, step.reward, step.next_state, then, step.terminated)


def record(algorithm: Algorithm, sequence: Experience, parameters: Options) -> Recording:
    rule, settings = algorithm.rule, settings_for(sequence, parameters)
    around = Surroundings(sequence.seed, own_namespaces(rule), algorithm.neighbours)
    seen, borrowed = list[Seen](), set[type]()
    try:
        with blaming_the_learner():
            learner = around.made(lambda: rule(PlainTable(sequence.q), settings))
        with blaming_the_learner(around):
            for step in sequence.steps:
                learner.table.log = writes = list[Update]()
                with _noting_rules_run(borrowed) if len(seen) < _WATCHED else nullcontext():
                    feed(learner, step)
                    if step.last:
                        learner.end_episode()
                seen.append(Seen(learner.table.array().reshape(sequence.q.shape), writes))
    except LearnerError as error:
        return Recording(sequence, seen, str(error), borrowed)
    return Recording(sequence, seen, "", borrowed)


@contextmanager
def _noting_rules_run(borrowed: set[type]) -> Iterator[None]:
    """However they are reached: by inheritance, by `super()`, or in a learner of their own."""

    def note(frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call":  # as ours are, in the compiled build
            method, learner = called.__name__, getattr(called, "__self__", None)
        elif event == "call" and _is_ours(frame.f_globals.get("__name__")):
            method, learner = frame.f_code.co_name, frame.f_locals.get("self")
        else:
            return
        if method in _RULES or (method == "end_episode" and isinstance(learner, MonteCarlo)):
            borrowed.update(
                [each for each in type(learner).__mro__ if _is_ours(each.__module__)][:1]
            )

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(before)


def _is_ours(module: object) -> bool:
    return str(module).startswith("engine.learners.")
