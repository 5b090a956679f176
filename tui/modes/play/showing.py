"""Leading the learner by hand: a `show` level."""

from dataclasses import replace

from engine.game.answer import STEPS
from tui.modes.base import DIRECTIONS
from tui.modes.play.board import BoardLevel
from tui.style.text import BLANK, Row, muted, spread, strong


class Showing(BoardLevel):
    def controls(self, width: int) -> list[Row]:
        most = self.level.longest_walk
        left = spread(muted("your moves"), strong(f"{most - len(self.answer.walk)} of {most} left"))
        knobs = super().controls(width)
        return [left, BLANK, *knobs] if knobs else [left]

    def guidance(self) -> str:
        if self.at_the_knobs:
            return super().guidance()
        return "The arrow keys lead it, and u takes a move back. space lets go."

    def on_the_board(self, direction: str) -> None:
        self.give(replace(self.answer, walk=self.answer.walk + STEPS[DIRECTIONS.index(direction)]))
