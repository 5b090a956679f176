"""Results go to stdout; progress and complaints go to stderr."""

import json
import math
import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TextIO

lazy from rich.console import Console

from engine.support.wording import printable
from tui.style.ascii import shows_unicode, to_ascii
from tui.style.theme import MONO, Ink, Theme, sgr
lazy from tui.style import text
lazy from tui.style.text import Row


class Output:
    """It keeps hold of stdout, so that `sys.stdout` can take a learner's prints elsewhere."""

    def __init__(self, ascii: bool) -> None:
        self.stream: TextIO = sys.stdout
        ascii = ascii or not shows_unicode(self.stream)
        self.theme = (
            Theme.detect(dark=None, ascii=ascii)
            if self.stream.isatty()
            else Theme(MONO, ascii=ascii)
        )

    def report_on_stderr(self) -> None:
        self.stream = sys.stderr
        self.theme = self.theme if self.stream.isatty() else replace(self.theme, depth=MONO)

    def write(self, text: str, end: str = "\n") -> None:
        """Text that is already safe."""
        self.stream.write(text + end)

    def text(self, text: str) -> str:
        """Safe to print here."""
        return (
            to_ascii(printable(text, keep="\n")) if self.theme.ascii else printable(text, keep="\n")
        )

    def styled(self, text: str, ink: int | None = None, paper: int | None = None) -> str:
        """In colour, if this is a terminal. With no ink, it is bold."""
        if self.theme.mono:
            return self.text(text)
        codes = ["1" if ink is None else sgr(self.theme.colours[ink])]
        codes += [] if paper is None else [sgr(self.theme.colours[paper], background=True)]
        return f"\x1b[{';'.join(codes)}m{self.text(text)}\x1b[m"

    def say(self, text: str = "") -> None:
        self.write(self.text(text))

    def heading(self, text: str) -> None:
        self.write(self.styled(text))

    def fact(self, label: str, text: str) -> None:
        self.write(self.styled(f"{label:<15}", Ink.MUTED) + self.text(text))

    def table(self, rows: Sequence[Sequence[str]], left: int = 1) -> None:
        """Aligned columns under a heading row; the first `left` of them flush left."""

        text.THEME.set(self.theme)
        header, *body = rows
        widest = sum(max(map(len, column)) + 2 for column in zip(*rows, strict=True)) - 2
        tight = self.stream.isatty() and widest > shutil.get_terminal_size().columns
        titles = [text.strong(text.in_two(each) if tight else each) for each in header]
        self.show([text.table([titles, *body], gap=1 if tight else 2, left=left)])

    def show(self, rows: Sequence[Row]) -> None:
        """Never wrapped or cut, so that a pipe gets every figure whole."""

        console = Console(
            width=10**5,
            force_terminal=not self.theme.mono,
            color_system=None if self.theme.mono else "256",
        )
        with console.capture() as captured:
            for row in rows:
                console.print(row)
        for each in captured.get().splitlines():
            self.write(each.rstrip())

    def progress(self, text: str) -> None:
        self.aside(to_ascii(text) if self.theme.ascii else text)

    def complain(self, text: str) -> None:
        self.aside(f"{self.text(text)}\n")

    def aside(self, text: str) -> None:
        """Onto stderr, if anyone is still there. Work goes on when its terminal has closed."""
        try:
            print(text, end="", file=sys.stderr, flush=True)
        except OSError:
            discard(sys.stderr)


class Aside:
    """Stands in for `sys.stdout`, and passes what is printed on to stderr."""

    def __init__(self, out: Output) -> None:
        self._out = out

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr, name)

    def write(self, text: str) -> int:
        self._out.aside(text)
        return len(text)


def discard(stream: TextIO) -> None:
    """Send what is left in a broken stream nowhere, or exit would fail to flush it again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def strict_json(value: Any) -> str:
    """JSON has no NaN or infinity, so those become null."""
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(_finite(value))


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
