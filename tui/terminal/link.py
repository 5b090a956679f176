"""The hook into Textual's insides: its frames are diverted to `Wire`, and paced by `Pacer`.

`tests/test_link.py` and `tests/test_terminal.py` fail if a new Textual changes what is used here.
"""

import asyncio
import codecs
import os
import sys
import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import textual.screen
from textual import constants, events
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen

from tui.style.theme import Theme
from tui.terminal import system
from tui.terminal.incoming import Incoming
from tui.terminal.keyboard import messages_of
from tui.terminal.pacing import Pacer
from tui.terminal.wire import Box, Wire

if TYPE_CHECKING:
    from textual.drivers.linux_driver import LinuxDriver as _Base
else:
    _Base = object

_WHERE_IS_THE_CURSOR = "\x1b[6n"
_RETRY = 0.012

# Frames are paced here, so a key need not also wait for Textual's own sixtieth of a second.
textual.screen.UPDATE_PERIOD = 0.002  # type: ignore[misc]
# Its smooth scrolling has the mouse reported in pixels, and never switches that off again.
constants.SMOOTH_SCROLL = False  # type: ignore[misc]


class LinkedApp(App[None], inherit_bindings=False):
    """An app that sends only the cells that changed, and only as fast as they arrive."""

    def __init__(self, theme: Theme) -> None:
        self.wire = Wire(theme)
        self.pacer = Pacer(trust_answers=not {"TMUX", "STY", "ZELLIJ"} & set(os.environ))
        self.drawing = False
        self._pacer_lock = threading.Condition()  # answers are counted on the input thread
        self.watchdog: threading.Timer | None = None
        self._keyed_at = 0.0
        self._retry: asyncio.TimerHandle | None = None
        super().__init__(ansi_color=True)

    def bulk(self) -> tuple[Sequence[Box], Sequence[int]]:
        """Pictures, which can catch up after the text; and the rows in them that matter most."""
        return (), ()

    def hung_up(self) -> None:
        """The terminal has gone."""

    def get_driver_class(self) -> type[Driver]:
        return type("LinkedDriver", (_Linked, super().get_driver_class()), {})

    def note_key(self) -> None:
        """What is drawn next answers a key, so it may jump the queue."""
        self._keyed_at = time.monotonic()

    def _display(self, screen: Screen[Any], renderable: Any) -> None:
        if isinstance(renderable, LayoutUpdate):
            width, height = renderable.region.size
            if (width, height) != self.wire.size:
                self.wire.resize(width, height)
                self.pacer.repainting()
            for y, strips in enumerate(renderable.strips):
                self.wire.put(0, y, [each for strip in strips for each in strip], 0, width)
        elif isinstance(renderable, ChopsUpdate):
            for y, left, right in renderable.spans:
                for x, strip in renderable.chops[y].items():
                    if strip is not None and x < right and x + strip.cell_length > left:
                        self.wire.put(x, y, list(strip), left, right)
        self.flush(urgent=time.monotonic() - self._keyed_at < 0.1)
        self.post_display_hook()

    def flush(self, urgent: bool = False) -> None:
        """Send what the link has room for, and come back for the rest."""
        if self._retry is not None:
            self._retry.cancel()
        if not (self.drawing and self.wire.behind):
            return
        with self._pacer_lock:
            allowance = self.pacer.allowance(time.monotonic(), urgent)
        # SSH shows nothing of a packet until it has all of it, so a key's answer travels light.
        if allowance and (frame := self.wire.frame(allowance, *self.bulk(), text_only=urgent)):
            self.send(frame)
        if self.wire.behind:
            self._retry = asyncio.get_running_loop().call_later(_RETRY, self.flush)

    def send(self, frame: str) -> None:
        assert self._driver is not None
        with self._pacer_lock:
            asks = self.pacer.asks
            self.pacer.sent(time.monotonic(), len(frame.encode()), asks)
        if self._sync_available and len(frame) > 1000:
            frame = f"\x1b[?2026h{frame}\x1b[?2026l"
        self._driver.write(frame + _WHERE_IS_THE_CURSOR if asks else frame)

    def note_answer(self) -> None:
        with self._pacer_lock:
            self.pacer.answered(time.monotonic())
            self._pacer_lock.notify_all()

    @property
    def patience(self) -> float:
        """How long answers that are owed may take."""
        return 0.25 + 2 * min(1.0, self.pacer.round_trip) if self.pacer.answering else 0.05

    def await_answers(self) -> None:
        with self._pacer_lock:
            self._pacer_lock.wait_for(lambda: not self.pacer.owed, self.patience)

    def exit_soon(self, status: int) -> None:
        """Exit in good order if the terminal lets us, and at once if it has stalled."""
        if self.drawing:
            self.watchdog = threading.Timer(self.patience + 0.4, os._exit, [status])
            self.watchdog.daemon = True
            self.watchdog.start()
        self.drawing = False
        self.exit(return_code=status)


class _Linked(_Base):
    """Mixed into the driver for this system."""

    _app: LinkedApp

    def start_application_mode(self) -> None:
        self._file = sys.__stdout__  # Textual draws on stderr, even where that is redirected
        # The kitty protocol makes a key of Shift, and ties Ctrl+C to the keyboard's layout. It is
        # not asked for, but is still understood, in case another program has left it on.
        constants.DISABLE_KITTY_KEY = True  # type: ignore[misc]
        super().start_application_mode()  # type: ignore[no-untyped-call]
        if self._writer_thread is not None:
            self._writer_thread._queue.maxsize = 0  # a full queue would block the event loop
            self._app.wire.forget()
            self._app.pacer.repainting()
            self._app.drawing = True
            self._app.send("")  # times the empty link
            self._loop.call_soon_threadsafe(self._app.flush)

    def disable_input(self) -> None:
        self._app.drawing = False
        self._app.await_answers()
        super().disable_input()

    def stop_application_mode(self) -> None:
        self.write("\x1b[0m")
        super().stop_application_mode()

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.CursorPosition):
            self._app.note_answer()
            if self._app.wire.behind:
                self._loop.call_soon_threadsafe(self._app.flush)
        else:
            super().process_message(message)

    def run_input_thread(self) -> None:
        """Textual's own loop spins at the end of input, and dies of a stray byte."""
        # The driver has not asked for the kitty protocol. The parser reads the same switch.
        constants.DISABLE_KITTY_KEY = False  # type: ignore[misc]
        incoming, decoder = Incoming(), codecs.getincrementaldecoder("utf-8")("ignore")
        pacer = self._app.pacer
        while not self.exit_event.is_set():
            typed = system.read_terminal(self.fileno, 0.03)
            if typed is None:
                self._loop.call_soon_threadsafe(self._app.hung_up)
                return
            owed = pacer.answering and pacer.owed > 0
            for each in incoming.feed(decoder.decode(typed), time.monotonic(), reply_owed=owed):
                for message in messages_of(each):
                    self.process_message(message)
