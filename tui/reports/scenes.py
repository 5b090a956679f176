"""The views of a maze: for each state a shade, an arrow and a figure. No drawing happens here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from engine.analysis.assessment import Assessment
from engine.analysis.progress import Progress, leads_to_goal
from engine.analysis.truth import Truth
from engine.exact.dynamic_programming import Solution
from engine.mdp import MDP, Route, policies
from engine.support.arrays import Flags, Floats, Ints
from engine.support.wording import number
from engine.training.task import Task
from tui.style.theme import DIM, HEAT, LIT, Ink

VIEWS = {
    "value": "value of each cell",
    "q": "Q: the value of each move",
    "visits": "visits",
    "exact": "exact value V*",
    "error": "error against V*",
    "plain": "maze",
}
PREFERENCES = "H: how much it prefers each move"  # the Q view, of a learner with no Q
NO_ARROW = -1
Key = tuple[str, int, str]  # in a legend: a glyph, its ink, and what it means
_ROUTE, _UNLIT = ("━", Ink.TEXT, "route"), ("→", DIM[-1], "no route yet")
_STUB = "━", Ink.MUTED, "from S"


@dataclass(frozen=True)
class Legend:
    ramp: range
    low: str
    high: str
    keys: tuple[Key, ...] = ()


NO_LEGEND = Legend(LIT, "", "")  # the cells are dotted as not visited, but nothing is explained


@dataclass(frozen=True, eq=False)
class Scene:
    title: str
    shades: Ints  # an index into Theme.colours
    arrows: Ints
    figures: Floats | None = None  # NaN where there is none
    route: Route | None = None
    legend: Legend | None = None
    q: Floats | None = None  # to be shown four to a cell
    tried: Flags | None = None  # which of those the learner has any experience of
    best: Flags | None = None  # every best action, where ties are to be shown
    wrong: Flags | None = None

    @cached_property
    def lit(self) -> Flags:
        return self.shades >= LIT.start


@dataclass(frozen=True, eq=False)
class Scale:
    """Spreads colours by the ranks of some values, so that each shade gets its share of cells."""

    levels: Floats

    @classmethod
    def of(cls, values: Floats) -> Scale:
        ranked = np.sort(values[np.isfinite(values)])
        ranked = ranked[np.diff(ranked, prepend=-np.inf) > 0] if len(ranked) else np.zeros(1)
        return cls(ranked[np.linspace(0, len(ranked) - 1, min(len(ranked), 64)).astype(int)])

    def share(self, values: Floats) -> Floats:
        """How far up the scale each value is, from 0 to 1."""
        return np.asarray(np.interp(values, self.levels, np.linspace(0, 1, len(self.levels))))

    def legend(self, *keys: Key) -> Legend:
        return Legend(LIT, number(self.levels[0]), number(self.levels[-1]), keys)


@lru_cache(maxsize=2)
def exact_scale(truth: Truth) -> Scale:
    """The lowest quarter is for values below any exact one, as most are while the wave crosses."""
    levels = Scale.of(truth.optimum.values[truth.mdp.reachable]).levels
    low, spread = levels[0], (levels[-1] - levels[0]) or 1.0
    usual_reward = float(np.median(truth.mdp.reward[truth.mdp.reachable, :, 0].max(axis=1)))
    wandering = usual_reward / max(1e-9, 1 - truth.gamma)
    floor = np.clip(wandering, low - spread, low - spread / 20)
    return Scale(np.r_[np.linspace(floor, low, len(levels) // 3 + 1, endpoint=False), levels])


def shade(ramp: range, share: Floats) -> Ints:
    steps = np.minimum(np.nan_to_num(share).clip(0, 1) * len(ramp), len(ramp) - 1)
    return np.asarray(ramp.start + steps, np.int64)


def blank(mdp: MDP, title: str = VIEWS["plain"]) -> Scene:
    return Scene(title, np.zeros(mdp.states, np.int64), np.full(mdp.states, NO_ARROW))


def learned(view: str, progress: Progress, truth: Truth | None, scale: Scale | None) -> Scene:
    """One view of a run. Those that need the exact answer stay blank until it is known."""
    mdp = progress.task.mdp
    scale = scale or Scale.of(progress.values[progress.visited])
    if view in _NEEDING_TRUTH:
        if truth is None:
            return blank(mdp, f"{VIEWS[view]}: not known yet")
        return replace(_NEEDING_TRUTH[view](progress, truth, scale), title=VIEWS[view])
    if view == "plain":
        return blank(mdp)
    title = PREFERENCES if view == "q" and progress.critic is not None else VIEWS[view]
    return replace(_LEARNED[view](progress, scale), title=title)


def solved(task: Task, solution: Solution, scale: Scale, *, wave: bool = False) -> Scene:
    """Values from a solver. With `wave`, only states whose arrows lead to a goal are lit."""
    mdp, values, best = task.mdp, solution.values, solution.best
    shades = shade(LIT, scale.share(values))
    if not wave:
        route = mdp.route(solution.policy)
        return Scene("", shades, solution.policy, values, route, scale.legend(_ROUTE), best=best)
    tied, choices = policies.best_of(solution.q).sum(axis=1), mdp.allowed.sum(axis=1)
    lit = leads_to_goal(mdp, solution.policy, values, mdp.live & (tied < choices.clip(2)))
    arrows = np.where(lit | (tied == 1), solution.policy, NO_ARROW)
    shades = np.where(lit, shades, _dim(task, values))
    return Scene("", shades, arrows, values, None, scale.legend(_UNLIT), best=best & lit[:, None])


def _arrows(progress: Progress) -> Ints:
    return np.where(progress.decided & progress.visited, progress.policy, NO_ARROW)


def _dim(task: Task, values: Floats) -> Ints:
    """Before the wave arrives, values sink from 0 toward the cost of wandering."""
    rules = task.settings
    horizon = min(task.mdp.shortest or 16, 1 / max(1e-9, 1 - rules.gamma))
    return shade(DIM, 1 + values / (horizon * (abs(rules.step_reward) or 1) / 2))


def _value(progress: Progress, scale: Scale) -> Scene:
    values, visited = progress.values, progress.visited
    shades = np.where(progress.lit, shade(LIT, scale.share(values)), _dim(progress.task, values))
    keys: list[Key] = [_ROUTE, _UNLIT] if progress.route.outcome == "goal" else [_UNLIT, _STUB]
    keys = keys if progress.task.mdp.has_goal else [_ROUTE]
    legend = scale.legend(*keys, ("·", Ink.FAINT, "not visited"))
    figures = np.where(visited, values, np.nan)
    return Scene("", shades * visited, _arrows(progress), figures, progress.route, legend)


def _four(progress: Progress, scale: Scale) -> Scene:
    legend = scale.legend(("", LIT[-5], "best move"))
    return replace(_value(progress, scale), q=progress.q, tried=progress.visits > 0, legend=legend)


def _visits(progress: Progress, _: Scale) -> Scene:
    counts = progress.visits.sum(axis=1)
    most = max(1, int(counts.max()))
    shades = shade(HEAT, np.log1p(counts) / np.log1p(most)) * (counts > 0)
    legend = Legend(HEAT, "1", f"{most:,}", (("·", Ink.FAINT, "never"),))
    figures = np.where(counts > 0, counts, np.nan)
    return Scene("", shades, _arrows(progress), figures, progress.route, legend)


def _exact(progress: Progress, truth: Truth, scale: Scale) -> Scene:
    return solved(progress.task, truth.optimum, scale)


def _error(progress: Progress, truth: Truth, scale: Scale) -> Scene:
    reachable = truth.mdp.reachable
    errors = np.where(reachable, progress.values - truth.optimum.values, np.nan)
    span = float(np.abs(scale.levels).max()) or 1.0
    shades = shade(HEAT, np.sqrt(np.abs(errors) / span)) * reachable
    wrong = ~Assessment(progress, truth).right & progress.decided & progress.visited
    legend = Legend(HEAT, "0", number(span), (("✗", Ink.BAD, "wrong arrow"),))
    figures = np.round(errors, 2).astype(float)
    return Scene("", shades, _arrows(progress), figures, progress.route, legend, wrong=wrong)


_LEARNED: dict[str, Callable[[Progress, Scale], Scene]] = {
    "value": _value,
    "q": _four,
    "visits": _visits,
}
_NEEDING_TRUTH: dict[str, Callable[[Progress, Truth, Scale], Scene]] = {
    "exact": _exact,
    "error": _error,
}
