"""Styled text as plain data. Cards are written in it, and the `Lines` widget draws it."""

import textwrap
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import NamedTuple

from engine.support.wording import printable
from tui.style.ascii import to_ascii
from tui.style.theme import Ink

ASCII = ContextVar("ASCII", default=False)  # set while a card is being written for such a terminal


def spelt(text: str) -> str:
    """Text as it will be drawn, which is longer where α must be spelt out."""
    return to_ascii(printable(text, keep="\n")) if ASCII.get() else printable(text, keep="\n")


class Span(NamedTuple):
    text: str
    ink: int = Ink.TEXT
    bold: bool = False
    paper: int | None = None
    click: str = ""  # the key that a click on it presses


GAP = Span("\t")  # stretches, to push what follows to the right edge
RULE = Span("\t─", Ink.FAINT)  # the same, drawn as a line

Line = tuple[Span, ...]
Card = Callable[[int, int], Sequence[Line]]  # lines for a given width and height


def line(*parts: Span | str) -> Line:
    return tuple(Span(part) if isinstance(part, str) else part for part in parts)


def muted(text: str) -> Span:
    return Span(text, Ink.MUTED)


def strong(text: str, ink: int = Ink.TEXT) -> Span:
    return Span(text, ink, True)


def badge(text: str, paper: int) -> Span:
    return Span(f" {text} ", Ink.PAPER, True, paper)


def heading(text: str, right: str = "") -> Line:
    return line(strong(f"{text} ", Ink.ACCENT), RULE, muted(f" {right}" if right else ""))


def wrapped(text: str, width: int, ink: int = Ink.TEXT) -> list[Line]:
    rows = (
        textwrap.wrap(each, max(1, width), break_on_hyphens=False) or [""]
        for each in spelt(text).split("\n")
    )
    return [line(Span(row, ink)) for paragraph in rows for row in paragraph]


def table(rows: Sequence[Sequence[str]], gap: int = 2) -> list[Line]:
    """Aligned columns under a muted heading row; the first flush left."""
    rows = [[spelt(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        tuple(
            Span(cell.rjust(width + gap) if k else cell.ljust(width), Ink.TEXT if n else Ink.MUTED)
            for k, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for n, row in enumerate(rows)
    ]


def fixed(lines: Sequence[Line]) -> Card:
    return lambda width, height: lines
