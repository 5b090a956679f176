"""The Textual app: it joins the controller to the screen, the keyboard and the process."""

import asyncio
import contextlib
import gc
import os
from collections.abc import Callable, Sequence

from textual import events

from tui.controller import Controller
from tui.modes.home import Home
from tui.screen import MainScreen
from tui.state import autosave, stuck
from tui.state.jobs import BackgroundJobs
from tui.state.playback import Playback
from tui.state.session import Session
from tui.style.lines import ASCII
from tui.style.theme import Ink, Look
from tui.terminal import system
from tui.terminal.link import LinkedApp
from tui.terminal.wire import Box

_ALIASES = {" ": "space", "=": "+", "_": "-"}
_HUNG_UP = 1


class QmazeApp(LinkedApp, inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "qmaze"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, session: Session, look: Look, speed: float | None = None) -> None:
        super().__init__(look.ascii)
        self.look = look
        self.controller = Controller(
            session, Playback(speed), BackgroundJobs(self._deliver), self, Home
        )
        self.autosave = autosave.Autosave(session)
        self.main_screen = MainScreen(self.controller)
        self.opening: Callable[[Controller], None] = lambda controller: None
        self._leaving = False

    def get_default_screen(self) -> MainScreen:
        return self.main_screen

    def on_mount(self) -> None:
        self._events = asyncio.get_running_loop()
        if not self.is_headless:
            system.on_termination(self._terminated)
        self.run_worker(self.controller.playback.drive(self.controller))
        self.set_interval(autosave.EVERY, self._save_in_passing)
        self.opening(self.controller)
        self.redraw()
        self.call_after_refresh(gc.freeze)

    def redraw(self, eager: bool = True) -> None:
        if not self._leaving:
            ASCII.set(self.look.ascii)
            self.main_screen.show(self.look, eager)

    def bulk(self) -> tuple[Sequence[Box], Sequence[int]]:
        return self.main_screen.bulk()

    def on_key(self, event: events.Key) -> None:
        self.note_key()
        self._press(event.character if event.is_printable and event.character else event.key)

    def on_paste(self, event: events.Paste) -> None:
        if self.controller.dialog and self.controller.dialog.types_text:
            for character in filter(str.isprintable, event.text[:300]):
                self._press(character)

    def _press(self, key: str) -> None:
        typing = self.controller.dialog and self.controller.dialog.types_text and key != " "
        if not self._leaving:
            changes = self.controller.session.changes
            self.controller.press(key if typing else _ALIASES.get(key, key))
            if (
                self.controller.session.changes != changes
                and self.controller.session.run.algorithm.own
            ):
                self._save_in_passing()  # the learner's next step may end the process

    def on_resize(self) -> None:
        self.call_later(self.redraw)

    def _deliver(self, finish: Callable[[], None]) -> None:
        """From a job's thread. While training, the next frame will show the result."""

        def arrive() -> None:
            finish()
            if not self.controller.playback.running:
                self.redraw()

        with contextlib.suppress(RuntimeError):  # the app has already closed
            self._events.call_soon_threadsafe(self.call_later, arrive)

    def _save_in_passing(self) -> None:
        def tell(_: None) -> None:
            if self.autosave.problem and self.autosave.problem != known:
                self.controller.say(self.autosave.problem, Ink.WARN)

        job, known = self.controller.jobs["autosave"], self.autosave.problem
        if not (self.controller.held or job.busy) and (write := self.autosave.prepare()):
            job.start(write, tell)

    def _save_at_last(self) -> None:
        self._leaving = True
        self.controller.wind_down()
        self.controller.jobs["session"].wait(stuck.LIMIT + 1.5)
        if not self.controller.held:
            self.autosave.save_now()

    def leave(self, status: int = 0) -> None:
        if not self._leaving:
            self._save_at_last()
            self.exit_soon(status)

    def _terminated(self, signal: int) -> None:
        if signal == _HUNG_UP and not os.isatty(1):
            self.hung_up()
        self.leave(128 + signal)

    def hung_up(self) -> None:
        self._save_at_last()
        os._exit(128 + _HUNG_UP)
