"""Painting a picture: the ground, what has been learned, the world, and what moves over them."""

import numpy as np

from engine.support.arrays import Flags, Ints
from engine.worlds.moves import MOVES
from engine.worlds.tiles import GOAL, START, WALL
from tui.reports.labels import READING_ORDER, short
from tui.reports.scenes import NO_ARROW
from tui.style.theme import DIM, HEAT, LIT, Ink
from tui.widgets.maze import q_values, route, terrain
from tui.widgets.maze.canvas import BOLD, REVERSE, SPACE, Canvas, code_points, pack

LEVELS = "▁▂▃▄▅▆▇█"  # without colour, the height of a bar stands in for a shade
ASCII_LEVELS = ".:-=+*%&"
_ARROWS = code_points("".join(move.arrow for move in MOVES))
_READING_ORDER = np.array(READING_ORDER)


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
    shades, theme = canvas.scene.shades[canvas.state] * canvas.floor, canvas.theme
    lit = shades >= LIT.start
    canvas.paper = shades * lit
    canvas.ink = np.where(lit, np.array(theme.readable_on)[shades], shades)
    canvas.ink[shades < DIM.start] = Ink.FAINT
    if theme.mono:
        canvas.effect[lit & (shades < HEAT.start)] = REVERSE
        hot = (shades >= HEAT.start) & canvas.beside
        levels = code_points(ASCII_LEVELS if theme.ascii else LEVELS)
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
    if figures is None or canvas.tall < 2 or wide < canvas.picture.numbered_from:
        return
    # In a narrow cell, large values have one decimal place at most, which keeps them apart.
    coarse = wide < 7 and np.nanmax(np.abs(figures), initial=0) >= 10
    middle = int(canvas.middle_of(np.array(wide)))
    for y, x, state in canvas.corners(canvas.inside & ~canvas.of(WALL)):
        crossed = np.flatnonzero(line[y + below : y + below + 1, max(0, x) : x + wide])
        first = int(crossed[-1]) + 1 if len(crossed) else 1
        room = min(5, wide - first)
        text = (
            short(_rounded(figures[state]) if coarse else float(figures[state]), room)
            if canvas.maze.live.flat[state]
            else terrain.prize(canvas, state, room)
        )
        start = max(first, middle - (len(text) - 1) // 2)
        if text != "…":
            canvas.write(y + below, x + start, text)


def _rounded(value: float) -> float:
    return float(np.round(value, 1 if abs(value) < 10 else 0))


def _actors(canvas: Canvas) -> None:
    """The agent is a band across its cell, which leaves the arrow, the number and the shade."""
    picture, q = canvas.picture, canvas.scene.q
    if q is None:
        mark, band = canvas.beside, canvas.middle_row & (abs(canvas.x - canvas.middle) <= 3)
        trail = canvas.at(*picture.trail) & canvas.floor & mark & (canvas.glyph == SPACE)
        canvas.put(trail, "•")
        canvas.ink[trail & (canvas.paper == Ink.PAPER)] = Ink.SKY
        canvas.fill(canvas.at(*picture.glow), Ink.GOAL)
    else:  # the middle is free, unless staying put is a move
        mark = band = canvas.centre if q.shape[1] < len(MOVES) else np.roll(canvas.centre, -2, 1)
    agent = canvas.at(picture.agent)
    if picture.agent is not None and (
        q is not None or canvas.scene.arrows[picture.agent] != NO_ARROW
    ):
        canvas.put(agent & canvas.letter & (canvas.glyph == ord(START)), " ")
    canvas.fill(agent & band, Ink.AGENT)
    for flash in picture.flashes:
        cell = canvas.at(flash.state) & band
        canvas.fill(cell, flash.paper)
        spare = np.roll(mark, 1, axis=1) if flash.state == picture.agent else mark
        canvas.put(cell & spare, flash.glyph, effect=BOLD)
    canvas.put(agent & mark, "@", effect=BOLD)
    if canvas.theme.mono:
        canvas.effect[agent & mark] ^= REVERSE


def _cursor(canvas: Canvas) -> None:
    """A band too, with brackets where they hide no letter."""
    band = canvas.at(canvas.picture.cursor) & canvas.middle_row
    canvas.put(band & canvas.of(WALL), " ")
    canvas.put(band & canvas.of(WALL) & canvas.centre, "#")
    canvas.fill(band, Ink.CURSOR)
    ends = band & (canvas.x == 0), band & (canvas.x == canvas.width - 1)
    lettered = any(
        chr(code).isalpha() or code == ord("@") for code in canvas.glyph[ends[0] | ends[1]]
    )
    if canvas.wide > 2 and not lettered:
        canvas.put(ends[0], "[", effect=BOLD)
        canvas.put(ends[1], "]", effect=BOLD)
    if canvas.theme.mono:
        canvas.effect[band] ^= REVERSE


def paint_in_halves(canvas: Canvas) -> Ints:
    """Two cells to a character, in colour alone."""
    picture, scene = canvas.picture, canvas.scene
    paper = scene.shades[canvas.state] * canvas.floor
    paper[paper < LIT.start] = Ink.PAPER
    paper[canvas.of(WALL)] = Ink.WALL
    paper[canvas.of(WALL) & ~canvas.inside] = terrain.rim_ink(canvas.picture)
    if scene.route and scene.route.outcome == "goal":
        paper[canvas.at(*scene.route.states)] = Ink.GOAL
    if scene.wrong is not None:
        paper[scene.wrong[canvas.state] & canvas.floor] = Ink.BAD
    paper[canvas.of(START)] = Ink.GOOD
    for symbol, _, colour in terrain.FEATURES:
        paper[canvas.of(symbol)] = colour if symbol == GOAL else Ink.BAD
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
    for cells, letter in (canvas.of(GOAL) & ~hidden, "G"), (canvas.at(picture.agent), "@"):
        for y, x in np.argwhere(cells & canvas.centre)[:50]:
            place = y // 2, x
            glyph[place], bottom[place] = ord(letter), paper[y, x]
            ink[place] = canvas.theme.readable_on[paper[y, x]]
    return pack(glyph, ink, bottom)
