"""The race: two runs on one maze, seed and colour scale."""

from collections.abc import Sequence
from functools import partial

from engine.support.wording import count, number, setting_text
from tui.controller import Game
from tui.dialogs import Choice
from tui.keys import key
from tui.modes import forms
from tui.modes.base import Mode, View
from tui.modes.working import Working
from tui.state.tracked_run import Watch
from tui.style.theme import Ink
from tui.widgets.panels import progress


def side_by_side(
    mode: Mode, watches: Sequence[Watch], names: Sequence[str], verdict: str, eager: bool
) -> View:
    pictures = [mode.picture(watch, name) for watch, name in zip(watches, names, strict=True)]
    panels = [partial(progress.lane, watch, watches, eager=eager) for watch in watches]
    return View(pictures, panels, verdict, Ink.TEXT)


class Race(Working):
    name = "the race"
    footer = ("space", "A", "o", "0", "r", "v", "+", "s", "a", "escape", "?")

    @classmethod
    def begin(cls, game: Game) -> None:
        session = game.session

        def find_rival() -> None:
            if len(session.watches) < 2:
                session.switch(session.other_algo, place=1)
            session.promote(session.watches[1], place=1)

        game.chore("Lining up", find_rival, lambda _: game.open(cls(game)))

    @property
    def watches(self) -> list[Watch]:
        return self.session.watches[:2]

    @property
    def title(self) -> str:
        return " vs ".join(dict.fromkeys(each.run.algorithm.title for each in self.watches))

    def restored(self) -> None:
        self.game.open(self.game.home)
        if len(self.session.watches) > 1:
            self.begin(self.game)

    def view(self, eager: bool) -> View:
        self.look(eager)
        names = self._names()
        return side_by_side(self, self.watches, names, self._comparison(names), eager)

    def _names(self) -> list[str]:
        """Each learner, with whichever settings tell the two apart."""
        left, right = (each.run.settings.options() for each in self.watches)
        given = {*self.watches[0].task.given, *self.watches[1].task.given} - {"algo"}
        differing = [x for x in {**left, **right} if x in given and left.get(x) != right.get(x)]
        return [
            " ".join(
                [
                    watch.run.algorithm.title,
                    *(f"{x} {setting_text(own[x])}" for x in differing[:2] if x in own),
                ]
            )[:40]
            for watch, own in zip(self.watches, (left, right), strict=True)
        ]

    def _comparison(self, names: list[str]) -> str:
        rewards = [each.run.history.recent_mean("reward") for each in self.watches]
        if rewards[0] is None or rewards[1] is None:
            return (
                "Press space to race. A picks the right-hand learner, and o changes its settings."
            )
        done = [each.run.episodes for each in self.watches]
        if not self.training and max(done) > 1.5 * min(done) + 50:
            return f"No fair race yet: {done[0]:,} episodes against {done[1]:,}. 0 restarts both."
        if names[0] == names[1]:
            names = ["The left", "the right"]
        ahead = int(rewards[1] > rewards[0])
        told = [number(each or 0.0) for each in rewards]
        text = f"{names[ahead]} earns {told[ahead]} an episode, against {told[1 - ahead]}"
        falls = [each.run.falls for each in self.watches]
        if any(falls):
            text += f", with {count(falls[ahead], 'fall')} against {falls[1 - ahead]:,}"
        routes = [each.progress.route for each in self.watches if each.progress]
        if len(routes) == 2 and all(route.outcome == "goal" for route in routes):
            mine, theirs = routes[ahead].moves, routes[1 - ahead].moves
            if mine != theirs:
                text += f". Its route takes {mine} moves, against {theirs}"
        return f"{text[0].upper()}{text[1:]}."

    @key("s", "Step", "Take one step with each.")
    def one_step(self) -> None:
        self.playback.pause()
        for watch in self.watches:
            watch.step()

    @key("A", "Rival", "Choose the right-hand learner.")
    def choose_rival(self) -> None:
        twin = Choice(
            "The same, tuned", "The left-hand learner again, with other settings.", self._twin
        )
        forms.ask_for_learner(self.game, "Rival", self._rival, twin)

    def _rival(self, algo: str) -> None:
        self.game.chore("Lining up", partial(self.session.switch, algo, 1))

    def _twin(self) -> None:
        ask = partial(forms.ask_for_settings, self.game, 1, self.restart)
        work = partial(self.session.switch, self.watch.run.settings.algo, 1)
        self.playback.pause()
        self.game.chore("Lining up", work, lambda _: ask())

    @key("o", "Its settings", "Change the right-hand learner's settings.")
    def settings(self) -> None:
        forms.ask_for_settings(self.game, 1)

    @key("a", "Swap", "Swap the two sides.")
    def swap(self) -> None:
        self.session.promote(self.watches[1])

    @key("0", "Restart", "Start both from nothing.")
    def restart(self) -> None:
        self.game.chore("Forgetting", partial(self.session.reset, 2))

    @key("r", "New maze", "Start both on the next seed.")
    def new_maze(self) -> None:
        self.game.chore("Making a maze", self.session.new_maze)

    @key("escape c", "Back", "Leave the race. Both runs are kept.")
    def back(self) -> None:
        super().back()
