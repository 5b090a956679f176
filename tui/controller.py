"""What is on screen, and doing what the user asks, with no Textual in sight."""

import asyncio
import gc
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from engine.errors import QmazeError, Stuck
from engine.training.run import Run
from tui.dialogs import Dialog
from tui.keys import Action, perform
from tui.mode import Mode
from tui.state.jobs import BackgroundJobs
from tui.state.playback import Playback
from tui.state.session import Session
from tui.state.tracked_run import LARGE
from tui.style.theme import Ink

PATIENCE = 0.03  # work that takes longer goes on behind a notice


class Shell(Protocol):
    """What the controller needs from the app around it."""

    @property
    def impatient(self) -> bool:
        """Whether the user has asked for the work in hand to stop."""

    def redraw(self, eager: bool = True) -> None: ...
    def leave(self) -> None: ...
    def hand_over(self, command: Sequence[str]) -> None:
        """Give the terminal to another program, until it ends."""

    def flip_theme(self) -> None: ...
    def scroll_reading(self, rows: int) -> None: ...
    def copy_to_clipboard(self, text: str) -> None: ...


class Controller:
    def __init__(
        self,
        session: Session,
        playback: Playback,
        jobs: BackgroundJobs,
        shell: Shell,
        home: Callable[[Controller], Mode],
        modes: Sequence[type[Mode]],
    ) -> None:
        self.session, self.playback, self.jobs, self.shell = session, playback, jobs, shell
        self.dialog: Dialog | None = None
        self.message: tuple[str, int] | None = None  # shown in place of the verdict until a key
        self.last_hang, self._read_by = "", 0.0
        self.modes = modes
        self.mode = self.home = home(self)

    @property
    def crowded(self) -> bool:
        return self.jobs.busy

    async def do(self, action: Action) -> None:
        """Do what the user asked for, and show what came of it."""
        if time.monotonic() > self._read_by:
            self.message = None
        try:
            await perform(action)
        except QmazeError as error:
            self.fail(error)
        self.redraw()

    def open(self, mode: Mode) -> None:
        self.playback.pause()
        self.mode = mode

    def say(self, text: str, ink: int = Ink.TEXT) -> None:
        self.message = text, ink

    def fail(self, error: QmazeError) -> None:
        """Stop and say why."""
        self.playback.pause()
        self.say(str(error), Ink.BAD)
        if isinstance(error.__cause__, Stuck):
            # Keys that were pressed at the frozen screen must not wipe this away unread.
            self.last_hang, self._read_by = str(error), time.monotonic() + 0.5

    @contextmanager
    def notice(self, doing: str) -> Iterator[None]:
        """Say what is being done, if it takes a while, as it does in a large maze."""

        def show() -> None:
            self.say(f"{doing}…", Ink.ACCENT)
            self.redraw()

        timer = asyncio.get_running_loop().call_later(PATIENCE, show)
        in_a_cycle = any(_may_hold_itself(each.run) for each in self.session.tracked_runs)
        gc.disable()  # a large table makes each collection a long pause, so it is kept out of them
        try:
            yield
        finally:
            timer.cancel()
            self.message = None
            if self.session.run.mdp.states > LARGE:
                if in_a_cycle:  # this frees the learners that were replaced before now
                    gc.unfreeze()
                    gc.collect()
                gc.freeze()
            gc.enable()

    def pace(self, chosen: float | None) -> float:
        return min(chosen or self.mode.pace(), self.mode.fastest)

    def advance(self, steps: int) -> None:
        try:
            self.mode.advance(steps)
        except QmazeError as error:
            self.fail(error)

    def redraw(self) -> None:
        self.shell.redraw(eager=not self.playback.moving)


def _may_hold_itself(run: Run) -> bool:
    """A user's learner may, and one with its own `choose` does. Only a collection frees those."""
    return run.algorithm.own or run.learner.chooser is not run.learner.exploration_rule
