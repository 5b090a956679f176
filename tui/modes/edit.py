"""Editing the maze, even while it trains. What was learned is kept."""

import shlex
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from rich.text import Text

from engine.errors import QmazeError
from engine.options import flags
from engine.support.wording import count
from engine.worlds.maze import Maze
from engine.worlds.tiles import CLIFF, FLOOR, GOAL, STANDARD, START, TRAP, WALL
from tui.controller import Controller
from tui.keys import key
from tui.mode import View
from tui.modes import forms, live
from tui.modes.base import Entrance
from tui.modes.working import Working
from tui.state.jobs import in_background
from tui.state.overwriting import refuse_if_precious
from tui.state.painting import EXTRA_GOAL, painted
from tui.style.text import Row, badge, clickable, heading, line, strong
from tui.style.theme import Ink
from tui.widgets.panels import progress
lazy from engine.loading import save_world

BRUSHES = {
    "w": (WALL, "wall"),
    "f": (FLOOR, "floor"),
    "t": (TRAP, "trap"),
    "c": (CLIFF, "cliff"),
    "s": (START, "move start"),
    "g": (GOAL, "move goal"),
    "G": (EXTRA_GOAL, "extra goal"),
}


def brushes(maze: Maze) -> dict[str, tuple[str, str]]:
    """By key: our own, and then a digit for each of the world's first nine tiles."""
    declared = (symbol for symbol in maze.tiles if symbol not in STANDARD)
    return BRUSHES | {key: (x, f"tile {x}") for key, x in zip("123456789", declared, strict=False)}


