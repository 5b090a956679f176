"""The link: what it relies on in Textual, the bytes that it sends, and how fast it sends them."""

import inspect
import random
from importlib.metadata import version

import pyte
import pytest
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers._writer_thread import WriterThread
from textual.drivers.linux_driver import LinuxDriver
from textual.events import CursorPosition
from textual.screen import Screen

from tui.style.theme import Theme
from tui.terminal.pacing import BLIND_RATE, Pacer
from tui.terminal.wire import Wire

RELIED_ON = [
    (App._display, "screen: Screen, renderable:"),
    (App.__init__, "self._sync_available"),
    (App.__init__, "self.get_driver_class()"),
    (Screen._compositor_refresh, "app._display(self, update)"),
    (Screen._update_timer.fget, "UPDATE_PERIOD"),
    (LayoutUpdate.__init__, "self.strips = strips"),
    (ChopsUpdate.render_segments, "for y, x1, x2 in self.spans"),
    (ChopsUpdate.render_segments, "line = chops[y]"),
    (LinuxDriver.start_application_mode, "self._writer_thread = WriterThread(self._file)"),
    (LinuxDriver._run_input_thread, "self.run_input_thread()"),
    (LinuxDriver.stop_application_mode, "self.disable_input()"),
    (LinuxDriver.disable_input, "self.exit_event.set()"),
    (WriterThread.__init__, "self._queue"),
]


@pytest.mark.parametrize(("function", "source"), RELIED_ON)
def test_textual_still_has_the_insides_that_the_link_uses(function, source):
    assert source in inspect.getsource(function), (
        f"Textual {version('textual')} breaks tui/terminal/link.py"
    )


def test_textual_still_reports_the_cursor():
    assert [type(each) for each in XTermParser().feed("\x1b[3;4R")] == [CursorPosition]


def test_frames_of_any_size_add_up_to_the_wanted_screen():
    dice, wire, screen = random.Random(0), Wire(Theme()), pyte.Screen(20, 6)
    wire.resize(20, 6)
    stream = pyte.Stream(screen)
    stream.feed("\x1b[?7l")
    for _ in range(200):
        styles = (
            Style(
                color=f"color({dice.randrange(16, 20)})",
                bgcolor=dice.choice(["red", None]),
                bold=dice.random() < 0.3,
            )
            for _ in range(5)
        )
        wire.put(
            0,
            dice.randrange(6),
            [Segment(dice.choice(["ab→ ", "    ", "迷路"]), each) for each in styles],
            0,
            20,
        )
        stream.feed(wire.frame(dice.choice([10, 60, 500]), [(4, 1, 8, 4)], [2]))
    while wire.behind:
        stream.feed(wire.frame(40))
    for y, row in enumerate(wire.wanted):
        for x, cell in enumerate(row):
            shown = screen.buffer[y][x]
            assert shown.data == cell.text
            assert not cell.text or (shown.bg == "red", shown.bold) == (
                cell.paper == "41",
                cell.effects == ";1",
            )
    assert wire.frame(1000) == ""


def test_text_goes_before_the_maze():
    wire = Wire(Theme())
    wire.resize(40, 10)
    wire.frame(10**6)
    for y in range(10):
        wire.put(0, y, [Segment("m" * 30 + ("PAUSED" if y == 9 else ""))], 0, 40)
    assert "PAUSED" in wire.frame(60, [(0, 0, 30, 10)])


def flood(pacer, rate, round_trip, seconds, stall=(0, 0)):
    """Send all that is allowed over a simulated link. Gives each frame's time, size and delay."""
    free_at, answers, frames = 0.0, [round_trip], []
    pacer.sent(0.0, 0, pacer.asks)
    for now in (tick / 500 for tick in range(1, 500 * seconds)):
        while answers and answers[0] <= now and pacer.trust_answers:
            pacer.answered(answers.pop(0))
        if size := min(pacer.allowance(now), 50_000):
            free_at = max(free_at, stall[1] if stall[0] <= now < stall[1] else now) + size / rate
            answers += [free_at + round_trip] * pacer.asks
            pacer.sent(now, size, pacer.asks)
            frames.append((now, size, free_at - now))
    return frames


@pytest.mark.parametrize(("rate", "round_trip"), [(32_000, 0.04), (32_000, 0.3), (1_000_000, 0.02)])
def test_the_pacer_fills_the_link_without_queueing(rate, round_trip):
    steady = [each for each in flood(Pacer(True), rate, round_trip, 20) if each[0] > 10]
    assert sum(size for _, size, _ in steady) / 10 > 0.6 * rate
    assert max(delay for _, _, delay in steady) < 0.06 + round_trip / 2


def test_the_pacer_sends_next_to_nothing_into_a_stall_and_then_recovers():
    frames = flood(Pacer(True), 32_000, 0.04, 15, stall=(5, 10))
    assert sum(size for now, size, _ in frames if 5 <= now < 10) < 4000
    assert sum(size for now, size, _ in frames if now > 13) > 40_000


def test_without_answers_the_pacer_keeps_to_a_budget():
    sent = sum(size for _, size, _ in flood(Pacer(False), 10**9, 0, 10))
    assert sent == pytest.approx(10 * BLIND_RATE, rel=0.05)
