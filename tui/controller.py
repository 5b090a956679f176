"""What is on screen and what each key does, with no Textual in sight."""

import gc
import time
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, TypeVar

from engine.errors import QmazeError, Stuck
from tui.dialogs import Dialog
from tui.keys import keys_of
from tui.state.jobs import BackgroundJobs
from tui.state.playback import Playback
from tui.state.session import Session
from tui.state.tracked_run import LARGE
from tui.style.theme import Ink, Look

if TYPE_CHECKING:
    from tui.modes.base import Mode

Result = TypeVar("Result")
PATIENCE = 0.03  # a change that takes longer goes on behind a notice


class Shell(Protocol):
    """What the controller needs from the app around it."""

    look: Look

    def redraw(self, eager: bool = True) -> None: ...
    def leave(self) -> None: ...
    def action_suspend_process(self) -> None: ...
    def copy_to_clipboard(self, text: str) -> None: ...


class Controller:
    def __init__(
        self,
        session: Session,
        playback: Playback,
        jobs: BackgroundJobs,
        shell: Shell,
        home: Callable[["Controller"], "Mode"],
    ) -> None:
        self.session, self.playback, self.jobs, self.shell = session, playback, jobs, shell
        self.dialog: Dialog | None = None
        self.impatient = False  # a long job that can stop early should
        self.message: tuple[str, int] | None = None  # shown in place of the verdict until a key
        self.last_hang, self._read_by = "", 0.0
        self.mode = self.home = home(self)
        self._typed_ahead: deque[Callable[[], None]] = deque(maxlen=200)

    @property
    def held(self) -> bool:
        """While a job has the session, nothing else may touch it."""
        return self.jobs["session"].busy

    @property
    def crowded(self) -> bool:
        return self.jobs.busy

    def press(self, key: str) -> None:
        self.impatient = self.held and key in ("escape", "space")
        may_be_text = self._typed_ahead or (self.dialog and self.dialog.types_text)
        if key == "ctrl+c" or (key == "q" and not may_be_text):
            self.shell.leave()
        elif key == "ctrl+z":
            self.shell.action_suspend_process()
        else:
            self.act(lambda: self._dispatch(key))

    def act(self, action: Callable[[], None]) -> None:
        """Do what the user asked for: now, or in its turn if a job has the session."""
        self._typed_ahead.append(action)
        if self.held and self.message:
            self.say(self.message[0] + ".", Ink.ACCENT)  # a sign that the key was heard
        self._catch_up()

    def wind_down(self) -> None:
        self.impatient = True
        self.playback.pause()
        self._typed_ahead.clear()

    def _catch_up(self) -> None:
        while self._typed_ahead and not self.held:
            if time.monotonic() > self._read_by:
                self.message = None
            try:
                self._typed_ahead.popleft()()
            except QmazeError as error:
                self.fail(error)
        if self.dialog and self.dialog.done:
            self.dialog = None
        self.redraw()

    def _dispatch(self, key: str) -> None:
        if self.dialog and not self.dialog.done:
            if key == "escape":
                self.dialog = None
            elif key == "q" and not self.dialog.types_text:
                self.shell.leave()
            else:
                self.dialog.press(key)
            return
        for each in keys_of(type(self.mode)):
            if key in each.names:
                self.mode.before_key(key)
                method = getattr(self.mode, each.method)
                if each.takes_key:
                    method(key)
                else:
                    method()
                return
        self.mode.other_key(key)

    def open(self, mode: "Mode") -> None:
        self.playback.pause()
        self.mode = mode

    def say(self, text: str, ink: int = Ink.TEXT) -> None:
        self.message = text, ink

    def fail(self, error: Exception) -> None:
        """Stop and say why, if it is something that a user can cause."""
        if not isinstance(error, QmazeError):
            raise error
        self.playback.pause()
        self.say(str(error), Ink.BAD)
        if isinstance(error.__cause__, Stuck):
            # Keys that were pressed at the frozen screen must not wipe this away unread.
            self.last_hang, self._read_by = str(error), time.monotonic() + 0.5

    def change_session(
        self,
        doing: str,
        work: Callable[[], Result],
        then: Callable[[Result], object] = lambda _: None,
        failed: Callable[[Exception], None] | None = None,
    ) -> None:
        """Change the session. In a large maze that takes a while, so it is done on a thread."""
        waited = finished = False

        def finish(outcome: Callable[[], object]) -> None:
            nonlocal finished
            self.message, finished = None, True
            if waited and self.session.run.mdp.states > LARGE:
                gc.freeze()
            gc.enable()
            outcome()
            if waited:
                self._catch_up()

        gc.disable()  # a large table makes each collection a long pause, so it is kept out of them
        job = self.jobs["session"]
        job.start(
            work,
            lambda result: finish(lambda: then(result)),
            lambda error: finish(lambda: (failed or self.fail)(error)),
        )
        job.wait(PATIENCE)
        if not finished:
            waited = True
            self.say(f"{doing}…", Ink.ACCENT)

    def pace(self, chosen: float | None) -> float:
        return min(chosen or self.mode.pace(), self.mode.fastest)

    def advance(self, steps: int) -> None:
        try:
            self.mode.advance(steps)
        except QmazeError as error:
            self.fail(error)

    def redraw(self) -> None:
        self.shell.redraw(eager=not self.playback.moving)
