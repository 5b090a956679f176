"""A run as the app holds it: with its trail, its past, and what is known about it so far."""

import math
import time
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.analysis.assessment import Assessment
from engine.analysis.diagnosis import Finding, diagnose
from engine.analysis.progress import Progress, whole_policy
from engine.analysis.truth import Truth
from engine.errors import QmazeError
from engine.experiments.statistics import binned, rolling
from engine.saving.snapshot import snapshot
from engine.saving.timeline import Timeline
from engine.support.arrays import Floats
from engine.training.episode import Step
from engine.training.history import RECENT
from engine.training.run import Run
from engine.training.schedule import ENDLESS
from engine.training.task import Task
from tui.reports import scenes, verdicts
from tui.reports.scenes import Scale, Scene
from tui.state.jobs import BackgroundJobs

_SCORES = "return", "reward", "steps"
_CURVES = *_SCORES, "epsilon"
TRAIL = 5
_HOLDS = 4  # episodes
LARGE = 12_000  # states; past this, a scene is worked out in the background


def judged(progress: Progress, truth: Truth) -> tuple[Assessment, str, list[Finding]]:
    """An assessment with all its sums done, so that showing it costs nothing, and what it says."""
    seen = Assessment(progress, truth)
    _ = seen.value, seen.on_route, seen.overall, seen.exploring
    return seen, verdicts.verdict(seen), diagnose(seen, finished=progress.finished)


class Arrival(NamedTuple):
    """The wave's coming to the start."""

    by_episode: int
    noted_in: int  # the episode, and the time, at which it was seen to have held
    noted_at: float