class Edit(Working):
    name = "editing"
    entrance = Entrance("m", "Edit", "Edit the maze, even while it trains.", "Edit the maze")

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        cursor = self.session.cursor
        self._cursor = self.tracked.run.mdp.first_state if cursor is None else cursor
        self._brush = "w"
        self._stroke = WALL  # what a drag paints: the brush, or floor if it began by erasing
        self._stroke_began = False

    @classmethod
    async def begin(cls, controller: Controller) -> None:
        """Training, if it is running, goes on."""
        if controller.session.task.world.table is not None:
            raise QmazeError("This world's rules are a ready-made table, so it can't be edited.")
        controller.mode = cls(controller)

    @property
    def _maze(self) -> Maze:
        assert self.tracked.task.maze is not None
        return self.tracked.task.maze

    async def restored(self) -> None:
        if self.session.task.world.table is not None:
            self.controller.open(self.controller.home)
            return
        self._cursor = min(self._cursor, self.tracked.run.mdp.states - 1)
        self._brush = self._brush if self._brush in brushes(self._maze) else "w"

    @property
    def footer(self) -> tuple[str, ...]:
        return "up", "enter", "space", "u", "ctrl+s", "escape", "?"

    def view(self, eager: bool) -> View:
        self.update_scenes(eager)
        tracked = self.tracked
        picture = self.picture(tracked, f"editing: {self.view_title(tracked)}")
        picture = replace(picture, cursor=self._cursor, follow=self._cursor)

        def panel(width: int, height: int) -> list[Row]:
            return progress.panel(tracked, self._brushes(), width, height, eager)

        if tracked.task.world.edited and tracked.run.steps:
            return View([picture], panel, *live.verdict(tracked, self.training))
        told = "Arrows move the cursor, and a brush's key paints there. Or click, and drag."
        return View([picture], panel, told)

    def _brushes(self) -> list[Row]:
        known = brushes(self._maze)

        def brush(name: str) -> Text:
            label = f" {known[name][1]:<11}"
            shown = badge(label, Ink.ACCENT) if name == self._brush else label
            return clickable(line(strong(f"{name} ", Ink.ACCENT), shown, " "), f"brush {name}")

        names, rows = list(known), (len(known) + 1) // 2
        pairs = (names[row::rows] for row in range(rows))
        where = self.tracked.task.place(self._cursor)
        return [
            heading("brush", where),
            *(line(*map(brush, pair)) for pair in pairs),
        ]

    async def press(self, key: str) -> None:
        if key.startswith("brush "):  # a click on its name
            self._brush = key[-1]
        await super().press(key)

    async def clicked(self, state: int, dragged: bool) -> None:
        if not dragged:
            self._cursor = state
            await self.paint()
            return
        # A quick drag is reported only now and then, so the cells between are painted too.
        here, there = self._maze.cell(self._cursor), self._maze.cell(state)
        cells = np.linspace(here, there, 1 + np.abs(np.subtract(there, here)).max())
        for row, col in cells.round().astype(int).tolist()[1:]:
            self._cursor = self._maze.state((row, col))
            await self._paint()

    @key("up down left right", "Move", "Move the cursor.")
    def move_cursor(self, pressed: str) -> None:
        self._cursor = self.moved(self._cursor, pressed)

    @key("w f t c s g G", "Brush", "Paint a wall, floor, trap, cliff, start, goal or extra goal.")
    async def choose_brush(self, pressed: str) -> None:
        self._brush = pressed
        await self.paint()

    @key("1 2 3 4 5 6 7 8 9", "Tile", "Paint one of the tiles that the world file declares.")
    async def choose_tile(self, pressed: str) -> None:
        if pressed in brushes(self._maze):
            await self.choose_brush(pressed)

    @key("enter", "Paint", "Paint with the same brush, or erase what it painted.")
    async def paint(self) -> None:
        brush = brushes(self._maze)[self._brush][0]
        here = self._maze[self._maze.cell(self._cursor)]
        erases = brush not in (FLOOR, START, GOAL) and here == (
            GOAL if brush == EXTRA_GOAL else brush
        )
        self._stroke = FLOOR if erases else brush
        self._stroke_began = False
        await self._paint()

    async def _paint(self) -> None:
        try:
            maze = painted(self._maze, self._maze.cell(self._cursor), self._stroke)
        except QmazeError as refusal:
            self.controller.say(str(refusal), Ink.WARN)
            return
        if maze != self._maze:
            buried = self._cursor == self.tracked.run.state and not maze.live.flat[self._cursor]
            with self.controller.notice("Rebuilding"):
                await self.session.edit(maze, same_stroke=self._stroke_began)
            self._stroke_began = True
            self._tell(buried)

    def _tell(self, buried: bool) -> None:
        shortest = self.tracked.run.mdp.shortest
        agent = "The agent was there, so it is back at the start. " if buried else ""
        if not self._maze.of_kind("goal").any():
            self.controller.say(f"{agent}Painted. u undoes.")
        elif shortest is None:
            self.controller.say(
                f"{agent}The goal is cut off. Open a way, or press u.",
                Ink.WARN,
            )
        else:
            self.controller.say(
                f"{agent}The shortest route is now {count(shortest, 'move')}. u undoes."
            )

    @key("space p", "Train", "Train, or pause.")
    def toggle(self) -> None:
        super().toggle()

    @key("ctrl+s", "Save maze", "Save the maze as a file, for `--world FILE`.")
    def save(self) -> None:
        task = self.tracked.task
        chosen = task.chosen

        async def write(path: Path) -> None:
            await in_background(partial(save_world, task, path))

        def use(path: Path) -> str:
            """Symbols alone hold no settings, so the command has to."""
            kept = {} if path.suffix.lower() == ".toml" else chosen
            return shlex.join(["qmaze", "--world", str(path), *flags(kept, str)])

        name = (
            "maze.toml"
            if chosen or self._maze.push or self._maze.tiles or task.world.changes
            else "maze.txt"
        )
        guard = partial(refuse_if_precious, world=None, algos=self.session.algorithms, run=False)
        forms.ask_to_write(self.controller, "Save the maze", name, write, use, guard=guard)

    @key("escape m", "Back", "Stop editing.")
    def back(self) -> None:
        self.controller.mode = self.controller.home
