"""The race: two runs on one maze, seed and colour scale."""

import math
from dataclasses import replace

from engine.support.arrays import Floats
from engine.support.wording import number, setting_text
from tui.controller import Controller
from tui.dialogs import Choice
from tui.keys import key
from tui.mode import View
from tui.modes import forms
from tui.modes.base import Entrance
from tui.modes.working import Working
from tui.state.tracked_run import TrackedRun
from tui.style.theme import Ink
from tui.widgets.panels import lanes


class Race(Working):
    name = "the race"
    entrance = Entrance("c", "Race", "Race two learners side by side.", "Race two learners")

    @classmethod
    async def begin(cls, controller: Controller) -> None:
        session = controller.session
        with controller.notice("Lining up"):
            if len(session.tracked_runs) < 2:
                await session.switch(session.other_algo, place=1)
            await session.promote(session.tracked_runs[1], place=1)
        controller.open(cls(controller))

    @property
    def tracked_runs(self) -> list[TrackedRun]:
        return self.session.tracked_runs[:2]

    @property
    def title(self) -> str:
        return " vs ".join(dict.fromkeys(each.run.algorithm.title for each in self.tracked_runs))

    async def restored(self) -> None:
        self.controller.open(self.controller.home)
        if len(self.session.tracked_runs) > 1:
            await self.begin(self.controller)

    @property
    def footer(self) -> tuple[str, ...]:
        return "space", "A", "o", "0", "r", "v", "+", "s", "a", "escape", "?"

    def view(self, eager: bool) -> View:
        self.update_scenes(eager)
        names = self._names()
        verdict, ink = self._comparison(names)
        return replace(
            self.side_by_side(self.tracked_runs, names, eager, race=True), verdict=verdict, ink=ink
        )

    def _names(self) -> list[str]:
        """Each learner, with whichever settings tell the two apart."""
        left, right = (each.run.settings.options() for each in self.tracked_runs)
        given = {*self.tracked_runs[0].task.given, *self.tracked_runs[1].task.given} - {"algo"}
        differing = [x for x in {**left, **right} if x in given and left.get(x) != right.get(x)]
        return [
            " ".join(
                [
                    tracked.run.algorithm.title,
                    *(f"{x} {setting_text(own[x])}" for x in differing[:2] if x in own),
                ]
            )
            for tracked, own in zip(self.tracked_runs, (left, right), strict=True)
        ]

    def _comparison(self, names: list[str]) -> tuple[str, int]:
        runs, score = self.tracked_runs, lanes.score_of(self.tracked_runs)
        done = [each.run.episodes for each in runs]
        finished = all(each.spent for each in runs) and not self.training
        if self.training and not min(done):
            return "They are off, step for step. Each is scored when an episode ends.", Ink.TEXT
        if not min(done):
            return "Press space to race. A picks the right-hand learner, and o tunes it.", Ink.TEXT
        if not self.training and max(done) > 1.5 * min(done) + 50:
            unfair = f"No fair race yet: {done[0]:,} episodes against {done[1]:,}. 0 restarts both."
            return unfair, Ink.TEXT
        scores = [each.latest(score) for each in runs]
        ahead = int(scores[1].mean() > scores[0].mean())
        name = names[ahead] if names[0] != names[1] else ("The left", "The right")[ahead]
        mine, theirs = (number(scores[k].mean()) for k in (ahead, 1 - ahead))
        text = f"{name} earns a mean {score} of {mine}, against {theirs}"
        if not finished:
            return f"{text}.", Ink.TEXT
        if _too_close(*scores):
            return f"★ A dead heat: too close to call. {text}.", Ink.GOOD
        return f"★ {name} wins! {text.replace(name, 'It', 1)}.", Ink.GOOD

    @key("s", "Step", "Take one step with each.")
    def one_step(self) -> None:
        self.playback.pause()
        for tracked in self.tracked_runs:
            tracked.step()

    @key("A", "Rival", "Choose the right-hand learner.")
    def choose_rival(self) -> None:
        twin = Choice(
            "The same, tuned", "The left-hand learner again, with other settings.", self._twin
        )
        forms.ask_for_learner(self.controller, "Rival", self._rival, twin)

    async def _rival(self, algo: str) -> None:
        with self.controller.notice("Lining up"):
            await self.session.switch(algo, place=1)

    async def _twin(self) -> None:
        self.playback.pause()
        await self._rival(self.tracked.run.settings.algo)
        forms.ask_for_settings(self.controller, 1, self.restart)

    @key("o", "Its settings", "Change the right-hand learner's settings.")
    def settings(self) -> None:
        forms.ask_for_settings(self.controller, 1)

    @key("a", "Swap", "Swap the two sides.")
    async def swap(self) -> None:
        await self.session.promote(self.tracked_runs[1])

    @key("0", "Restart", "Start both from nothing.")
    async def restart(self) -> None:
        with self.controller.notice("Forgetting"):
            await self.session.reset(2)

    @key("r", "Next seed", "Start both on the next seed.")
    async def new_maze(self) -> None:
        with self.controller.notice("Making a maze"):
            await self.session.new_maze()

    @key("escape c", "Back", "Leave the race. Both runs are kept.")
    def back(self) -> None:
        super().back()


def _too_close(one: Floats, other: Floats) -> bool:
    """Whether the luck of which episodes came last could account for the difference."""
    if min(len(one), len(other)) < 5 or number(one.mean()) == number(other.mean()):
        return True
    error = math.sqrt(one.var(ddof=1) / len(one) + other.var(ddof=1) / len(other))
    return bool(abs(one.mean() - other.mean()) <= 2 * error)
