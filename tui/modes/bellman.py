"""Bellman mode: the exact methods, a round at a time, on the maze on show."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from engine.analysis import demonstrations
from engine.analysis.demonstrations import Estimate, Rounds
from engine.exact.dynamic_programming import Solution
from engine.support.wording import count, number
from engine.training.task import Task
from tui.controller import Controller
from tui.keys import Key, key
from tui.mode import View
from tui.modes.base import BaseMode, Entrance
from tui.reports import scenes
from tui.reports.labels import short
from tui.reports.scenes import Scale, Scene
from tui.style.text import BLANK, Row, heading, height_of, line, muted, table, wrapped
from tui.style.theme import Ink
from tui.widgets import charts
from tui.widgets.charts import Curve
from tui.widgets.maze.picture import Picture
from tui.widgets.panels import inspector, progress


@dataclass(frozen=True)
class Method:
    title: str
    rounds: Callable[[Task, Solution], Rounds]
    unit: str
    rule: str
    samples: bool = False  # as well as computing from the model


METHODS = (
    Method(
        "value iteration",
        demonstrations.value_iteration,
        "sweep",
        "From 0, every V(s) at once becomes\nmax Σ P·(r + γV(s′))",
    ),
    Method(
        "policy iteration",
        demonstrations.policy_iteration,
        "round",
        "Solve V = R + γPV for the policy, and then act greedily on V.",
    ),
    Method(
        "the random policy",
        demonstrations.random_policy,
        "round",
        f"A round is one sweep, and {demonstrations.SAMPLES:,} steps for each learner.",
        samples=True,
    ),
)


@dataclass
class _Work:
    """One method's progress. A slow round that ends after a restart lands in the old one."""

    rounds: Rounds | None = None
    latest: list[Estimate] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)
    bounds: list[float] = field(default_factory=list)
    done: int = -1
    owed: int = 1

    @property
    def settled(self) -> bool:
        return bool(self.latest) and self.latest[0].settled


