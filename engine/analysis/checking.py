"""Testing a student's learner on chosen transitions, and naming the classic mistakes."""

import math
from dataclasses import dataclass

import numpy as np

from engine import learners
from engine.errors import LearnerError
from engine.learners.base import Learner
from engine.learners.surroundings import blaming_the_learner
from engine.learners.table import PlainTable, Table
from engine.settings import Settings
from engine.support.wording import number
from engine.training.episode import NONE

REFERENCES = ("q-learning", "sarsa", "expected-sarsa")

# No two of these sums come out alike, so each mistake leaves its own number behind.
SETTINGS = Settings(alpha=0.25, gamma=0.8, epsilon=0.2)
Q = np.array([[1.0, 3.0, -2.0, 0.5], [4.0, 10.0, -6.0, 7.0], [-9.0, -5.0, -12.0, -7.5]])
_FUTURES = {
    "q-learning": ("uses-max", "max Q(S′, ·), as Q-learning does"),
    "sarsa": ("uses-next-action", "Q(S′, A′), as SARSA does"),
    "expected-sarsa": ("uses-expectation", "the mean under the policy, as Expected SARSA does"),
}


@dataclass(frozen=True)
class Transition:
    title: str
    state: int
    action: int
    reward: float
    next_state: int
    next_action: int
    terminated: bool


TRANSITIONS = (
    Transition("an exploring next move", 0, 2, -1.0, 1, 3, False),
    Transition("a greedy next move", 0, 3, -1.0, 1, 1, False),
    Transition("a next state that is all losses", 1, 0, -1.0, 2, 0, False),
    Transition("a bump that stays put", 1, 2, -10.0, 1, 0, False),
    Transition("the end of an episode", 0, 1, 100.0, 1, 3, True),
)


@dataclass(frozen=True)
class Verdict:
    """How a learner did on one transition. `mistake` is empty if it was right."""

    transition: Transition
    mistake: str
    message: str


def check(rule: type[Learner], reference: str) -> list[Verdict]:
    return [_judge(rule, reference, transition) for transition in TRANSITIONS]


def _after(rule: type[Learner], step: Transition, terminated: bool | None = None) -> Table:
    table = PlainTable(Q)
    table.log = []
    ends = step.terminated if terminated is None else terminated
    with blaming_the_learner():
        learner = rule(table, SETTINGS)
        then = step.next_action if learner.needs_next_action() else NONE  # as in training
        learner.learn(step.state, step.action, step.reward, step.next_state, then, ends)
    return table


def _target(algo: str, step: Transition, terminated: bool | None = None) -> float:
    log = _after(learners.BUILT_IN[algo].rule, step, terminated).log
    assert log
    return log[0].target


def _judge(rule: type[Learner], reference: str, step: Transition) -> Verdict:
    try:
        table = _after(rule, step)
    except LearnerError as error:
        return Verdict(step, "raised", f"It raised: {error}")
    cell, name = (step.state, step.action), f"Q({step.state}, {step.action})"
    old, got = float(Q[cell]), table.q[step.state][step.action]
    target, alpha = _target(reference, step), SETTINGS.alpha
    right = old + alpha * (target - old)
    sums = f"{_n(old)} + {alpha} × ({_n(target)} − {_n(old, True)}) = {_n(right)}"

    if others := [each for each in map(tuple, np.argwhere(table.array() != Q)) if each != cell]:
        there = "Q({}, {})".format(*others[0])
        change = f"from {_n(Q[others[0]])} to {_n(table.array()[others[0]])}"
        message = f"The wrong cell was updated: {there} went {change}. Only {name} should: {sums}."
        return Verdict(step, "wrong-cell", message)
    if _same(got, right):
        if not table.log:
            message = "The number is right, but write it with self.table.update(), not into q."
            return Verdict(step, "direct-write", message)
        return Verdict(step, "", f"{name} = {sums}")
    for mistake, value, why in _mistakes(reference, step, old, target):
        if _same(got, value):
            return Verdict(step, mistake, f"{why} {name} became {_n(got)}, not {sums}.")
    return Verdict(step, "wrong-value", f"{name} became {_n(got)}, not {sums}.")


def _mistakes(
    reference: str, step: Transition, old: float, target: float
) -> list[tuple[str, float, str]]:
    """What Q would be after each classic mistake."""
    alpha, gamma, reward = SETTINGS.alpha, SETTINGS.gamma, step.reward

    def toward(wrong: float) -> float:
        return old + alpha * (wrong - old)

    past_end = "It bootstraps past the end: when terminated, the target is the reward alone."
    return [
        ("no-update", old, "Nothing was updated."),
        *(
            ("bootstraps-past-end", toward(_target(x, step, False)), past_end)
            for x in _FUTURES
            if step.terminated
        ),
        ("no-gamma", toward(reward + (target - reward) / gamma), "There is no γ on the future."),
        ("no-alpha", target, "There is no α: Q jumped all the way to the target."),
        ("no-future", toward(reward), "The target has the reward, but no future."),
        ("no-old-value", old + alpha * target, "The error is target − Q; the old Q was left out."),
        *(
            (
                "max-in-sarsa" if (algo, reference) == ("q-learning", "sarsa") else code,
                toward(_target(algo, step)),
                f"The target uses {what}.",
            )
            for algo, (code, what) in _FUTURES.items()
        ),
        (
            "no-next-action",
            toward(reward + gamma * Q[step.next_state, NONE]),
            "It uses the next action, but needs_next_action() is False, so it is given −1.",
        ),
    ]


def _same(one: float, other: float) -> bool:
    """Right sums differ by their rounding, even around 0, and by more in float32."""
    return math.isclose(one, other, abs_tol=1e-5)


def _n(value: float, bracket: bool = False) -> str:
    text = number(float(value), 5)
    return f"({text})" if bracket and value < 0 else text
