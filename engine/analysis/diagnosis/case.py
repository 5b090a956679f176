"""A finding, and the facts that the checks go by."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.analysis.assessment import Assessment
from engine.analysis.truth import AS_OFTEN, Truth
from engine.learners.base import Learner
from engine.mdp import Route
from engine.options import SETTINGS, flags, suited_to
from engine.settings import Options, Settings
from engine.support import wording
from engine.training import defaults
from engine.worlds.built_in import BUILT_IN_WORLDS

NO_CURE = "No setting is known to cure that."


@dataclass(frozen=True)
class Finding:
    code: str
    cause: str
    remedy: Options  # settings to train with instead, exactly as the message prints them

    @property
    def message(self) -> str:
        typed = " ".join(flags(self.remedy))
        return f"{self.cause} Try {typed}." if typed else self.cause


class Case:
    """The facts that several checks go by."""

    def __init__(self, assessment: Assessment, finished: bool) -> None:
        self.finished = finished
        self.truth, self.progress = assessment.truth, assessment.progress
        self.assessment, self.task = assessment, assessment.progress.task
        self.settings, self.mdp = self.task.settings, self.task.mdp
        self.on_policy = self.task.algorithm.on_policy

    @cached_property
    def works(self) -> bool:
        return self.assessment.solved and (self.progress.goals > 0 or not self.mdp.has_goal)

    @cached_property
    def usual(self) -> Settings:
        """What qmaze would choose for this world and learner, if given no other setting."""
        algorithm, now = self.task.algorithm, self.settings.options()
        posed = {
            name: now[name]
            for name in ("algo", "explore", "wind", "slip", "gusts", "random_starts")
        }
        chosen = {
            **suited_to(algorithm, now["explore"]),
            **self._vouched_for(posed),
            **posed,
        }
        chosen.pop("total_steps", None)
        fitted = defaults.fit(self.mdp, self.task.world, algorithm, chosen)
        return Settings.of({**fitted, **chosen})

    @property
    def usual_episodes(self) -> int:
        assert self.usual.episodes
        return self.usual.episodes

    @property
    def ample_episodes(self) -> int:
        return 4 * max(self.progress.episodes, self.usual_episodes)

    @cached_property
    def best_route(self) -> Route:
        return self.mdp.route(self.truth.optimum.policy)

    def _vouched_for(self, posed: Options) -> Options:
        """A built-in world's settings are known to work. A file's may be the very trouble."""
        world = self.task.world
        if world.settings and world.table is None and world.name not in BUILT_IN_WORLDS:
            return {}
        return world.settings_for(posed)

    @cached_property
    def roomy(self) -> Truth:
        """The exact answers under a step cap that is not in the way."""
        truth = self.truth
        if truth.arrival(truth.optimum.policy, enough=AS_OFTEN) >= AS_OFTEN:
            return truth
        needed = defaults.roomy_cap(self.mdp, self.settings)
        return truth.with_cap(max(truth.max_steps, self.usual.max_steps, needed))

    @cached_property
    def hopeful(self) -> float:
        """A starting Q at which an untried move looks no worse than any other."""
        return float(math.ceil(self.truth.optimum.values[self.mdp.reachable].max()))

    @cached_property
    def exploring(self) -> float:
        """How much its schedule explores, as a multiple of the usual one."""
        if not self.progress.exploration.uses:
            return 1.0
        episodes = np.linspace(0, self.usual_episodes, 1000)

        def total(settings: Settings) -> float:
            first, decay, floor = self.progress.exploration.schedule(settings)
            return float(np.maximum(first * decay**episodes, floor).sum())

        return total(self.settings) / total(self.usual) if total(self.usual) else 1.0

    def learns_as(self, rule: type[Learner]) -> bool:
        return issubclass(self.task.algorithm.rule, rule)

    def check(self, *checks: Callable[[Case], Finding | None]) -> list[Finding]:
        """What these checks find. Findings of one code become one, with all their remedies."""
        found: dict[str, Finding] = {}
        for finding in filter(None, (check(self) for check in checks)):
            first = found.get(finding.code, finding)
            found[finding.code] = replace(first, remedy={**finding.remedy, **first.remedy})
        return list(found.values())

    def finding(self, code: str, cause: str, **remedy: Any) -> Finding:
        """The remedy is rounded as it will be printed, and keeps only what it changes."""
        now = self.settings.options()
        if (limit := self.settings.total_steps) and "episodes" in remedy:  # they need steps too
            more = max(1.0, remedy["episodes"] / max(1, self.progress.episodes))
            remedy["total_steps"] = max(limit, math.ceil(min(more, 100) * self.progress.steps))
            if self.settings.episodes is None:
                del remedy["episodes"]
        changes = {name: _as_printed(name, each) for name, each in remedy.items()}
        return Finding(code, cause, {n: v for n, v in changes.items() if v != now[n]})


def _as_printed(name: str, value: object) -> Any:
    setting = SETTINGS[name]
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = min(max(value, setting.low), setting.high)
    return setting.parse(wording.setting_text(value))
