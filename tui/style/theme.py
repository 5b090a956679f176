"""Colours, by what they mean, for each kind of terminal and for light and dark."""

import math
import os
import re
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property

import numpy as np
lazy from rich.console import Console

Colour = int | str | None  # a palette entry, "#rrggbb", or the terminal's own


class Ink(IntEnum):
    """What a colour is for. Three ramps follow these in `Theme.colours`."""

    PAPER = 0
    TEXT = auto()
    MUTED = auto()
    FAINT = auto()
    ACCENT = auto()
    GOOD = auto()
    WARN = auto()
    BAD = auto()
    SKY = auto()
    PINK = auto()
    BAR = auto()
    CHOSEN = auto()
    WALL = auto()
    ICE = auto()
    FROST = auto()
    AGENT = auto()
    CURSOR = auto()
    GOAL = auto()
    HAZARD = auto()
    BLACK = auto()
    WHITE = auto()


# In each ramp lightness runs one way, so none depends on telling hues apart. DIM tints arrows;
# the others are the ground of a cell.
DIM, LIT, HEAT = range(24, 32), range(32, 68), range(68, 92)
MONO, ANSI, PALETTE, TRUECOLOR = 0, 16, 256, 1 << 24
_DEPTHS = {None: MONO, "standard": ANSI, "windows": ANSI, "256": PALETTE, "truecolor": TRUECOLOR}
# Rich goes by the end of TERM, and SSH does not pass on the COLORTERM that these terminals set.
_MORE_THAN_RICH_KNOWS = "256", "direct", "alacritty", "contour", "foot", "ghostty", "rio", "wezterm"

# The 256-colour entries are picked by hand: a computed ramp collapses there to a few greys. A
# command prints on the terminal's own background, so its inks must show on either.
_KINDS = (
    (PALETTE, True),
    (PALETTE, False),
    (PALETTE, None),
    (ANSI, True),
    (ANSI, False),
    (ANSI, None),
)
# fmt: off
_INKS: dict[Ink, tuple[Colour, ...]] = {
    #             256 colours           16 colours
    #             dark light either     dark light either
    Ink.PAPER:  (233, 231, 233,        0, 15, 0),
    Ink.TEXT:   (253, 235, None,       7, 0, None),
    Ink.MUTED:  (246, 241, 243,        7, 0, None),
    Ink.FAINT:  (240, 248, 244,        8, 8, 8),
    Ink.ACCENT: (215, 166, 166,        3, 5, 5),
    Ink.GOOD:   (114, 28, 28,          2, 2, 2),
    Ink.WARN:   (221, 130, 130,        11, 1, 1),
    Ink.BAD:    (203, 160, 196,        9, 1, 1),
    Ink.SKY:    (75, 26, 32,           6, 4, 6),
    Ink.PINK:   (212, 162, 163,        13, 5, 13),
    Ink.BAR:    (235, 254, 235,        0, 7, 0),
    Ink.CHOSEN: (238, 223, 238,        4, 14, 4),
    Ink.WALL:   (237, 251, 237,        8, 8, 8),
    Ink.ICE:    (24, 153, 24,          6, 6, 6),
    Ink.FROST:  (67, 74, 67,           6, 6, 6),
    Ink.AGENT:  (51, 45, 51,           6, 6, 6),
    Ink.CURSOR: (120, 120, 120,        2, 2, 2),
    Ink.GOAL:   (231, 235, 231,        7, 0, 7),
    Ink.HAZARD: (52, 217, 52,          1, 1, 1),
    Ink.BLACK:  (16, 16, 16,           0, 0, 0),
    Ink.WHITE:  (231, 231, 231,        15, 15, 15),
}
# fmt: on
EMBER = 53, 54, 55, 90, 126, 162, 168, 204, 209, 215, 221, 229
_RAMPS: dict[int, tuple[list[Colour], ...]] = {
    PALETTE: ([60, 61, 67], [*EMBER], [234, 235, 60, 61, 67, 68, 111, 153]),
    ANSI: ([8], [5, 5, 5, 13, 3, 11], [4, 12, 7]),
}
_HEAT_ON_WHITE: list[Colour] = [255, 254, 189, 153, 111, 68, 61, 54]
_LIGHT_ANSI = {2, 3, 6, 7, 10, 11, 13, 14, 15}


