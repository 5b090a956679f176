"""Playing blind against the learner: a `fog` level."""

from dataclasses import replace

from engine.errors import QmazeError
from engine.game.answer import STEPS, Answer
from engine.support.wording import count, number
from engine.training.run import Run
from tui.keys import Key, key
from tui.modes.base import DIRECTIONS, next_to
from tui.modes.play.showing import Showing
from tui.reports import scenes
from tui.state.tracked_run import TrackedRun
from tui.style.text import Row
from tui.widgets.maze.picture import Picture
from tui.widgets.panels import progress


class Fog(Showing):
    def before_a_try(self, answer: Answer) -> TrackedRun:
        """What the player has done. They see the cells that they stood on, or walked into."""
        learner, you = self.level.variants(answer)
        self._yours = TrackedRun(Run(learner.task()))
        self._seen = {self._yours.run.state}
        maze = self._yours.task.maze
        assert maze is not None
        for action in you.walk:
            step = self._yours.step(action)
            self._seen |= {step.next_state, next_to(maze, step.state, DIRECTIONS[action])}
        return self._yours

    @property
    def footer(self) -> tuple[str, ...]:
        return "up", "enter", "space", "h", "0", "escape", "?"

    def controls(self, width: int) -> list[Row]:
        run, recent = self._yours.run, self._yours.recent
        earned = run.history["reward"].sum() + run.episode.reward
        return [
            *super().controls(width),
            progress.figure(
                "that move paid", number(recent[-1].reward) if recent else progress.UNKNOWN
            ),
            progress.figure("in all", number(earned), count(run.goals, "goal")),
        ]

    def marked(self, picture: Picture) -> Picture:
        """The fog lifts only for a winner, so that another try is still a search."""
        if self.attempt and self.attempt.decided and self.attempt.result.stars:
            return picture
        yours = self.picture(self._yours, "fog")
        return replace(yours, scene=scenes.blank(yours.task.mdp), seen=frozenset(self._seen))

    def advance(self, steps: int) -> None:
        if self.attempt and self.attempt.decided and not self.attempt.result.stars:
            self.attempt.hurried = True
        super().advance(steps)

    def guidance(self) -> str:
        return "The arrow keys move you, and enter repeats your last lap. space stops early."

    def label(self, bound: Key) -> str:
        return "Stop" if "space" in bound.names and not self.attempt else super().label(bound)

    def try_it(self) -> None:
        if not self.answer.walk:
            raise QmazeError("You go first: move with the arrow keys.")
        super().try_it()

    @key("enter", "Lap", "From the start, walk your last episode again.")
    def enter(self) -> None:
        if self._yours.run.episode.length or not self.answer.walk:
            raise QmazeError("A lap can be repeated just after it ends.")
        lap = self.answer.walk[-int(self._yours.run.history["steps"][-1]) :]
        if len(lap) > (left := self.level.longest_walk - len(self.answer.walk)):
            raise QmazeError(f"Your last lap took {count(len(lap), 'move')}, and you have {left}.")
        for letter in lap:
            self.on_the_board(DIRECTIONS[STEPS.index(letter)])

    def on_the_board(self, direction: str) -> None:
        if self.attempt:
            raise QmazeError("That game is over. 0 starts another.")
        super().on_the_board(direction)
        if len(self.answer.walk) == self.level.longest_walk:
            self.try_it()

    def undo(self) -> None:
        raise QmazeError("In fog, a move cannot be taken back. 0 starts again.")
