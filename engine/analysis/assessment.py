"""Holding a learner against the truth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.analysis.progress import Progress
from engine.analysis.truth import Truth
from engine.exact.dynamic_programming import evaluate
from engine.learners.exploration import EpsilonGreedy
from engine.mdp import policies
from engine.support.arrays import Flags
from engine.support.wording import number
from engine.training.run import Run


@dataclass(frozen=True)
class Agreement:
    """How a learner compares with Q* over some states."""

    right: float  # the share of states in which it would act as the optimum does
    error: float  # root mean square of Q − Q*, or of V − V* for a learner with no Q


@dataclass(frozen=True, eq=False)
class Assessment:
    """One moment of a run, beside the exact answer."""

    progress: Progress
    truth: Truth

    def __repr__(self) -> str:
        worth = f"{number(self.value, 5)}, and the best is {number(self.truth.optimum.value, 5)}"
        right = f"{self.on_route.right:.0%} right on its route, and {self.overall.right:.0%} in all"
        verdict = "solved" if self.solved else "not solved"
        return f"<Assessment: {verdict}. Its arrows are worth {worth}. They are {right}>"

    def _repr_html_(self) -> str:
        task, exact = self.progress.task, self.truth.optimum
        arrows = policies.best_of(self.progress.q) & self.progress.visited[:, None]
        learned = task.shown(repr(self)[1:-1], self.progress.values, arrows)
        return learned + task.shown("The exact answer", exact.values, exact.best)

    @cached_property
    def value(self) -> float:
        """The exact value of the greedy policy, at the start."""
        return self.truth.value_of(self.progress.policy)

    @cached_property
    def solved(self) -> bool:
        return self.truth.solves(self.progress.policy)

    @cached_property
    def arrival(self) -> float:
        """The greedy policy's exact chance of a goal within the step cap."""
        return self.truth.arrival(self.progress.policy)

    @cached_property
    def learned_to_stay_away(self) -> bool:
        """Whether it has done all that the rewards ask, and they do not ask it to arrive."""
        truth = self.truth
        return not self.solved and truth.optimum_avoids and truth.near_optimal(self.progress.policy)

    @cached_property
    def exploring(self) -> tuple[float, float] | None:
        """The exact value of the policy that it follows, and the best that it could be.

        An ε-greedy policy is taken with ε at its floor, and held against the best such policy.
        """
        progress, truth, rules = self.progress, self.truth, self.progress.task.settings
        chances, best = progress.chances, truth.optimum.value
        if progress.exploration is EpsilonGreedy and progress.task.algorithm.on_policy:
            floor = rules.lasting_epsilon
            chances = policies.epsilon_greedy(
                policies.best_of(progress.q), floor, truth.mdp.allowed
            )
            best = truth.best_exploring(floor).value
        if chances is None:
            return None
        return truth.mdp.at_start(evaluate(truth.mdp, chances, truth.gamma)), best

    @cached_property
    def right(self) -> Flags:
        """States in which every greedy action is a best one."""
        wrong = policies.best_of(self.progress.q) & ~self.truth.optimum.best
        return np.asarray(~wrong.any(axis=1))

    @cached_property
    def on_route(self) -> Agreement:
        """Along the greedy route, for the actions taken on it."""
        progress, exact = self.progress, self.truth.optimum
        states = np.array(progress.route.states[:-1])
        taken = states, progress.policy[states]
        errors = progress.q[taken] - exact.q[taken]
        if progress.critic is not None:
            errors = (progress.critic - exact.values)[states]
        return Agreement(float(self.right[states].mean()), float(np.sqrt(np.mean(errors**2))))

    @cached_property
    def overall(self) -> Agreement:
        """Over every state that can be reached, even those that it has long abandoned."""
        learned = self.progress.q if self.progress.critic is None else self.progress.critic
        right = float(self.right[self.truth.mdp.reachable].mean())
        return Agreement(right, self.truth.error(learned))


def assess(run: Run) -> Assessment:
    """Hold a run, as it stands, against the exact answer."""
    return Assessment(Progress.of(run), Truth(run.task))