class BellmanMode(BaseMode):
    name = "Bellman mode"
    entrance = Entrance("b", "Bellman", "Watch the Bellman equation being solved.")
    fastest = 2000

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._method, self._shown, self._work = 0, 0, _Work()
        self._scene: Scene = scenes.blank(self.tracked.run.mdp)
        self._drawn: object = None
        self._cursor: int | None = None

    @property
    def title(self) -> str:
        return METHODS[self._method].title.capitalize()

    @property
    def _samples(self) -> bool:
        return METHODS[self._method].samples

    @property
    def footer(self) -> tuple[str, ...]:
        ways = ["v"] if self._samples else []
        return "space", "s", "tab", "up", *ways, "0", "+", "escape", "?"

    def label(self, bound: Key) -> str:
        if "space" in bound.names and not self.training:
            return "Run"
        return (
            METHODS[(self._method + 1) % len(METHODS)].title.removeprefix("the ").capitalize()
            if "tab" in bound.names
            else super().label(bound)
        )

    def view(self, eager: bool) -> View:
        tracked, work = self.tracked, self._work
        tracked.update_scene(self.controller.jobs, 0, self.session.view, tracked.scale, eager)
        self._catch_up()
        picture = Picture(
            tracked.task,
            self._scene,
            f"V by {work.latest[self._shown].method}"
            if len(work.latest) > 1
            else "value of each cell",
            cursor=self._cursor,
            zoomed=self.session.zoomed,
            follow=self._cursor or 0,
            exact=tracked.truth.optimum if tracked.truth else None,
        )
        return View([picture], self._panel, tracked.problem or self._verdict())

    def _catch_up(self) -> None:
        """Work off the rounds that are owed, on another thread."""
        work = self._work
        shown = self._shown
        tracked = self.tracked
        job = self.controller.jobs["bellman"]
        task, truth, scale = tracked.task, tracked.truth, tracked.scale
        stale = bool(work.latest) and self._drawn != (id(work), shown)
        if not (truth and scale) or job.busy or not (work.owed or stale):
            return
        work.rounds = rounds = work.rounds or METHODS[self._method].rounds(task, truth.optimum)
        batch = min(work.owed, 1 if self._samples else 1 + 50_000 // task.mdp.states)
        work.owed -= batch
        before = work.latest

        def run_work() -> tuple[list[list[Estimate]], Scene]:
            found = [each for _, each in zip(range(batch), rounds, strict=False)]
            latest = found[-1] if found else before
            if len(latest) == 1:
                return found, scenes.solved(
                    task, latest[0].solution, scale, wave=not latest[0].settled
                )
            own = Scale.of(latest[0].solution.values[task.mdp.reachable])
            scene = scenes.solved(task, latest[shown].solution, own)
            return found, replace(
                scenes.blank(task.mdp),
                shades=scene.shades,
                figures=scene.figures,
                legend=own.legend(),
            )

        def keep(result: tuple[list[list[Estimate]], Scene]) -> None:
            for estimates in result[0]:
                work.latest, work.done = estimates, work.done + 1
                if len(work.errors) < 100_000:
                    work.errors.append(work.latest[0].error)
                    work.bounds.append(work.latest[0].bound or 0.0)
            if work is self._work:
                self._scene, self._drawn = result[1], (id(work), shown)
                if work.settled and self.controller.mode is self:
                    work.owed = 0
                    self.playback.pause()

        job.start(run_work, keep, self.controller.fail)

    def _panel(self, width: int, height: int) -> list[Row]:
        method, work, truth = METHODS[self._method], self._work, self.tracked.truth
        rows: list[Row] = [heading(f"{method.unit} {max(0, work.done):,}")]
        if not (work.latest and truth):
            return rows
        shown, detail = work.latest[self._shown], list[Row]()
        if (cursor := self._cursor) is None:
            rows += [*wrapped(method.rule, width, Ink.MUTED), BLANK]
        else:
            task, values = self.tracked.task, shown.solution.values
            detail = [
                BLANK,
                *inspector.backed_up(task, values, cursor, width, best=not self._samples),
            ]
        if len(work.latest) > 1:
            ways = [
                [x.method, number(x.solution.value, 4), number(round(x.error, 3), 2)]
                for x in work.latest
            ]
            return [*rows, table([["", "V(start)", "error"], *ways]), *detail]
        rows += [
            progress.figure(
                "V(start)", number(shown.solution.value, 5), f"V* {number(truth.optimum.value, 5)}"
            ),
            progress.figure(
                "error", number(shown.error), f"╌ γᵏ bound {number(shown.bound or 0.0)}", Ink.SKY
            ),
        ]
        room = min(16, height - height_of(rows + detail) - 1)
        return rows + (self._chart(width, room) if room > 1 else []) + detail

    def _chart(self, width: int, height: int) -> list[Row]:
        errors, bounds = (
            np.log10(np.clip(each, 1e-12, 1e12)) for each in (self._work.errors, self._work.bounds)
        )
        high = math.ceil(bounds.max())
        low = max(min(math.floor(errors.min()), high - 1), high - 6)
        scale = {float(x): short(10.0**x, 5) if -3 < x < 9 else f"1e{x}" for x in (low, high)}
        rows = charts.chart(
            [Curve(errors, Ink.SKY)],
            width,
            height,
            (low, high),
            dashed=[Curve(bounds, Ink.MUTED)],
            scale=scale,
        )
        return [*rows, line(muted(f"      log scale, by {METHODS[self._method].unit}"))]

    def _verdict(self) -> str:
        work, method = self._work, METHODS[self._method]
        if work.settled:
            return f"Converged after {count(work.done, method.unit)}. tab shows another method."
        if self._samples and work.done and self.tracked.run.settings.gamma > 0.999:
            return (
                "With γ so near 1, a random walk's whole length counts, so sweeps and TD may need "
                "thousands of rounds to agree. A smaller γ shows it sooner."
            )
        if self._samples:
            return "Four ways to one answer: two compute it from the model, and two sample it."
        return f"The exact answer, from the model alone. s does one {method.unit}, and space runs."

    def pace(self) -> float:
        if self._samples:
            return 12
        return max(4 + self._work.done / 8, (self.tracked.run.mdp.shortest or 0) / 15)

    def advance(self, steps: int) -> None:
        self.playback.rate = 0.0  # rounds are only asked for here, so there is no rate to show
        self._work.owed = min(self._work.owed + steps, max(steps, 2))
        if self._work.settled:
            self.playback.pause()

    @key("s", "Step", "Do one sweep, or one round.")
    def one_step(self) -> None:
        self.playback.pause()
        if not self._work.settled:
            self._work.owed += 1

    async def clicked(self, state: int, dragged: bool) -> None:
        self._cursor = state

    @key("up down left right", "Cell", "Pick a cell, to see its backup; or click one.")
    def move_cursor(self, pressed: str) -> None:
        start = self.tracked.run.mdp.first_state
        self._cursor = self.moved(start if self._cursor is None else self._cursor, pressed)

    @key("tab", "Method", "Value iteration, policy iteration, or the random policy four ways.")
    def next_method(self) -> None:
        self._method = (self._method + 1) % len(METHODS)
        self.restart()

    @key("v", "Show next", "For the random policy, show the next way's values.")
    def next_way(self) -> None:
        self._shown = (self._shown + 1) % max(1, len(self._work.latest))

    @key("0", "Restart", "Start this method again.")
    def restart(self) -> None:
        self.playback.pause()
        self._work, self._shown = _Work(), 0

    @key("escape b", "Back", "Leave Bellman mode.")
    def back(self) -> None:
        super().back()
