"""Colours, by what they mean, for each kind of terminal and for light and dark."""

import os
import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

Colour = int | str | None  # a palette entry, "#rrggbb", or the terminal's own


class Ink(IntEnum):
    """What a colour is for. Three ramps follow these in `Look.colours`."""

    PAPER = 0
    TEXT = 1
    MUTED = 2
    FAINT = 3
    ACCENT = 4
    GOOD = 5
    WARN = 6
    BAD = 7
    BAR = 8
    WALL = 9
    AGENT = 10
    TRAIL = 11
    GOAL = 12
    HAZARD = 13
    FOG = 14
    BLACK = 15
    WHITE = 16


# Ramps are given by their stops. In each, lightness rises, so none depends on telling hues apart.
DIM, LIT, HEAT = range(20, 28), range(28, 52), range(52, 76)
MONO, ANSI, PALETTE, TRUECOLOR = 0, 16, 256, 1 << 24
_DEPTHS = {None: MONO, "standard": ANSI, "windows": ANSI, "256": PALETTE, "truecolor": TRUECOLOR}
# Rich goes by the end of TERM, and SSH does not pass on the COLORTERM that these terminals set.
_MORE_THAN_RICH_KNOWS = "256", "direct", "alacritty", "contour", "foot", "ghostty", "rio", "wezterm"

# The 256-colour entries are picked by hand: a computed ramp collapses there to a few greys.
# fmt: off
_INKS: dict[tuple[int, bool], tuple[Colour, ...]] = {
    # paper text muted faint accent good warn bad bar wall agent trail goal hazard fog black white
    (PALETTE, True):  (233, 253, 246, 239, 80, 114, 221, 203, 235, 240, 205, 212, 231, 124, 239, 16, 231),  # noqa: E501
    (PALETTE, False): (231, 235, 242, 250, 25, 28, 130, 160, 254, 238, 199, 162, 220, 160, 248, 16, 231),  # noqa: E501
    (ANSI, True):     (0, 7, 7, 8, 6, 2, 3, 9, 0, 8, 5, 13, 7, 1, 4, 0, 15),
    (ANSI, False):    (15, 0, 0, 8, 4, 2, 5, 1, 7, 0, 5, 5, 7, 1, 7, 0, 15),
}
_RAMPS: dict[tuple[int, bool], tuple[list[Colour], ...]] = {
    (PALETTE, True):  ([17, 17, 18], [30, 36, 37, 43, 78, 114, 149, 185, 227], [17, 54, 55, 61, 67, 74, 110, 153, 195]),  # noqa: E501
    (PALETTE, False): ([146, 147, 189], [30, 36, 37, 43, 78, 114, 149, 185, 227], [54, 55, 61, 67, 74, 110, 153, 195]),  # noqa: E501
    (ANSI, True):     ([4], [2, 6, 3], [4, 6, 7]),
    (ANSI, False):    ([7], [2, 6, 3], [4, 6, 7]),
}
_TRUE_DIM: dict[bool, list[Colour]] = {True: ["#1c1d45", "#30357f"], False: ["#b4b8dc", "#dcdef5"]}
# fmt: on
_LIGHT_ANSI = {2, 3, 6, 7, 10, 11, 14, 15}


@dataclass(frozen=True)
class Look:
    depth: int = PALETTE
    dark: bool = True
    ascii: bool = False

    @classmethod
    def detect(cls, *, dark: bool = True, ascii: bool = False) -> "Look":
        from rich.console import Console  # a command that writes to a pipe never waits for it

        term = os.environ.get("TERM", "")
        depth = _DEPTHS[Console(force_terminal=True).color_system]
        if os.environ.get("NO_COLOR") or re.match(r"vt\d", term):
            depth = MONO
        elif depth == ANSI and any(word in term for word in _MORE_THAN_RICH_KNOWS):
            depth = PALETTE
        return cls(depth, dark, ascii)

    @property
    def mono(self) -> bool:
        return self.depth == MONO

    @cached_property
    def colours(self) -> list[Colour]:
        """A colour for each Ink, and for each step of the ramps."""
        colours: list[Colour] = [None] * HEAT.stop
        if self.mono:
            return colours
        kind = min(self.depth, PALETTE), self.dark
        colours[: len(Ink)] = _INKS[kind]
        for steps, stops in zip((DIM, LIT, HEAT), _RAMPS[kind], strict=True):
            if self.depth == TRUECOLOR:
                ramp = _blend(_TRUE_DIM[self.dark] if steps is DIM else stops, len(steps))
            else:
                ramp = [stops[step * len(stops) // len(steps)] for step in range(len(steps))]
            colours[steps.start : steps.stop] = ramp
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


def _is_light(colour: Colour) -> bool:
    if colour is None or (isinstance(colour, int) and colour < 16):
        return colour in _LIGHT_ANSI
    return float(np.dot((np.array(rgb(colour)) / 255) ** 2.2, (0.21, 0.72, 0.07))) > 0.25


def _blend(stops: list[Colour], count: int) -> list[Colour]:
    known = np.array([rgb(stop or 16) for stop in stops])
    at = np.linspace(0, len(stops) - 1, count)
    mixed = np.stack([np.interp(at, np.arange(len(stops)), channel) for channel in known.T], axis=1)
    return ["#" + bytes(each).hex() for each in mixed.round().astype(int).tolist()]
