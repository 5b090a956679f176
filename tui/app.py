"""The Textual app: it joins the controller to the screen, the keyboard and the process."""

import asyncio
import contextlib
import gc
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from textual import events
from textual.app import SuspendNotSupported
from textual.errors import NoWidget
from textual.widget import Widget

from engine.errors import QmazeError
from tui.controller import Controller
from tui.dialogs import Page, Question
from tui.input_queue import Input, InputQueue
from tui.keys import Action
from tui.modes.catalogue import MODES
from tui.modes.home import Home
from tui.screen import MainScreen
from tui.state import autosave, stuck
from tui.state.jobs import BackgroundJobs
from tui.state.playback import Playback
from tui.state.session import Session
from tui.style.stylesheet import for_textual
from tui.style.theme import Ink, Theme
from tui.terminal import system
from tui.terminal.link import LinkedApp
from tui.terminal.wire import Box

_ALIASES = {" ": "space", "=": "+", "_": "-"}
_HUNG_UP = 1


class QmazeApp(LinkedApp, inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "qmaze"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, session: Session, theme: Theme, speed: float | None = None) -> None:
        super().__init__(theme)
        self.animation_level = "none"  # each frame of an animation would cross the link
        self._wear(theme)
        self.controller = Controller(
            session, Playback(speed), BackgroundJobs(self._deliver), self, Home, MODES
        )
        self.autosave = autosave.Autosave(session)
        self.inputs = InputQueue()
        self.main_screen = MainScreen(self.controller, self.inputs.follow_up)
        self.opening: Callable[[Controller], object] = lambda controller: None
        self._leaving = self._winding_down = False

    def get_default_screen(self) -> MainScreen:
        return self.main_screen

    def on_mount(self) -> None:
        self._events = asyncio.get_running_loop()
        if not self.is_headless:
            system.on_termination(self._terminated)
        self.run_worker(self.controller.playback.drive(self.controller))
        self.set_interval(autosave.EVERY, self._save_in_passing)
        self.run_worker(self.inputs.serve(self._handle))
        self.inputs.follow_up(partial(self.opening, self.controller))
        self.call_after_refresh(gc.freeze)

    def redraw(self, eager: bool = True) -> None:
        if not self._leaving:
            self.main_screen.show(self.own_theme, eager)

    def flip_theme(self) -> None:
        self._wear(replace(self.own_theme, dark=not self.own_theme.dark))

    def hand_over(self, command: Sequence[str]) -> None:
        try:
            with self.suspend(), contextlib.suppress(KeyboardInterrupt):
                subprocess.run(command, stdout=sys.__stdout__, stderr=sys.__stderr__, check=False)
        except SuspendNotSupported:
            raise QmazeError("This terminal cannot be handed to an editor.") from None

    def _wear(self, theme: Theme) -> None:
        self.register_theme(textuals := for_textual(theme))
        self.own_theme, self.theme = theme, textuals.name

    def scroll_reading(self, rows: int) -> None:
        self.main_screen.page.scroll_relative(y=rows, animate=False)

    def bulk(self) -> tuple[Sequence[Box], Sequence[int]]:
        return self.main_screen.bulk()

    @property
    def impatient(self) -> bool:
        return self._winding_down or not {"escape", "space", "q"}.isdisjoint(
            self.inputs.waiting_keys
        )

    async def on_event(self, event: events.Event) -> None:
        hovers = isinstance(event, events.MouseMove) and not event.button
        if hovers or event.is_forwarded or not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)
        elif isinstance(event, events.Key) and event.key == "ctrl+c":
            self._wind_down(self.leave)
        elif isinstance(event, events.Key) and event.key == "ctrl+z":
            self.action_suspend_process()
        elif self._winding_down:
            return
        elif isinstance(event, events.Paste):
            first_line = "".join(event.text.strip().splitlines()[:1])
            self.inputs.add(events.Paste("".join(filter(str.isprintable, first_line))[:1000]))
        else:
            self.inputs.add(event)
            if isinstance(event, events.Key) and event.key == "q":
                self.set_timer(2, self._leave_if_kept_waiting)

    def simulate_key(self, key: str) -> None:
        """A click on a key's name. It acts in the click's turn, before anything typed since."""
        self.inputs.follow_up(events.Key(key, None))

    def _leave_if_kept_waiting(self) -> None:
        if self.inputs.waiting_keys[:1] == ["q"] and self.controller.dialog is None:
            self._wind_down(self.leave)

    async def _handle(self, event: Input) -> None:
        if self._leaving:
            return
        controller, changes = self.controller, self.controller.session.changes
        self.note_key()
        async with controller.playback.turn:
            if not isinstance(event, events.Event):
                await controller.do(event)
            elif action := self._action_for(event):
                await controller.do(action)
            elif self._is_for_textual(event):
                await self._hand_to_textual(event)
            await self.main_screen.show_dialog()
            if self.focused:
                await _settled(self.focused)
        if controller.session.changes != changes and controller.session.run.algorithm.own:
            self._save_in_passing()  # the learner's next step may end the process

    def _action_for(self, event: events.Event) -> Action | None:
        """A key goes straight to the mode, unless a dialog's controls are to have it."""
        if not isinstance(event, events.Key):
            return None
        key = event.character if event.is_printable and event.character else event.key
        if (dialog := self.controller.dialog) is None:
            for maze in self.main_screen.mazes:
                maze.panned = False
            return partial(self.controller.mode.press, _ALIASES.get(key, key))
        if key == "escape":
            return partial(setattr, self.controller, "dialog", None)
        return self.leave if key == "q" and isinstance(dialog, Page | Question) else None

    def _is_for_textual(self, event: events.Event) -> bool:
        """While a dialog is open, the mouse does nothing outside it."""
        dialog = self.main_screen.dialog
        if dialog and isinstance(event, events.MouseEvent) and not self.mouse_captured:
            return dialog.region.contains_point(event.screen_offset)
        return True

    async def _hand_to_textual(self, event: events.Event) -> None:
        """Return once it, and the messages that it causes, have passed through every widget."""
        await super().on_event(event)
        target = self.mouse_captured or self.focused or self.screen
        if isinstance(event, events.MouseEvent) and not self.mouse_captured:
            with contextlib.suppress(NoWidget):
                target, _ = self.get_widget_at(*event.screen_offset)
        await _settled(target)
        await _settled(target)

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
        if not job.busy and (write := self.autosave.prepare()):
            job.start(write, tell)

    def leave(self, status: int = 0) -> None:
        if not self._leaving:
            self._leaving = True
            self.controller.playback.pause()
            self.autosave.save_now()
            self.exit_soon(status)

    def _wind_down(self, then: Callable[[], None]) -> None:
        """Give what was typed a little while to be done."""

        async def wait() -> None:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.inputs.idle.wait(), stuck.LIMIT + 1.5)
            then()

        self._winding_down = True
        self.run_worker(wait())

    def _terminated(self, signal: int) -> None:
        if signal == _HUNG_UP and not os.isatty(1):
            self.hung_up()
        else:
            self._wind_down(partial(self.leave, 128 + signal))

    def hung_up(self) -> None:
        def vanish() -> None:
            self.autosave.save_now()
            os._exit(128 + _HUNG_UP)

        self._wind_down(vanish)


async def _settled(widget: Widget) -> None:
    """Wait until it, and then each of its ancestors, has handled the messages that it now has."""
    for node in widget.ancestors_with_self:
        done = asyncio.Event()
        if node.call_later(done.set):
            await done.wait()
