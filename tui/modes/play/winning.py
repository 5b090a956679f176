"""A level is won."""

from functools import partial

from engine.game import rules
from tui.keys import Key, key, perform
from tui.mode import View
from tui.modes.base import BaseMode
from tui.modes.play.place import Place
from tui.state.attempt import Attempt
from tui.state.tracked_run import TrackedRun
from tui.style.theme import Ink
from tui.widgets.panels import winning


class Winning(BaseMode):
    name = "the result card"
    fastest = 30
    shows_a_run = False

    def __init__(self, level: BaseMode, attempt: Attempt, place: Place) -> None:
        super().__init__(level.controller)
        self._level, self._place, self._lit = level, place, 0
        self._told = attempt.result.stars == 3  # until then, par would spoil the other stars
        self._result, self._answer = attempt.result, attempt.answer

    @classmethod
    def start(cls, level: BaseMode, attempt: Attempt, place: Place) -> None:
        level.controller.open(cls(level, attempt, place))
        level.playback.play()

    @property
    def tracked(self) -> TrackedRun:
        return self._level.tracked

    @property
    def title(self) -> str:
        return self._level.title

    @property
    def training(self) -> bool:
        return False

    @property
    def footer(self) -> tuple[str, ...]:
        return "enter", *(() if self._told else ("p",)), "y", "escape", "?"

    def label(self, bound: Key) -> str:
        return "Levels" if "enter" in bound.names and not self._place.number else bound.label

    def view(self, eager: bool) -> View:
        card = partial(winning.card, self._result, self._answer, self._told, self._lit)
        return View([], card, self._place.scores.problem, Ink.WARN)

    def pace(self) -> float:
        return self.fastest

    def advance(self, steps: int) -> None:
        self._lit += steps
        if self._lit >= winning.SWEEP:
            self.playback.pause()

    @key("enter", "Next level", "Go on to the next level that is not yet won.")
    async def go_on(self) -> None:
        await perform(self._place.go_on)

    @key("space", "Skip", "Light the stars at once.")
    def toggle(self) -> None:
        self._lit = winning.SWEEP

    @key("p", "Show par", "Show an answer that has all three stars.")
    def show_par(self) -> None:
        self._told = True

    @key("y", "Copy", "Copy the line to share.")
    def copy(self) -> None:
        self.controller.shell.copy_to_clipboard(
            rules.line_to_share(self._result.level, self._answer)
        )
        self.controller.say("Copied, if your terminal allows it.")

    @key("escape", "Back to the level", "Look at the level again, or try for more stars.")
    def back(self) -> None:
        self.controller.open(self._level)