@dataclass(frozen=True)
class Theme:
    depth: int = PALETTE
    dark: bool | None = True  # None is on the terminal's own background, which may be either
    ascii: bool = False
    braille: bool = True
    dimmed: bool = False  # behind a dialog

    @classmethod
    def detect(cls, *, dark: bool | None = True, ascii: bool = False) -> Theme:
        term = os.environ.get("TERM", "")
        depth = _DEPTHS[Console(force_terminal=True).color_system]
        if os.environ.get("NO_COLOR") or re.match(r"vt\d", term):
            depth = MONO
        elif depth == ANSI and any(word in term for word in _MORE_THAN_RICH_KNOWS):
            depth = PALETTE
        return cls(depth, dark, ascii, braille=not re.match(r"linux|vt\d", term))

    @property
    def mono(self) -> bool:
        return self.depth == MONO

    @cached_property
    def colours(self) -> list[Colour]:
        """A colour for each Ink, and for each step of the ramps."""
        colours: list[Colour] = [None] * HEAT.stop
        if self.mono:
            return colours
        depth = min(self.depth, PALETTE)
        colours[: len(Ink)] = (_INKS[ink][_KINDS.index((depth, self.dark))] for ink in Ink)
        for steps, stops in zip((DIM, LIT, HEAT), _RAMPS[depth], strict=True):
            if steps is HEAT and depth == PALETTE and self.dark is False:
                stops = _HEAT_ON_WHITE
            if self.depth == TRUECOLOR:
                ramp = _blend(stops, len(steps))
            else:
                ramp = [stops[step * len(stops) // len(steps)] for step in range(len(steps))]
            colours[steps.start : steps.stop] = ramp
        if self.dimmed and depth == PALETTE:
            return [each and _greyed(each, bool(self.dark)) for each in colours]
        return colours

    @cached_property
    def readable_on(self) -> list[int]:
        """For each colour, black or white: whichever shows up on it."""
        return [Ink.BLACK if _is_light(colour) else Ink.WHITE for colour in self.colours]


def sgr(colour: Colour, background: bool = False) -> str:
    """The shortest escape parameters that select a colour."""
    base = 40 if background else 30
    if colour is None:
        return str(base + 9)
    if isinstance(colour, str):
        return "{};2;{};{};{}".format(base + 8, *rgb(colour))
    if colour < 16:
        return str(base + colour if colour < 8 else base + 52 + colour)
    return f"{base + 8};5;{colour}"


def rgb(colour: int | str) -> tuple[int, ...]:
    """Of "#rrggbb", or of a palette entry from 16 up."""
    if isinstance(colour, str):
        return tuple(bytes.fromhex(colour[1:]))
    if colour >= 232:
        return (8 + 10 * (colour - 232),) * 3
    levels = (colour - 16) // 36, (colour - 16) // 6 % 6, (colour - 16) % 6
    return tuple(level and 55 + 40 * level for level in levels)


def hex_of(colour: int | str) -> str:
    return "#" + bytes(rgb(colour)).hex()


def _is_light(colour: Colour) -> bool:
    if colour is None or (isinstance(colour, int) and colour < 16):
        return colour in _LIGHT_ANSI
    return _lightness(colour) > 0.2


def _lightness(colour: int | str) -> float:
    return float(np.dot((np.array(rgb(colour)) / 255) ** 2.2, (0.21, 0.72, 0.07)))


def _greyed(colour: int | str, dark: bool) -> int:
    """One of the few greys next to the paper's."""
    level = math.sqrt(_lightness(colour))
    return (
        233 + round(7 * (level - 0.05)) if dark else 231 if level > 0.99 else 250 + round(5 * level)
    )


def _blend(stops: list[Colour], count: int) -> list[Colour]:
    known = np.array([rgb(stop or 16) for stop in stops])
    at = np.linspace(0, len(stops) - 1, count)
    mixed = np.stack([np.interp(at, np.arange(len(stops)), channel) for channel in known.T], axis=1)
    return ["#" + bytes(each).hex() for each in mixed.round().astype(int).tolist()]
