"""A level that is played on the maze itself, and may have knobs as well."""

from tui.keys import Key, key
from tui.modes.play.level import LevelMode


class BoardLevel(LevelMode):
    _turning = False

    @property
    def at_the_knobs(self) -> bool:
        return self._turning

    @property
    def own_footer(self) -> tuple[str, ...]:
        return ("up", "tab") if self.level.knobs else ("up",)

    def label(self, bound: Key) -> str:
        if "tab" in bound.names:
            return "Maze" if self._turning else "Knobs"
        return "Move" if "up" in bound.names and not self._turning else super().label(bound)

    @key("tab", "Knobs", "Move between the maze and any knobs.")
    def swap(self) -> None:
        self._turning = bool(self.level.knobs) and not self._turning
