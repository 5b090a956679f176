"""Painting a picture: the ground, what has been learned, the world, and what moves over them."""

import numpy as np

from engine.support.arrays import Flags, Ints
from engine.worlds.moves import MOVES
from engine.worlds.tiles import START, WALL
from tui.reports.scenes import NO_ARROW, short
from tui.style.theme import DIM, HEAT, LIT, Ink
from tui.widgets.maze import q_values, route, terrain
from tui.widgets.maze.canvas import BOLD, REVERSE, SPACE, Canvas, code_points, pack

LEVELS = "▁▂▃▄▅▆▇█"  # without colour, the height of a bar stands in for a shade
ASCII_LEVELS = ".:-=+*%&"
_ARROWS = code_points("".join(move.arrow for move in MOVES))
_READING_ORDER = np.array([2, 4, 6, 0, 8, 1, 5, 7, 3])  # moves, from left to right


def paint(canvas: Canvas) -> Ints:
    if canvas.scene.q is None:
        _ground(canvas)
        _arrows(canvas)
        line = route.draw(canvas)
        _ties(canvas)
        _numbers(canvas, line)
        terrain.weather(canvas)
    else:
        q_values.draw(canvas)
    terrain.walls(canvas)
    terrain.features(canvas)
    terrain.fog(canvas)
    _actors(canvas)
    if canvas.scene.q is None:
        _cursor(canvas)
    else:
        q_values.gutters(canvas)
    return canvas.codes()


