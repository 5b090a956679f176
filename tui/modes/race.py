"""The race: two runs on one maze, seed and colour scale."""

from engine.support.wording import count, number, setting_text
from tui.controller import Controller
from tui.dialogs import Choice
from tui.keys import key
from tui.mode import View
from tui.modes import forms
from tui.modes.base import Entrance
from tui.modes.working import Working
from tui.state.tracked_run import TrackedRun


class Race(Working):
    name = "the race"
    entrance = Entrance("c", "Race", "Race two learners side by side.", "Race two learners")
    footer = ("space", "A", "o", "0", "r", "v", "+", "s", "a", "escape", "?")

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

    def view(self, eager: bool) -> View:
        self.look(eager)
        names = self._names()
        return self.side_by_side(self.tracked_runs, names, self._comparison(names), eager)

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
            )[:40]
            for tracked, own in zip(self.tracked_runs, (left, right), strict=True)
        ]

    def _comparison(self, names: list[str]) -> str:
        rewards = [each.run.history.recent_mean("reward") for each in self.tracked_runs]
        if rewards[0] is None or rewards[1] is None:
            return (
                "Press space to race. A picks the right-hand learner, and o changes its settings."
            )
        done = [each.run.episodes for each in self.tracked_runs]
        if not self.training and max(done) > 1.5 * min(done) + 50:
            return f"No fair race yet: {done[0]:,} episodes against {done[1]:,}. 0 restarts both."
        if names[0] == names[1]:
            names = ["The left", "the right"]
        ahead = int(rewards[1] > rewards[0])
        told = [number(each or 0.0) for each in rewards]
        text = f"{names[ahead]} earns {told[ahead]} an episode, against {told[1 - ahead]}"
        falls = [each.run.falls for each in self.tracked_runs]
        if any(falls):
            text += f", with {count(falls[ahead], 'fall')} against {falls[1 - ahead]:,}"
        routes = [each.progress.route for each in self.tracked_runs if each.progress]
        if len(routes) == 2 and all(route.outcome == "goal" for route in routes):
            mine, theirs = routes[ahead].moves, routes[1 - ahead].moves
            if mine != theirs:
                text += f". Its route takes {mine} moves, against {theirs}"
        return f"{text[0].upper()}{text[1:]}."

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

    @key("r", "New maze", "Start both on the next seed.")
    async def new_maze(self) -> None:
        with self.controller.notice("Making a maze"):
            await self.session.new_maze()

    @key("escape c", "Back", "Leave the race. Both runs are kept.")
    def back(self) -> None:
        super().back()
