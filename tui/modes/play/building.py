"""Placing walls and tiles: a `build` level, or a `pay` level with tiles to lay."""

from collections import Counter
from dataclasses import replace

from engine.game.answer import tile_name
from tui.keys import key
from tui.modes.play.board import BoardLevel
from tui.style.text import BLANK, Row, muted, spread, strong
from tui.style.theme import Ink
from tui.widgets.maze.picture import Picture


class Building(BoardLevel):
    _cursor: int | None = None
    _brush = 0

    @property
    def _here(self) -> int:
        return self.tracked.run.mdp.first_state if self._cursor is None else self._cursor

    @property
    def own_footer(self) -> tuple[str, ...]:
        return *super().own_footer, "enter", *(["1"] if len(self.level.paint) > 1 else [])

    def controls(self, width: int) -> list[Row]:
        placed, rows = Counter(self.answer.tiles.values()), list[Row]()
        for number, (symbol, most) in enumerate(self.level.paint.items()):
            name = (
                f"{number + 1} {tile_name(symbol)}"
                if len(self.level.paint) > 1
                else tile_name(symbol)
            )
            label = strong(name, Ink.ACCENT) if number == self._brush else muted(name)
            rows.append(spread(label, strong(f"{most - placed[symbol]} of {most} left")))
        knobs = super().controls(width)
        return [*rows, BLANK, *knobs] if knobs else rows

    def marked(self, picture: Picture) -> Picture:
        busy = self.training or self.at_the_knobs
        return picture if busy else replace(picture, cursor=self._here, follow=self._here)

    def guidance(self) -> str:
        if self.at_the_knobs:
            return super().guidance()
        return (
            f"The cursor is at {self.tracked.task.place(self._here)}. enter places, or takes away."
        )

    def on_the_board(self, direction: str) -> None:
        self._cursor = self.moved(self._here, direction)

    async def clicked(self, state: int, dragged: bool) -> None:
        if not dragged:
            self._cursor, self._turning = state, False
            self.enter()

    @key("enter", "Place", "Place a tile at the cursor, or take it away; or click a cell.")
    def enter(self) -> None:
        assert self.level.world.maze is not None
        cell = self.level.world.maze.cell(self._here)
        self.give(self.answer.placing(cell, list(self.level.paint)[self._brush]))

    @key("1 2 3 4 5 6 7 8 9", "Tile", "Where there are several kinds of tile, pick one.")
    def pick(self, pressed: str) -> None:
        self._brush = min(int(pressed), len(self.level.paint)) - 1