class TrackedRun:
    def __init__(self, run: Run, timeline: Timeline | None = None) -> None:
        self.run = run
        self.timeline = timeline or Timeline()
        self.recent: deque[Step] = deque(maxlen=TRAIL)  # empty after fast training
        self.truth: Truth | None = None
        self.problem = ""  # why there is no exact answer
        self.assessment: Assessment | None = None
        self.verdict, self.findings = "", list[Finding]()
        self.progress: Progress | None = None
        self.scene: Scene = scenes.blank(run.mdp)
        self.front = run.state
        self.arrival: Arrival | None = None
        self._searched = 0  # the steps until the first goal, where that sets the pace
        self._arrived_by: int | None = None
        self._curves: dict[str, Floats] = {}
        self._curves_of, self._curves_at = -1, 0.0
        self._drawn: tuple[object, ...] = ()
        self._drawn_at = 0.0
        self._reported: Progress | None = None
        self.timeline.follow(run)

    @property
    def task(self) -> Task:
        return self.run.task

    @property
    def spent(self) -> bool:
        return self.run.finished

    @property
    def scale(self) -> Scale | None:
        return scenes.exact_scale(self.truth) if self.truth else None

    def pace(self) -> float:
        """A walk at first, and then ever faster, so that the wave crosses in half a minute.

        `crossing` is about how many steps that takes, fitted to mazes from 5×5 to 51×99. If steps
        grow as the cube of time, speed is a function of the steps already taken.
        """
        mdp = self.run.mdp
        if self._sweeps:
            return self._sweeping_pace()
        crossing = 9.0 * (mdp.shortest or 16) ** 0.9 * mdp.states
        return float(6 + 3 * crossing / 30 * (self.run.steps / crossing) ** (2 / 3))

    @property
    def _sweeps(self) -> bool:
        return self.run.algorithm.rule.queues and self.run.mdp.has_goal

    def _sweeping_pace(self) -> float:
        """Its wave sets off at the first goal, a cell or more a step. So it slows down there."""
        run = self.run
        if not run.goals:
            return 8 + run.steps * 0.6
        return 3 + (run.mdp.shortest or 0) / 25 + max(0, run.steps - self._searched) * 0.4

    def train(self, steps: int) -> None:
        """Like `advance`, but no further than the end of its training."""
        run, searching = self.run, self._sweeps and not self.run.goals
        until = min(run.schedule.episodes, run.episodes + 1 if searching else ENDLESS)
        self.advance(min(steps, run.schedule.steps - run.steps), until)
        if searching:
            self._searched = run.steps

    def advance(self, steps: int, until: int = ENDLESS) -> None:
        """Train. If that is only a few steps, the last ones are kept for the trail."""
        run, before = self.run, self.task
        self.timeline.rejoin(run)
        last = run.steps + steps
        closely = TRAIL if steps <= 100 else 0
        if steps > closely:
            self.recent.clear()
        while run.steps < last - closely and run.episodes < until:
            run.advance(max(1, min(last - closely, self.timeline.due(run)) - run.steps), until)
            self.timeline.follow(run)
        if self.task is not before:  # the map has changed
            self._forget(before)
        while run.steps < last and run.episodes < until:
            self.step()

    def step(self, action: int | None = None) -> Step:
        self.timeline.rejoin(self.run)
        before, step = self.task, self.run.step(action)
        if self.task is not before:
            self._forget(before)
        self.recent.append(step)
        self.timeline.follow(self.run)
        return self.recent[-1]

    def change(self, task: Task, what: str) -> None:
        before = self.task
        self.timeline.rejoin(self.run)
        self.run.change(task, what)
        if self.timeline.moments[-1].steps == self.run.steps:
            self.timeline.keep(snapshot(self.run))  # or rewinding to here would drop the change
        self._forget(before)

    def jump(self, run: Run) -> None:
        """Show another moment of the same run."""
        before, self.run = self.task, run
        self._forget(before)

    def _forget(self, before: Task) -> None:
        self.recent.clear()
        if self.task.mdp is not before.mdp or (
            self.arrival and self.run.episodes < self.arrival.noted_in
        ):
            self.arrival = None
        self._arrived_by = None
        self.assessment, self.verdict, self.findings = None, "", []
        self._drawn, self._curves_of = (), -1
        if Truth.depends_on(before) != Truth.depends_on(self.task):
            self.truth, self.problem = None, ""

    def latest(self, column: str) -> Floats:
        """The episodes that a score is the mean of: the last third, and at most 100.

        That way, the dreadful first ones soon stop counting.
        """
        return self.run.history.recent(column)[-max(1, self.run.episodes // 3) :]

    def curves(self, eager: bool) -> dict[str, Floats]:
        """Each score as it has been. Twice a second is enough, and spares the link."""
        run, now = self.run, time.monotonic()
        if self._curves_of != run.episodes and (
            eager or self._curves_of < 0 or now - self._curves_at > 0.5
        ):
            self._curves = {name: binned(run.history[name], 1024) for name in _CURVES}
            points = len(self._curves["steps"])
            widest = max(1, round(RECENT * points / max(1, run.episodes)))
            window = (np.arange(1, points + 1) // 3).clip(1, widest)
            self._curves |= {name: rolling(self._curves[name], window) for name in _SCORES}
            self._curves_of, self._curves_at = run.episodes, now
        return self._curves

    def update_scene(
        self, jobs: BackgroundJobs, slot: int, view: str, scale: Scale | None, eager: bool
    ) -> None:
        """Bring the scene, the truth and the assessment up to date, as far as there is time."""
        self._draw(jobs, slot, view, scale, eager)
        task, truth, progress = self.task, self.truth, self.progress
        if truth is None and not self.problem and not jobs["truth", slot].busy:

            def solve() -> Truth | str:
                try:
                    found = Truth(task)
                except QmazeError as error:
                    return str(error)
                scenes.exact_scale(found)
                return found

            jobs["truth", slot].start(solve, lambda found: self._solved(task, found))

        current = progress is not None and progress.task is task and progress is not self._reported
        if truth and progress and current and jobs["report", slot].ready(eager):
            self._reported, run = progress, self.run
            if run.mdp.states <= (LARGE if eager else LARGE // 4):  # no thread may call a learner
                progress = replace(progress, chances=whole_policy(run))

            def keep(found: tuple[Assessment, str, list[Finding]]) -> None:
                if self.task is task and self.run is run:
                    self.assessment, self.verdict, self.findings = found

            jobs["report", slot].start(lambda: judged(progress, truth), keep, rest=0.3)

    def _solved(self, task: Task, found: Truth | str) -> None:
        if Truth.depends_on(task) == Truth.depends_on(self.task):
            self.truth, self.problem = (None, found) if isinstance(found, str) else (found, "")

    def _draw(
        self, jobs: BackgroundJobs, slot: int, view: str, scale: Scale | None, eager: bool
    ) -> None:
        run, truth, states = self.run, self.truth, self.run.mdp.states
        stamp = run.steps, run.episodes, view, truth, scale
        if stamp == self._drawn:
            return
        eager = eager or stamp[2:] != self._drawn[2:]

        job = jobs["scene", slot]
        walking = self.progress is not None and run.steps - self.progress.steps < 10
        rest = (0.08 if walking else 0.25) + min(states * 3e-5, 1.0)
        rested = time.monotonic() - self._drawn_at > rest
        if not ((eager or rested) and job.ready(eager)):
            return
        progress, self._drawn_at = Progress.of(run, with_policy=False), time.monotonic()

        def draw() -> tuple[Scene, int]:
            return scenes.learned(view, progress, truth, scale), progress.front

        def keep(drawn: tuple[Scene, int]) -> None:
            if progress.task is self.task and self.run is run:
                self._note_arrival(progress)
                self.progress = progress
                self.scene, self.front = drawn
                self._drawn = stamp

        if states > LARGE:
            job.start(draw, keep)
        else:
            keep(draw())

    def _note_arrival(self, now: Progress) -> None:
        """Arrows can line up by luck for an episode or two, so it counts only once it has held."""
        if not verdicts.has_arrived(now):
            self._arrived_by = None
        elif self._arrived_by is None:
            self._arrived_by = now.episodes + bool(self.run.episode.length)
            # It is no news if it came before anyone was watching, or if an edit left it in place.
            if self.progress is None or verdicts.has_arrived(self.progress):
                self.arrival = Arrival(self._arrived_by, now.episodes - 1, -math.inf)
        elif not self.arrival and now.episodes >= self._arrived_by + _HOLDS:
            self.arrival = Arrival(self._arrived_by, now.episodes, time.monotonic())
