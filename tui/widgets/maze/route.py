"""The greedy route, as one connected line."""

import numpy as np

from engine.support.arrays import Flags, Ints
from tui.reports.scenes import NO_ARROW
from tui.style.theme import Ink
from tui.widgets.maze.canvas import Canvas, code_points

HEADS = code_points("▲▼◄►↖↗↙↘●")
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JOINTS = code_points(" ┃┃┃━┛┓┫━┗┏┣━┻┳╋")  # by the sum of the ways that the line goes on


def draw(canvas: Canvas) -> Flags:
    """Returns the characters that the line takes up."""
    states = known_part(canvas)
    if len(states) < 2:
        return np.zeros_like(canvas.inside)
    joints = _joints(canvas, states)
    line: Flags = joints > 0
    canvas.glyph[line] = _JOINTS[joints[line]]

    # A head stands where the line alone would not tell the move, and on long straight stretches.
    arrows = canvas.scene.arrows[canvas.state]
    onward = np.array([_UP, _DOWN, _LEFT, _RIGHT, 0, 0, 0, 0, 0])[arrows]
    straight = (joints == _LEFT + _RIGHT) & (canvas.wide > 2)
    stuck = (
        [] if canvas.scene.route and canvas.scene.route.outcome == "goal" else states[-2:].tolist()
    )
    ends = canvas.at(states[0], canvas.picture.agent, canvas.picture.cursor, *stuck)
    heads = line & canvas.centre & (arrows != NO_ARROW) & (straight | ends | (joints & onward == 0))
    canvas.glyph[heads] = HEADS[arrows[heads]]
    canvas.ink[line & (canvas.paper == Ink.PAPER)] = Ink.MUTED
    return line


def known_part(canvas: Canvas) -> Ints:
    """The route's states, as far as the first where the learner has no arrow."""
    route = canvas.scene.route
    states = np.array(route.states if route else [], np.int64)
    if route is None or route.outcome == "goal":
        return states
    unknown = canvas.scene.arrows[states] == NO_ARROW
    return states[: unknown.argmax() + 1] if unknown.any() else states


def _joints(canvas: Canvas, states: Ints) -> Ints:
    """A diagonal move, or one that a column's wind lifts, is a stair: along, up, and along."""
    rows, cols = np.divmod(states, canvas.maze.cols)
    lefts = canvas.across.starts[cols]
    xs = lefts + canvas.middle_of(canvas.across.starts[cols + 1] - lefts)
    ys = canvas.down.starts[rows] + (canvas.tall - 1) // 2
    near = (abs(np.diff(cols)) <= 1) & ((abs(np.diff(rows)) <= 1) | bool(canvas.maze.push))
    turns = np.where(np.diff(cols), np.maximum(lefts[:-1], lefts[1:]), xs[1:])
    x0, x1, y0, y1, turns = (each[near] for each in (xs[:-1], xs[1:], ys[:-1], ys[1:], turns))

    height, width = canvas.glyph.shape
    along = _links(np.r_[y0, y1], np.r_[x0, turns], np.r_[turns, x1], height, width)
    down = _links(turns, y0, y1, width, height).T
    return np.asarray(
        _LEFT * along[:, :-1] + _RIGHT * along[:, 1:] + _UP * down[:-1] + _DOWN * down[1:]
    )


def _links(lanes: Ints, ends: Ints, other_ends: Ints, count: int, length: int) -> Flags:
    """For each lane and place, whether some stretch joins it to the place before."""
    shows = (lanes >= 0) & (lanes < count)
    changes = np.zeros((count, length + 2), np.int64)
    for places, change in (np.minimum(ends, other_ends), 1), (np.maximum(ends, other_ends), -1):
        np.add.at(changes, (lanes[shows], (places[shows] + 1).clip(0, length + 1)), change)
    joined: Flags = changes.cumsum(axis=1)[:, :-1] > 0
    return joined
