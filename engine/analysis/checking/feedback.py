"""What a student is told: the mistake, the transition, their number and the right one."""

import tomllib
from importlib.resources import files

import numpy as np

from engine.analysis.checking.recording import Recording, Seen
from engine.analysis.checking.sequences import Transition
from engine.support.wording import number

MISTAKES: dict[str, str] = tomllib.loads(
    (files("engine.analysis.checking") / "mistakes.toml").read_text("utf-8")
)


def plain_mistake(recording: Recording, step: int, ours: Seen) -> str:
    """Where no classic one fits."""
    before = recording.before(step)
    theirs, right = recording.seen[step].q != before, ours.q != before
    if not theirs.any():
        return "no-update"
    return "wrong-cell" if (theirs & ~right).any() and ours.writes else "wrong-value"


def on_an_error(recording: Recording) -> str:
    return f"{recording.error}\n  {_transition(recording.sequence.steps[len(recording.seen)])}"


def on_a_step(mistake: str, recording: Recording, at: int, ours: Seen, algo: str) -> str:
    step, before, theirs = recording.sequence.steps[at], recording.before(at), recording.seen[at]
    wrong = [(int(row), int(col)) for row, col in np.argwhere(theirs.differences(ours.q))]
    if not wrong:
        return MISTAKES[mistake]
    cell = next((each for each in wrong if each != (step.state, step.action)), wrong[0])
    right = _n(ours.q[cell])
    writes = [each for each in ours.writes if (each.state, each.action) == cell]
    if len(writes) == 1:
        old, alpha, target = writes[0].old, writes[0].alpha, writes[0].target
        right = f"{_n(old)} + {_n(alpha)} × ({_n(target)} − {_n(old, True)}) = {right}"
    row = ", ".join(map(_n, before[step.next_state]))
    name = "H" if algo == "actor-critic" else "Q"
    moved = cell == (step.state, step.action)
    how = "In a replay, " if algo.startswith("dyna") and not moved else ""
    change = f"went from {_n(before[cell])} to {_n(theirs.q[cell])}. It should be {right}."
    return (
        f"{MISTAKES[mistake]}\n  {_transition(step)}\n  {name}(S′, ·) was {row}.\n"
        f"  {how}{name}{cell} {change}"
    )


def _transition(step: Transition) -> str:
    then = f"A′ {_n(step.next_action)}" + (", terminated" if step.terminated else "")
    then += ", cut off" if step.last and not step.terminated else ""
    move = f"S {step.state}, A {step.action}, R {_n(step.reward)}, S′ {step.next_state}, {then}"
    return f"At {move}; with α {step.alpha}, γ {step.gamma}, ε {step.epsilon}."


def _n(value: float, bracket: bool = False) -> str:
    text = number(float(value), 6)
    return f"({text})" if bracket and value < 0 else text
