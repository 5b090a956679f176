"""A world that is no grid: its states in a row, arrows between them, and their values as bars."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len

from engine.support.arrays import Floats, Ints
from engine.support.wording import number
from tui.reports.labels import short
from tui.style.theme import DIM, LIT, Ink, Theme
from tui.widgets.maze.canvas import BOLD, REVERSE, SPACE, code_points, pack
from tui.widgets.maze.picture import Picture

_BOX_ROWS, _WIDEST, _TALLEST_BARS = 3, 18, 16


@dataclass(frozen=True)
class Link:
    """All the ways in which one state can lead to another."""

    origin: int
    to: int
    labels: tuple[str, str]  # with its actions' names, and without
    ink: int


class Diagram:
    """`codes` is the painting, and `states` says which state each character belongs to."""

    def __init__(self, picture: Picture, theme: Theme, width: int, height: int) -> None:
        self.picture = picture
        self.scene = picture.scene
        self.mdp = picture.task.mdp
        self.theme = theme
        self.codes: Ints = np.full((height, width), pack(np.array(SPACE), 0))
        self.states: Ints = np.full((height, width), -1)
        count = self.mdp.states
        self.pitch = min(_WIDEST, max(width // count, 8 if picture.zoomed else 2))
        self.gap = 1 if self.pitch < 5 else 2 + (self.pitch - 5) // 3
        self.box, fits = self.pitch - self.gap, min(count, width // self.pitch)
        # It scrolls by half a screen at a time, which sends less.
        jump = max(1, fits // 2)
        first = min(max(0, (picture.follow - fits // 4) // jump * jump), count - fits)
        self.shown = range(first, first + fits)
        self._left = (width - fits * self.pitch + self.gap) // 2 - first * self.pitch

        links = _links(picture, self.shown)
        above, below = (self._lanes(links, rightward, height // 6) for rightward in (True, False))
        graph = len(above) + len(below) + _BOX_ROWS + 2
        bars = min(_TALLEST_BARS, height - graph - 4)
        self.top = 1 + max(0, height - 4 - graph - max(0, bars)) // 2 + len(above) + 1
        for state in self.shown:
            self._state(state)
        for lanes, way in (above, -1), (below, 1):
            for depth, lane in reversed(list(enumerate(lanes, 2))):
                for link in lane:
                    self._arc(link, way, depth)
        for link in links:
            if abs(link.to - link.origin) == 1 and link.to in self.shown:
                self._arrow(link)
        if bars >= 3 and self.scene.figures is not None:
            self._bars(self.scene.figures, self.top + _BOX_ROWS + len(below) + 2, bars)

    def _x(self, state: int) -> int:
        return self._left + state * self.pitch

    def _write(self, y: int, x: int, text: str, ink: int, paper: int = 0, effect: int = 0) -> None:
        height, width = self.codes.shape
        text, x = text[max(0, -x) : max(0, width - x)], max(0, x)
        if 0 <= y < height and text:
            self.codes[y, x : x + len(text)] = pack(code_points(text), ink, paper, effect)

    def _label(self, y: int, middle: int, text: str, ink: int) -> None:
        """Only if it fits, and hides nothing."""
        x = middle - len(text) // 2
        under = self.codes[y : y + 1, max(0, x) : x + len(text)]
        if under.size == len(text) and (under == pack(np.array(SPACE), 0)).all():
            self._write(y, x, text, ink)

    def _state(self, state: int) -> None:
        picture, figures, x = self.picture, self.scene.figures, self._x(state)
        name = _narrow(picture.task.place(state))
        self.states[self.top :, max(0, x) : x + self.box] = state
        if self.mdp.live[state]:
            shade = int(self.scene.shades[state])
            paper = shade if shade >= LIT.start else Ink.WALL
            figure = (
                "" if figures is None or self.box < 3 else short(float(figures[state]), self.box)
            )
            rows = ["S" if self.mdp.start[state] and self.box > 2 else "", name, figure.strip("…")]
            rows[0] = "start" if rows[0] and self.box >= 5 else rows[0]
        else:
            paper, rows = Ink.BAR, ["", name if len(name) <= self.box else "■", ""]
        papers = [paper] * _BOX_ROWS
        if state == picture.agent:
            papers[0], rows[0] = Ink.AGENT, "@"
        if state == picture.cursor:
            papers[1] = Ink.CURSOR
        for row, (text, ground) in enumerate(zip(rows, papers, strict=True)):
            boxed = self.theme.mono and self.mdp.live[state] and ground != Ink.CURSOR
            effect = (BOLD if row < 2 else 0) | (REVERSE if boxed else 0)
            text = text[: self.box].center(self.box)
            self._write(self.top + row, x, text, self.theme.readable_on[ground], ground, effect)

    def _arrow(self, link: Link) -> None:
        """Between neighbours: to the right along the top, and to the left along the bottom."""
        x, shaft = self._x(min(link.origin, link.to)) + self.box, "─" * (self.gap - 1)
        if link.to > link.origin:
            y, outside, arrow = self.top, -1, f"{shaft}→"
        else:
            y, outside, arrow = self.top + _BOX_ROWS - 1, 1, f"←{shaft}"
        self._write(y, x, arrow, link.ink, effect=BOLD if link.ink == Ink.ACCENT else 0)
        label = next((each for each in link.labels if len(each) < self.pitch), link.labels[1])
        self._label(y + outside, x + self.gap // 2, label, Ink.TEXT)

    def _lanes(self, links: Sequence[Link], rightward: bool, most: int) -> list[list[Link]]:
        """The longer links, in rows where none overlap. If that takes too many, the agent's own."""
        far = [
            link
            for link in links
            if abs(link.to - link.origin) != 1 and (link.to >= link.origin) == rightward
        ]
        lanes = _stacked(far)
        if len(lanes) > most:
            lanes = _stacked([link for link in far if link.origin == self.picture.follow])
        return lanes[:most]

    def _arc(self, link: Link, way: int, depth: int) -> None:
        """Over the row or under it. It leaves by a box's far edge, and arrives at the near one."""
        edge = self.top if way < 0 else self.top + _BOX_ROWS - 1
        tail, head = self._x(link.origin), self._x(link.to)
        tail, head = (tail + self.box - 1, head) if way < 0 else (tail, head + self.box - 1)
        (left, right), y = sorted((tail, head)), edge + way * depth
        corners = "╭╮" if way < 0 else "╰╯"
        if right > left:
            label = next((each for each in link.labels if len(each) < right - left), "")
            self._write(
                y, left, corners[0] + label.center(right - left - 1, "─") + corners[1], link.ink
            )
        for row in range(1, depth if right > left else 0):
            for x in left, right:
                self._write(edge + way * row, x, "│", link.ink)
        self._write(edge + way, head, "↓" if way < 0 else "↑", link.ink)

    def _bars(self, figures: Floats, top: int, rows: int) -> None:
        """A bar for each state, or in the Q view for each action, dashed at the exact value."""
        scene, mdp, exact = self.scene, self.mdp, self.picture.exact
        valued = exact is not None and scene.legend is not None and scene.legend.ramp == LIT
        learned = figures[:, None] if scene.q is None else scene.q
        truths = np.full(learned.shape, np.nan)
        if exact and valued and (scene.q is None or self.picture.task.algorithm.rule.learns_q):
            truths = exact.values[:, None] if scene.q is None else exact.q
        levels = np.r_[0, learned[mdp.live].ravel(), truths[mdp.live].ravel()]
        low, high = (float(end(levels[np.isfinite(levels)])) for end in (np.min, np.max))

        def half_row(value: float) -> int:
            return round(2 * rows * (high - value) / ((high - low) or 1))

        ground, margin = half_row(0), self._x(self.shown[0])
        for state in (each for each in self.shown if mdp.live[each]):
            count = 1 if scene.q is None else int(mdp.allowed[state].sum())
            wide = max(1, self.box // count)
            x = self._x(state) + (self.box - min(self.pitch, wide * count)) // 2
            shade = int(scene.shades[state])
            for action in range(min(count, self.pitch // wide)):
                ink = shade if shade >= LIT.start else DIM[-1]
                if scene.q is not None:
                    ink = LIT[-5] if learned[state, action] == learned[state].max() else DIM[-1]
                value, truth = learned[state, action], truths[state, action]
                ends = sorted((ground, half_row(value) if np.isfinite(value) else ground))
                mark = min(rows - 1, half_row(truth) // 2) if np.isfinite(truth) else -1
                if scene.q is not None and wide > 2:
                    name = _narrow(self.picture.task.action_name(state, action))
                    self._write(top + rows, x + action * wide, name[: wide - 1], Ink.MUTED)
                self._bar(top, x + action * wide, (rows, wide), range(*ends), mark, ink)
            if valued and exact and scene.q is None and self.box > 2:
                told = short(float(exact.values[state]), self.box).center(self.box)
                self._write(top + rows, self._x(state), told, Ink.GOOD)
        for y, end in ((top, high), (top + rows - 1, low)) if high > low else ():
            self._label(y, max(margin - 4, 0) + 2, short(end, 4), Ink.MUTED)

    def _bar(
        self, top: int, x: int, shape: tuple[int, int], halves: range, mark: int, ink: int
    ) -> None:
        for row in range(shape[0]):
            glyph = " ▀▄█"[(2 * row in halves) + 2 * (2 * row + 1 in halves)]
            if row != mark:
                self._write(top + row, x, glyph * shape[1], ink if glyph != " " else Ink.PAPER)
            elif glyph == " " or self.theme.mono:
                self._write(top + row, x, "╌" * shape[1], Ink.GOOD, effect=BOLD)
            else:
                self._write(top + row, x, "╌" * shape[1], self.theme.readable_on[ink], ink, BOLD)


def _links(picture: Picture, origins: range) -> list[Link]:
    """Those that the greedy action can take are bright, where there is a choice."""
    mdp, links = picture.task.mdp, []
    for state in (each for each in origins if mdp.live[each]):
        ways = defaultdict[int, list[tuple[int, int]]](list)
        for action, outcome in np.argwhere(mdp.prob[state] > 0).tolist():
            ways[int(mdp.next_state[state, action, outcome])].append((action, outcome))
        chooses = mdp.allowed[state].sum() > 1
        for to, moves in ways.items():
            actions = sorted({action for action, _ in moves})
            pays = {_pay(picture, (state, *move)) for move in moves}
            pay = pays.pop() if len(pays) == 1 else ""
            times = f"{len(actions)}×" if actions[1:] else ""
            names = ",".join(picture.task.action_name(state, each) for each in actions if chooses)
            labels = f"{_narrow(names)} {pay}".strip(), f"{times} {pay}".strip()
            greedy = chooses and picture.scene.arrows[state] in actions
            links.append(Link(state, to, labels, Ink.ACCENT if greedy else Ink.MUTED))
    return links


def _narrow(name: str) -> str:
    return "".join(each if cell_len(each) == 1 else "?" for each in name)


def _pay(picture: Picture, move: tuple[int, int, int]) -> str:
    mdp = picture.task.mdp
    reward = float(mdp.reward[move])
    noise = 0.0 if mdp.noise is None else float(mdp.noise[move])
    text = f"{'+' if reward > 0 else ''}{number(reward)}" if reward or noise else ""
    return f"{text}±{number(noise)}" if noise else text


def _stacked(links: Sequence[Link]) -> list[list[Link]]:
    """The short ones go nearest."""
    lanes: list[list[Link]] = []
    for link in sorted(links, key=lambda each: abs(each.to - each.origin)):
        free = next((lane for lane in lanes if not any(_overlap(link, x) for x in lane)), None)
        if free is None:
            lanes.append([link])
        else:
            free.append(link)
    return lanes


def _overlap(one: Link, other: Link) -> bool:
    (a, b), (c, d) = (sorted((each.origin, each.to)) for each in (one, other))
    return a <= d and c <= b