def _ground(canvas: Canvas) -> None:
    """Everything is dark but the wave. Where that has not come, only the arrow is tinted."""
    shades, look = canvas.scene.shades[canvas.state] * canvas.floor, canvas.look
    lit = shades >= LIT.start
    canvas.paper = shades * lit
    canvas.ink = np.where(lit, np.array(look.readable_on)[shades], shades)
    canvas.ink[shades < DIM.start] = Ink.FAINT
    if look.mono:
        canvas.effect[lit & (shades < HEAT.start)] = REVERSE
        hot = (shades >= HEAT.start) & canvas.beside
        levels = code_points(ASCII_LEVELS if look.ascii else LEVELS)
        canvas.glyph[hot] = levels[(shades[hot] - HEAT.start) * len(levels) // len(HEAT)]


def _arrows(canvas: Canvas) -> None:
    scene, centres = canvas.scene, canvas.centre & canvas.floor
    arrows = scene.arrows[canvas.state]
    if scene.legend:
        canvas.put(
            centres & (scene.shades[canvas.state] == Ink.PAPER) & ~canvas.at(canvas.picture.agent),
            "·",
        )
    pointing = centres & (arrows != NO_ARROW)
    canvas.glyph[pointing] = _ARROWS[arrows[pointing]]
    if scene.wrong is not None:
        wrong = scene.wrong[canvas.state] & canvas.floor
        canvas.put(wrong & canvas.beside & ~canvas.centre, "✗")
        canvas.fill(wrong & (canvas.centre | canvas.beside), Ink.BAD)


def _ties(canvas: Canvas) -> None:
    """Equally good moves stand side by side, or as a + where the cell is too narrow for that."""
    if (best := canvas.scene.best) is None:
        return
    order = _READING_ORDER[best.shape[1] > _READING_ORDER]
    row = canvas.middle_row & canvas.floor & (best.sum(axis=1) > 1)[canvas.state]
    ys, xs = np.nonzero(row)
    tied = best[canvas.state[ys, xs]][:, order]
    counts, widths = tied.sum(axis=1), canvas.width[xs]
    place = canvas.x[xs] - np.clip(canvas.middle_of(widths) - (counts - 1) // 2, 0, widths - counts)
    nth = tied & (tied.cumsum(axis=1) == place[:, None] + 1)
    glyphs = np.where(nth.any(axis=1), _ARROWS[order][nth.argmax(axis=1)], SPACE)
    crowded = np.where(canvas.centre[ys, xs], ord("+"), SPACE)
    canvas.glyph[ys, xs] = np.where(counts <= widths, glyphs, crowded)


def _numbers(canvas: Canvas, line: Flags) -> None:
    """Under the arrow, clear of the route's line. A goal or a trap shows what it pays."""
    figures, wide, below = canvas.scene.figures, canvas.wide, (canvas.tall + 1) // 2
    if figures is None or canvas.tall < 2 or wide < 4:
        return
    for y, x, state in canvas.corners(canvas.inside & ~canvas.of(WALL)):
        crossed = np.flatnonzero(line[y + below : y + below + 1, max(0, x) : x + wide])
        first = int(crossed[-1]) + 1 if len(crossed) else 1
        room = min(5, wide - first)
        text = (
            short(float(figures[state]), room)
            if canvas.maze.live.flat[state]
            else terrain.prize(canvas, state, room)
        )
        start = max(first, (wide - len(text)) // 2) if wide > 6 else wide - len(text)
        if text != "…":
            canvas.write(y + below, x + start, text)


def _actors(canvas: Canvas) -> None:
    """The agent colours its cell, but leaves the arrow and the number to be read."""
    picture, boxed = canvas.picture, canvas.scene.q is not None
    mark = canvas.centre if boxed else canvas.beside
    extent = canvas.centre if boxed else canvas.inside
    if boxed and canvas.scene.q is not None and canvas.scene.q.shape[1] > 8:
        mark = extent = np.roll(canvas.centre, -1, axis=1) & canvas.inside
    if not boxed:
        trail = canvas.at(*picture.trail) & canvas.floor & mark & (canvas.glyph == SPACE)
        canvas.put(trail, "•")
        canvas.ink[trail & (canvas.paper == Ink.PAPER)] = Ink.SKY
        canvas.fill(canvas.at(*picture.glow), Ink.GOAL)
    agent = canvas.at(picture.agent)
    canvas.fill(agent & extent, Ink.AGENT)
    for flash in picture.flashes:
        cell = canvas.at(flash.state)
        canvas.fill(cell & extent, flash.paper)
        spare = np.roll(mark, 1, axis=1) if flash.state == picture.agent else mark
        canvas.put(cell & spare & extent, flash.glyph, effect=BOLD)
    canvas.put(agent & mark, "@", effect=BOLD)
    canvas.effect[agent & mark] ^= REVERSE * canvas.look.mono


def _cursor(canvas: Canvas) -> None:
    cell = canvas.at(canvas.picture.cursor)
    canvas.put(cell & canvas.of(WALL), "#")
    canvas.fill(cell, Ink.CURSOR)
    if canvas.look.mono:
        canvas.effect[cell] ^= REVERSE
        row = cell & (canvas.y == canvas.tall - 1 if canvas.tall > 2 else canvas.middle_row)
        if canvas.wide > 1:
            canvas.put(row & (canvas.x == 0), "[")
        if canvas.wide > 2:
            canvas.put(row & (canvas.x == canvas.wide - 1), "]")


def paint_in_halves(canvas: Canvas) -> Ints:
    """Two cells to a character, in colour alone."""
    picture, scene = canvas.picture, canvas.scene
    paper = scene.shades[canvas.state] * canvas.floor
    paper[paper < LIT.start] = Ink.PAPER
    paper[canvas.of(WALL)] = terrain.wall_ink(canvas)
    if scene.route and scene.route.outcome == "goal":
        paper[canvas.at(*scene.route.states)] = Ink.GOAL
    if scene.wrong is not None:
        paper[scene.wrong[canvas.state] & canvas.floor] = Ink.BAD
    paper[canvas.of(START)] = Ink.GOOD
    for symbol, _, colour in terrain.FEATURES:
        paper[canvas.of(symbol)] = colour
    for _, tint, cells in terrain.tiles(canvas):
        paper[cells & canvas.floor] = tint
    paper[canvas.at(*picture.trail, *picture.glow)] = Ink.SKY
    paper[hidden := terrain.fogged(canvas)] = Ink.FROST
    for flash in picture.flashes:
        paper[canvas.at(flash.state)] = flash.paper
    paper[canvas.at(picture.agent)] = Ink.AGENT
    paper[canvas.at(picture.cursor)] = Ink.CURSOR

    top, bottom = paper[::2], paper[1::2].copy()
    glyph, ink = np.where(top == bottom, SPACE, ord("▀")), top * (top != bottom)
    for cells, letter in (canvas.of("G") & ~hidden, "G"), (canvas.at(picture.agent), "@"):
        for y, x in np.argwhere(cells & canvas.centre)[:50]:
            place = y // 2, x
            glyph[place], bottom[place] = ord(letter), paper[y, x]
            ink[place] = canvas.look.readable_on[paper[y, x]]
    return pack(glyph, ink, bottom)
