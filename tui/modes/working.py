"""The keys of any mode that works on the session's own runs."""

import shlex
from functools import partial
from pathlib import Path

from engine.errors import QmazeError
from engine.saving import storage
from tui.keys import Group, key
from tui.modes import forms
from tui.modes.base import BaseMode
from tui.reports.scenes import VIEWS
from tui.state.jobs import in_background
from tui.state.overwriting import refuse_if_precious
from tui.state.tracked_run import TrackedRun


class Working(BaseMode):
    @property
    def tracked_runs(self) -> list[TrackedRun]:
        """The runs that are trained."""
        return [self.tracked]

    def update_scenes(self, eager: bool) -> None:
        tracked_runs = self.tracked_runs
        for slot, tracked in enumerate(tracked_runs):
            tracked.update_scene(
                self.controller.jobs, slot, self.session.view, tracked_runs[0].scale, eager
            )

    def toggle(self) -> None:
        self.playback.stops_at_budget = not all(tracked.spent for tracked in self.tracked_runs)
        super().toggle()

    def advance(self, steps: int) -> None:
        for tracked in self.tracked_runs:
            (tracked.train if self.playback.stops_at_budget else tracked.advance)(steps)
        spent = all(tracked.spent for tracked in self.tracked_runs)
        if spent and self.playback.stops_at_budget:
            self.playback.pause()
        self.playback.stops_at_budget = self.playback.stops_at_budget or not spent

    @key("v", "View", "Next view: value, Q, visits, exact, error, plain.", Group.LOOK)
    def next_view(self) -> None:
        views = list(VIEWS)
        self.session.view = views[(views.index(self.session.view) + 1) % len(views)]

    @key("u", "Undo", "Undo a new maze, a reset, an edit or a change of settings.", Group.CHANGE)
    async def undo(self) -> None:
        what = await self._go_back(again=False)
        self.controller.say(f"Undid {what}. U redoes it." if what else "There is nothing to undo.")

    @key("U", "Redo", "Bring back what was undone.", Group.CHANGE)
    async def redo(self) -> None:
        what = await self._go_back(again=True)
        self.controller.say(f"Redid {what}." if what else "There is nothing to redo.")

    async def _go_back(self, again: bool) -> str | None:
        self.playback.pause()
        with self.controller.notice("Going back"):
            what = await self.session.undo(again)
        await self.restored()
        return what

    async def restored(self) -> None:
        """Called when undo or redo has swapped the session's runs."""

    @key("ctrl+s", "Save", "Save the run to a file, for `--resume FILE`.", Group.KEEP)
    def save(self) -> None:
        own = ["--algo", self.tracked.run.settings.algo] if self.tracked.run.algorithm.own else []
        forms.ask_to_write(
            self.controller,
            "Save the run",
            "run.qmaze",
            self._write,
            lambda path: shlex.join(["qmaze", "--resume", str(path), *own]),
            guard=partial(
                refuse_if_precious,
                world=self.session.task.world,
                algos=self.session.algorithms,
                run=True,
            ),
        )

    async def _write(self, path: Path) -> None:
        present = self.session.groups()[:1]
        await in_background(partial(storage.write, present, path))
        if problem := storage.shortfall(present):
            raise QmazeError(f"{problem} All else is saved.")
