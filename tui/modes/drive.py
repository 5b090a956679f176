"""Driving: you choose the moves, and the learner learns from them."""

from dataclasses import dataclass

import numpy as np

from engine.errors import QmazeError
from engine.support.wording import number
from engine.training.episode import Step
from engine.training.run import Run
from tui.controller import Controller
from tui.keys import key
from tui.mode import View
from tui.modes.base import DIRECTIONS, Entrance
from tui.modes.working import Working
from tui.style.text import BLANK, Row, heading, table
from tui.widgets.panels import progress, step


@dataclass
class Score:
    """Your part of one episode."""

    origin: int
    moves: int = 0
    return_: float = 0.0
    over: bool = False

    def add(self, taken: Step, gamma: float) -> None:
        self.return_ += gamma**self.moves * taken.reward
        self.moves += 1
        self.over = taken.ended


def _leading(run: Run, direction: str) -> int:
    """Among states in a row: the least tried of the actions that may lead that way."""
    mdp, here = run.mdp, run.state
    ahead = mdp.next_state[here] - here
    that_way = {"left": ahead < 0, "right": ahead > 0}.get(direction, True)
    actions = np.flatnonzero((that_way & (mdp.prob[here] > 0)).any(axis=1))
    if not len(actions):
        raise QmazeError(f"No action leads {direction} from {run.task.place(here)}.")
    return int(actions[run.visits[here, actions].argmin()])


class Drive(Working):
    name = "driving"
    entrance = Entrance("d", "Drive", "Drive the agent yourself.", "Drive it yourself")

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._score = Score(self.tracked.run.state)

    async def restored(self) -> None:
        self._score = Score(self.tracked.run.state)

    @property
    def footer(self) -> tuple[str, ...]:
        return "up", "space", "f", "v", "escape", "?"

    def view(self, eager: bool) -> View:
        self.update_scenes(eager)
        tracked, score = self.tracked, self._score

        def panel(width: int, height: int) -> list[Row]:
            explained = step.explained(tracked, width) if score.moves else []
            return [progress.counts(tracked, width), BLANK, *self._scores(), BLANK, *explained]

        told = "The arrow keys move the agent, and it learns from you. Space hands it back."
        if tracked.run.mdp.actions > 4:
            told = "Arrows move the agent, and 7 9 1 3 go diagonally. Space hands it back."
        if tracked.task.maze is None:
            told = "← and → take an action that may lead that way, and ↓ any. Space hands it back."
        if score.over:
            told = (
                f"Your return was {number(score.return_)}. Drive on, or press space to hand back."
            )
        picture = self.picture(tracked, f"you drive: {self.view_title(tracked)}")
        return View([picture], panel, told)

    def _scores(self) -> list[Row]:
        tracked, score, unknown = self.tracked, self._score, progress.UNKNOWN
        best = number(tracked.truth.optimum.values[score.origin]) if tracked.truth else unknown
        distance = int(tracked.run.mdp.distance[score.origin])
        lately = [tracked.latest(column) for column in ("return", "steps")]
        rows = [
            ["", "return", "moves"],
            ["you", number(score.return_), str(score.moves)],
            [
                "learner, lately",
                *(number(each.mean()) if len(each) else unknown for each in lately),
            ],
            ["best possible", best, str(distance) if distance > 0 else unknown],
        ]
        return [heading("score"), table(rows)]

    async def clicked(self, state: int, dragged: bool) -> None:
        here = self.tracked.run.state
        if self.tracked.task.maze is None:
            self.move("left" if state < here else "right" if state > here else "down")
            return
        for direction in DIRECTIONS[: self.tracked.run.mdp.actions]:
            if self.moved(here, direction) == state and (state != here or direction == "5"):
                self.move(direction)
                return

    @key("up down left right", "Move", "Move the agent; or click a cell next to it.")
    def move(self, pressed: str) -> None:
        if self._score.over:
            self._score = Score(self.tracked.run.state)
        run = self.tracked.run
        action = DIRECTIONS.index(pressed) if run.task.maze else _leading(run, pressed)
        self._score.add(self.tracked.step(action), run.settings.gamma)

    @key("7 9 1 3 5", "King's move", "With `--moves king`, go as on a number pad. 5 stays put.")
    def move_like_a_king(self, pressed: str) -> None:
        if self.tracked.task.maze and DIRECTIONS.index(pressed) < self.tracked.run.mdp.actions:
            self.move(pressed)
        else:
            self.controller.say("This world has no such move. Change moves in the settings.")

    @key("space", "Hand back", "Let the learner take over, and train.")
    async def hand_back(self) -> None:
        self.back()
        await self.controller.home.press("space")

    @key("escape d", "Back", "Stop driving.")
    def back(self) -> None:
        super().back()
