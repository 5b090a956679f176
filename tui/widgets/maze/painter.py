"""Painting a maze, a scene and what moves over them into a grid of characters, with numpy."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.support.arrays import Flags, Ints
from engine.worlds.maze import Maze
from engine.worlds.moves import MOVES
from engine.worlds.tiles import CLIFF, GOAL, STANDARD, START, TRAP, WALL, Tile
from tui.reports.scenes import NO_ARROW, Scene
from tui.style.theme import DIM, HEAT, LIT, Ink, Look
from tui.widgets.maze.layout import Axis, Fit

_ARROWS = np.array([ord(move.arrow) for move in MOVES])
_ROUTE_ARROWS = np.array([ord(each) for each in "▲▼◄►◤◥◣◢●"])
_AROUND = np.array([[4, 0, 5], [2, 8, 3], [6, 1, 7]])  # the moves, by where they lead
_SPACE = ord(" ")
_FEATURES = (GOAL, "G", Ink.GOAL), (TRAP, "×", Ink.HAZARD), (CLIFF, "C", Ink.HAZARD)


@dataclass(frozen=True)
class Flash:
    """A cell that stands out for a moment."""

    state: int
    glyph: str
    paper: int


@dataclass(frozen=True)
class Picture:
    maze: Maze
    scene: Scene
    title: str
    agent: int | None = None
    trail: tuple[int, ...] = ()
    flashes: tuple[Flash, ...] = ()
    cursor: int | None = None
    seen: frozenset[int] | None = None  # in fog, all else is hidden
    zoomed: bool = False
    follow: int = 0  # the state to keep in view


class Canvas:
    """A glyph, an ink, a paper and an effect for each character of the view."""

    BOLD, REVERSE = 1, 2

    def __init__(self, picture: Picture, fit: Fit, down: Axis, across: Axis, look: Look) -> None:
        self.picture, self.scene, self.look, self.fit = picture, picture.scene, look, fit
        self.inside: Flags = (down.index >= 0)[:, None] & (across.index >= 0)
        self.state: Ints = (down.index[:, None] * picture.maze.cols + across.index) * self.inside
        outside = ord(WALL) * (down.near[:, None] & across.near)
        self.symbol = np.where(self.inside, picture.maze.plain_grid.ravel()[self.state], outside)
        self.x, self.y = np.broadcast_arrays(across.within, down.within[:, None])
        self.width, self.height = np.broadcast_arrays(across.size, down.size[:, None])
        self.middle_row: Flags = self.y == (self.height - 1) // 2
        self.centre: Flags = self.inside & self.middle_row & (self.x == (self.width - 1) // 2)
        beside = np.minimum(self.width - 1, (self.width + 1) // 2)
        self.beside: Flags = self.inside & self.middle_row & (self.x == beside)
        self.mark: Flags = self.middle_row & (self.x == (self.width == 2))  # a letter's place
        self.start_mark: Flags = self.mark & (self.symbol == ord(START))
        self.floor: Flags = (self.symbol == ord(".")) | (self.symbol == ord(START))

        self.paper: Ints = self.scene.shades[self.state] * self.floor
        self.glyph: Ints = np.full(self.state.shape, _SPACE)
        self.ink: Ints = np.zeros_like(self.glyph)
        self.effect: Ints = np.zeros_like(self.glyph)

    def codes(self) -> Ints:
        """One number for each character, as `unpack` reads it."""
        if self.fit.halves:
            return self._half_blocks()
        self._write_scene()
        self._write_maze()
        self._write_actors()
        return _pack(
            self.glyph,
            self.ink * ((self.glyph != _SPACE) | (self.effect > 0)),
            self.paper,
            self.effect,
        )

    def _half_blocks(self) -> Ints:
        """Two cells to a character, in colour alone."""
        picture, paper, route = self.picture, self.paper, self.scene.route
        paper[self.symbol == ord(WALL)] = Ink.WALL
        if route and route.outcome == "goal":
            paper[self._at(*route.states[1::2])] = Ink.TEXT
        if self.scene.wrong is not None:
            paper[self.scene.wrong[self.state] & self.floor] = Ink.BAD
        paper[self.symbol == ord(START)] = Ink.GOOD
        for symbol, _, colour in _FEATURES:
            paper[self.symbol == ord(symbol)] = colour
        for _, tile, cells in self._tiles():
            paper[cells & self.floor] = _ink_of(tile)
        paper[self._fogged()] = Ink.FOG
        paper[self._at(*picture.trail)] = Ink.TRAIL
        for flash in picture.flashes:
            paper[self._at(flash.state)] = flash.paper
        paper[self._at(picture.agent)] = Ink.AGENT
        paper[self._at(picture.cursor)] = Ink.WARN
        top, bottom = paper[::2], paper[1::2]
        glyph, ink = np.where(top == bottom, _SPACE, ord("▀")), top * (top != bottom)
        paper = bottom.copy()
        for mask, letter in (self.symbol == ord(GOAL), "G"), (self._at(picture.agent), "@"):
            for y, x in np.argwhere(mask & self.centre & ~self._fogged())[:50]:
                paper[y // 2, x] = self.paper[y, x]
                glyph[y // 2, x], ink[y // 2, x] = ord(letter), Ink.BLACK
        return _pack(glyph, ink, paper, np.zeros_like(glyph))

    def _write_scene(self) -> None:
        scene, (wide, _), (tall, _) = self.scene, self.fit.widths, self.fit.heights
        if scene.q_shades is not None:
            third = max(1, wide // 3 + (wide > 9))
            side = np.where(
                self.x < third, 2, np.where(self.x >= wide - third, 3, self.y >= tall / 2)
            )
            if wide > 9:
                side = np.where(self.middle_row, 2 + (self.x >= wide / 2), self.y >= tall / 2)
            if (actions := scene.q_shades.shape[1]) > 4:
                side = _AROUND[(3 * self.y + 1) // tall % 3, (3 * self.x + 1) // wide % 3]
                side = np.where(side < actions, side, scene.q_shades.argmax(axis=1)[self.state])
            self.paper = scene.q_shades[self.state, side] * self.floor
        if self.look.mono:
            self.glyph = _textures()[self.paper]
        self.ink = np.array(self.look.readable_on)[self.paper]
        self.ink[self.paper < LIT.start] = Ink.MUTED if self.look.dark else Ink.TEXT

        arrows = np.where(self.floor, scene.arrows[self.state], NO_ARROW)
        self._put(
            self.centre & self.floor & (self.paper == Ink.PAPER) & bool(scene.legend),
            "·",
            Ink.FAINT,
        )
        pointing = self.centre & (arrows != NO_ARROW)
        self.glyph[pointing] = _ARROWS[arrows[pointing]]
        if scene.route:
            on_route = pointing & self._at(*scene.route.states)
            self.glyph[on_route] = _ROUTE_ARROWS[arrows[on_route]]
            self.ink[on_route & (self.paper < LIT.start)] = Ink.TEXT
        if scene.wrong is not None:
            wrong = scene.wrong[self.state] & self.floor
            self._put(wrong & self.beside & ~self.centre, "✗")
            marked = wrong & (self.centre | self.beside)
            self.ink[marked], self.paper[marked] = Ink.WHITE, Ink.HAZARD
        if tall >= 2 and wide >= 4:
            self._write_figures(wide, tall)

    def _write_figures(self, wide: int, tall: int) -> None:
        q, figures = self.scene.q, self.scene.figures
        corners = np.argwhere(self.floor & (self.x == 0) & (self.y == 0)).tolist()
        for y, x in corners:
            state = self.state[y, x]
            if q is not None and wide > 9:
                up, down, left, right = (
                    short(value, wide // 2 - 2) for value in q[state, :4].tolist()
                )
                middle = y + (tall - 1) // 2
                self._text(y, x + (wide - len(up)) // 2, up)
                self._text(y + tall - 1, x + (wide - len(down)) // 2, down)
                self._text(middle, x + 1, left)
                self._text(middle, x + wide - 1 - len(right), right)
            elif q is None and figures is not None:
                text = short(float(figures[state]), min(5, wide - 1))
                self._text(y + (tall + 1) // 2, x + (wide - len(text)) // 2, text)

    def _write_maze(self) -> None:
        walls = self.symbol == ord(WALL)
        if self.look.depth < 256:  # a wall that is only a background would vanish here
            self._put(walls, "█", Ink.WALL)
        else:
            self.paper[walls] = Ink.WALL
        for symbol, glyph, paper in _FEATURES:
            self._fill(self.symbol == ord(symbol), glyph, paper)
        for symbol, tile, cells in self._tiles():
            if tile.kind in ("floor", "wall"):
                self._put(cells & self.mark, symbol, Ink.BLACK, self.BOLD)
                self.paper[cells & self.mark] = _ink_of(tile)
            else:
                self._fill(cells, symbol, Ink.GOAL if tile.kind == "goal" else Ink.HAZARD)
        self._put(self.start_mark, "S", effect=self.BOLD)
        self.ink[self.start_mark & (self.paper < LIT.start)] = Ink.GOOD
        fog = self._fogged()
        self.paper[fog] = Ink.PAPER
        self._put(fog, "░", Ink.FOG)

    def _write_actors(self) -> None:
        picture = self.picture
        trail = self._at(*picture.trail) & self.floor
        self._put(trail & self.beside, "•", Ink.TRAIL)
        self._fill(self._at(picture.agent), "@", Ink.AGENT)
        for flash in picture.flashes:
            cell = self._at(flash.state)
            self._fill(cell, "@" if flash.state == picture.agent else flash.glyph, flash.paper)
            if flash.state == picture.agent:
                self._put(cell & self.beside, flash.glyph, effect=self.BOLD)
        self._put(self.start_mark & (self.width >= 3), "S", effect=self.BOLD)
        cursor = self._at(picture.cursor)
        self.effect[cursor] = self.REVERSE
        self.ink[cursor], self.paper[cursor] = Ink.WARN, Ink.PAPER
        self._put(cursor & (self.symbol == ord(WALL)), "#", effect=self.REVERSE)
        lettered = np.isin(
            self.picture.maze.grid.flat[self.state], list(map(ord, picture.maze.tiles))
        )
        for edge, bracket in ((self.x == 0) & ~lettered, "["), (self.x == self.width - 1, "]"):
            self._put(
                cursor & edge & self.middle_row & (self.width >= 3), bracket, effect=self.REVERSE
            )

    def _tiles(self) -> Iterator[tuple[str, Tile, Flags]]:
        """Each tile that the world declares, and the characters that show it."""
        maze = self.picture.maze
        for symbol in sorted(maze.tiles.keys() - STANDARD.keys()):
            yield (
                symbol,
                maze.tiles[symbol],
                self.inside & (maze.grid.flat[self.state] == ord(symbol)),
            )

    def _at(self, *states: int | None) -> Flags:
        marked = np.zeros(self.picture.maze.grid.size, bool)
        marked[[state for state in states if state is not None]] = True
        return marked[self.state] & self.inside

    def _fogged(self) -> Flags:
        seen = self.picture.seen
        return np.zeros_like(self.inside) if seen is None else (self.symbol > 0) & ~self._at(*seen)

    def _fill(self, cells: Flags, glyph: str, paper: int) -> None:
        """A whole cell in one colour, with a glyph in its middle."""
        self.paper[cells] = paper
        # With no colour, a filled cell would look like a wall, unless walls are mere letters.
        reverse = self.REVERSE * (self.look.mono and self.look.ascii and paper != Ink.HAZARD)
        self._put(cells, " ", self.look.readable_on[paper], reverse)
        marked = self.middle_row if self.look.mono and not reverse else self.centre
        self._put(cells & marked, glyph, effect=self.BOLD | reverse)

    def _put(self, where: Flags, glyph: str, ink: int | None = None, effect: int = 0) -> None:
        self.glyph[where], self.effect[where] = ord(glyph), effect
        if ink is not None:
            self.ink[where] = ink

    def _text(self, y: int, x: int, text: str) -> None:
        if y < len(self.glyph):
            room = self.glyph[y, x : x + len(text)]
            room[:] = list(map(ord, text))[: len(room)]


def _ink_of(tile: Tile) -> int:
    return Ink.ACCENT if not tile.reward else Ink.GOOD if tile.reward > 0 else Ink.BAD


def short(value: float, room: int) -> str:
    """A number in at most `room` characters."""
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return "−∞" if value < 0 else "∞"
    texts = [f"{value:.{places}f}" for places in (2, 1, 0)]
    texts = [text.rstrip("0").rstrip(".") if "." in text else text for text in texts]
    texts.insert(1, texts[0].replace("0.", ".", 1) if abs(value) < 1 else texts[0])
    texts += [f"{value / 1e3:.0f}k", f"{value / 1e6:.1f}M".lstrip("0"), f"{value / 1e6:.0f}M"]
    text = next((text for text in texts if len(text) <= room), "…")
    return "0" if text == "-0" else text.replace("-", "−")


def texture(shade: int) -> str:
    """Without colour, a shade is a pattern."""
    for ramp, patterns in (DIM, " "), (LIT, "░▒"), (HEAT, " ░▒▓"):
        if shade in ramp:
            return patterns[(shade - ramp.start) * len(patterns) // len(ramp)]
    return " "


def _textures() -> Ints:
    return np.array([ord(texture(shade)) for shade in range(HEAT.stop)])


def _pack(glyph: Ints, ink: Ints, paper: Ints, effect: Ints) -> Ints:
    return glyph << 18 | ink << 10 | paper << 2 | effect


def unpack(code: int) -> tuple[str, int, int, int]:
    return chr(code >> 18), code >> 10 & 255, code >> 2 & 255, code & 3
