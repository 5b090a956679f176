"""For each rule, the right ways of writing it, and the classic wrong ones."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from engine.analysis.checking import double_q, followers
from engine.analysis.checking.followers import Follower
from engine.analysis.checking.recording import Seen
from engine.analysis.checking.sequences import Transition
from engine.settings import Options
from engine.support.arrays import Floats


class Clues(NamedTuple):
    step: Transition
    first: Transition  # of its sequence
    q: Floats  # the student's, before the step
    theirs: Seen

    @property
    def row(self) -> Floats:
        return np.asarray(self.q[self.step.next_state])

    @property
    def future(self) -> float:
        """What they must have taken the next state to be worth."""
        step = self.step
        old, new = self.q[step.state, step.action], self.theirs.q[step.state, step.action]
        return float((new - old) / step.alpha + old - step.reward) / step.gamma

    def worth(self, future: float) -> dict[str, Any]:
        """The step, told so that any one-step rule takes the next state to be worth this."""
        reward = self.step.reward + (0 if self.step.terminated else self.step.gamma * future)
        return {"reward": reward, "terminated": True}


@dataclass(frozen=True, eq=False)
class Way:
    """A built-in rule, followed in some way, and perhaps told something false about each step."""

    mistake: str = ""
    told: Callable[[Clues], dict[str, Any]] = lambda it: {}
    algo: str = ""  # if not the one that is checked for
    follower: type[Follower] | None = None  # if not that of its first right way
    parameters: Options = field(default_factory=dict)

    def step(self, clues: Clues) -> Transition:
        return replace(clues.step, **self.told(clues))


def _ties_twice(it: Clues) -> dict[str, Any]:
    best = it.row[it.row == it.row.max()].sum()
    return it.worth(it.step.epsilon * it.row.mean() + (1 - it.step.epsilon) * best)


def _cut_at_ties(it: Clues) -> dict[str, Any]:
    return {} if it.step.next_action == it.row.argmax() else {"next_action": int(it.row.argmin())}


_ANY_RULE = (
    Way("bootstraps-past-end", lambda it: {"terminated": False}),
    Way("no-gamma", lambda it: {"gamma": 1.0}),
    Way("no-alpha", lambda it: {"alpha": 1.0}),
    Way("no-future", lambda it: {"gamma": 0.0}),
    Way("stale-alpha", lambda it: {"alpha": it.first.alpha}),
    Way("own-alpha", lambda it: {"alpha": 0.1}),
    Way("own-alpha", lambda it: {"alpha": 0.5}),
    Way("own-gamma", lambda it: {"gamma": 0.9}),
    Way("own-gamma", lambda it: {"gamma": 0.95}),
    Way("own-gamma", lambda it: {"gamma": 0.99}),
    Way("end-by-reward", lambda it: {"terminated": it.step.reward == 100}),
    Way("end-by-reward", lambda it: {"terminated": abs(it.step.reward) == 100}),
    Way("end-by-reward", lambda it: {"terminated": it.step.reward > 0}),
)
_ONE_STEP = (
    *_ANY_RULE,
    Way("no-old-value", follower=followers.ForgettingOldValue),
    Way("uses-max", algo="q-learning"),
    Way("uses-next-action", algo="sarsa"),
    Way("uses-expectation", algo="expected-sarsa"),
    Way("uses-mean", lambda it: it.worth(it.row.mean())),
    Way("uses-same-action", lambda it: it.worth(it.row[it.step.action])),
    Way("uses-this-state", lambda it: {"next_state": it.step.state}),
    Way("uses-argmax", lambda it: it.worth(int(it.row.argmax()))),
    Way("max-from-zero", lambda it: it.worth(max(0, it.row.max()))),
    Way("no-next-action", lambda it: it.worth(it.row[-1])),
    Way("misjudges-end", lambda it: {"terminated": abs(it.future) < 1e-3}),
)
_TRACES = (
    *_ANY_RULE,
    Way("traces-not-cleared", lambda it: {"last": False}),
    Way("no-traces", lambda it: {"lambda_": 0.0}),
    Way("trace-decay", lambda it: {"lambda_": 1.0}),
    Way("trace-decay", lambda it: {"lambda_": it.step.lambda_ / it.step.gamma}),
    Way("trace-decay", lambda it: {"lambda_": 1 / it.step.gamma}),
)
_DYNA = (
    *_ANY_RULE,
    Way("stale-model", follower=followers.StaleModel),
    Way("model-forgets-end", follower=followers.ModelWithoutEndings),
)
_THEMES = "moves", "losses", "bumps", "ties", "schedule", "endings", "cut-offs"
_KINDS_OF_TRACE = Follower, followers.Accumulating, followers.ClearingOtherActions


class Reference(NamedTuple):
    wrong: tuple[Way, ...]
    right: tuple[type[Follower], ...] = (Follower,)
    themes: tuple[str, ...] = _THEMES
    states: int = 4
    warmed: bool = True


# Prioritized sweeping is not here: right versions of it differ in the order of their queue.
REFERENCES = {
    "q-learning": Reference(_ONE_STEP),
    "sarsa": Reference(
        (
            Way("max-in-sarsa", algo="q-learning"),
            Way("action-zero", lambda it: {"terminated": it.step.next_action <= 0}),
            *_ONE_STEP,
            Way("picks-again", lambda it: {"next_action": int(abs(it.row - it.future).argmin())}),
        )
    ),
    "expected-sarsa": Reference(
        (
            *_ONE_STEP,
            Way("ties-counted-twice", _ties_twice),
            Way("stale-epsilon", lambda it: {"epsilon": it.first.epsilon}),
            Way("own-epsilon", lambda it: {"epsilon": 0.1}),
            Way("epsilon-skips-best", lambda it: {"epsilon": it.step.epsilon * 4 / 3}),
            Way(
                "chances-under-one",
                lambda it: it.worth(
                    (1 - it.step.epsilon) * it.row.max()
                    + it.step.epsilon * (it.row.sum() - it.row.max()) / 4
                ),
            ),
        )
    ),
    "double-q": Reference(
        (
            Way("one-table", algo="q-learning", follower=Follower),
            Way("judges-own-pick", follower=double_q.OwnJudge),
            Way("max-of-other", follower=double_q.OtherMax),
            Way("tables-swapped", follower=double_q.Swapped),
            *_ANY_RULE,
        ),
        (double_q.TwoTables,),
        (*_THEMES, "coin"),
        states=2,  # each cell doubles the pairs of tables that it could have
        warmed=False,
    ),
    "dyna-q": Reference(_DYNA, (followers.Replaying,), (*_THEMES, "replays")),
    "dyna-q-plus": Reference(
        (
            Way("no-bonus", follower=followers.Replaying),
            Way("no-root", follower=followers.WithoutRoot),
            *_ANY_RULE,
        ),
        (followers.ReplayingWithBonus,),
        (*_THEMES, "replays"),
    ),
    "sarsa-lambda": Reference((*_TRACES, Way("uses-max", algo="q-lambda")), _KINDS_OF_TRACE),
    "q-lambda": Reference(
        (
            *_TRACES,
            Way("uses-next-action", algo="sarsa-lambda"),
            Way("never-cuts", lambda it: {"next_action": int(it.row.argmax())}),
            Way("cuts-at-ties", _cut_at_ties),
        ),
        _KINDS_OF_TRACE,
    ),
    "monte-carlo": Reference(
        (
            Way("every-visit", parameters={"every_visit": True}),
            Way("first-visit", parameters={"every_visit": False}),
            Way("last-visit", follower=followers.LastVisit),
            Way("constant-alpha", parameters={"constant_alpha": True}),
            Way("sample-average", parameters={"constant_alpha": False}),
            *_ANY_RULE,
        ),
        themes=_THEMES[:-1],  # the book's episodes all end
    ),
    "n-step-sarsa": Reference(
        (
            *_ANY_RULE,
            *(Way("wrong-n", parameters={"n": n}) for n in (1, 2, 3, 5)),
            Way("gamma-not-to-the-n", follower=followers.DiscountingOnce),
            Way("cut-off-as-end", follower=followers.EndingAtCutOffs),
            Way("last-moves-unlearned", lambda it: {"last": False}),
        ),
        (Follower, followers.DroppingAtCutOffs),
    ),
    "actor-critic": Reference(_ANY_RULE, (Follower, followers.DiscountingTheActor)),
}
