"""What every mode has: a view to show, something to play, and the keys that work anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import ClassVar

from engine.worlds.maze import Maze
from engine.worlds.moves import MOVES
from tui.controller import Controller
from tui.dialogs import Choice, Page, Picker
from tui.keys import Group, Key, key, keys_of, perform
from tui.mode import Mode, View
from tui.modes import live
from tui.reports.scenes import PREFERENCES, VIEWS
from tui.state.tracked_run import TrackedRun
from tui.widgets.maze.picture import Picture
from tui.widgets.panels import help, lanes

DIRECTIONS = "up", "down", "left", "right", "7", "9", "1", "3", "5"  # the keys for MOVES


def next_to(maze: Maze, state: int, direction: str) -> int:
    (row, col), (_, _, down, right) = maze.cell(state), MOVES[DIRECTIONS.index(direction)]
    return maze.state(
        (min(max(row + down, 0), maze.rows - 1), min(max(col + right, 0), maze.cols - 1))
    )


@dataclass(frozen=True)
class Entrance:
    """The key that opens a mode. With a `pitch`, the first screen and the footer offer it."""

    key: str
    label: str
    help: str
    pitch: str = ""
    inside: str = "the main screen"  # the name of the mode that has this key


class BaseMode(Mode):
    name = ""
    entrance: ClassVar[Entrance | None] = None

    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.session = controller.session
        self.playback = controller.playback

    @classmethod
    async def begin(cls, controller: Controller) -> None:
        controller.open(cls(controller))

    @classmethod
    def offers(cls, controller: Controller) -> list[Choice]:
        """What it has to list beside the lessons."""
        return []

    @classmethod
    def keys_among(cls, modes: Sequence[type[Mode]]) -> list[Key]:
        """Its own keys, and those that open other modes from it."""
        entrances = cls.entrances_among(modes)
        opening = (Key((each.key,), each.label, each.help, Group.MODES) for each in entrances)
        return [*keys_of(cls), *opening]

    @classmethod
    def entrances_among(cls, modes: Sequence[type[Mode]]) -> dict[Entrance, type[BaseMode]]:
        return {
            mode.entrance: mode
            for mode in modes
            if issubclass(mode, BaseMode) and mode.entrance and mode.entrance.inside == cls.name
        }

    @cached_property
    def keys(self) -> list[Key]:
        return self.keys_among(self.controller.modes)

    @property
    def tracked(self) -> TrackedRun:
        return self.session.tracked

    @property
    def title(self) -> str:
        return self.tracked.run.algorithm.title

    @property
    def training(self) -> bool:
        return self.playback.running

    @property
    def footer(self) -> tuple[str, ...]:
        """The first of each key's names, the most useful first."""
        return "space", "escape", "?"

    def label(self, bound: Key) -> str:
        return "Pause" if "space" in bound.names and self.training else bound.label

    def footer_keys(self) -> list[tuple[Key, str]]:
        bound = {each.names[0]: each for each in self.keys}
        return [(bound[name], self.label(bound[name])) for name in self.footer]

    def pace(self) -> float:
        return self.tracked.pace()

    def advance(self, steps: int) -> None:
        self.playback.pause()

    async def press(self, key: str) -> None:
        for entrance, mode in self.entrances_among(self.controller.modes).items():
            if key == entrance.key:
                await mode.begin(self.controller)
                return
        for each in keys_of(type(self)):
            if key in each.names:
                method = getattr(self, each.method)
                await perform(partial(method, key) if each.takes_key else method)
                return

    async def clicked(self, state: int, dragged: bool) -> None:
        pass

    def view_title(self, tracked: TrackedRun) -> str:
        """In a large maze, the scene for a new view takes a moment to come."""
        wanted = VIEWS[self.session.view]
        if wanted == VIEWS["q"] and not tracked.run.algorithm.rule.learns_q:
            wanted = PREFERENCES
        return tracked.scene.title if tracked.scene.title.startswith(wanted) else f"{wanted}…"

    def picture(self, tracked: TrackedRun, title: str = "") -> Picture:
        slow = not self.playback.running or (self.playback.speed or self.pace()) <= 50
        title = title or self.view_title(tracked)
        picture = live.picture(tracked, title, slow=slow, playing=self.playback.running)
        return replace(picture, zoomed=self.session.zoomed)

    def side_by_side(
        self, runs: Sequence[TrackedRun], names: Sequence[str], eager: bool, race: bool = False
    ) -> View:
        pictures = [
            replace(self.picture(tracked, name), title_ink=ink, numbered_from=7)
            for tracked, name, ink in zip(runs, names, lanes.INKS, strict=True)
        ]
        return View(pictures, partial(lanes.panel, runs, eager=eager, race=race))

    def moved(self, state: int, direction: str) -> int:
        """The cell next to this one, stopping at the edge."""
        maze = self.tracked.task.maze
        if maze is None:  # its states are drawn in a row
            ahead = state + {"left": -1, "right": 1}.get(direction, 0)
            return min(max(ahead, 0), self.tracked.run.mdp.states - 1)
        return next_to(maze, state, direction)

    @key("space t p", "Train", "Train, or pause.", Group.TRAIN)
    def toggle(self) -> None:
        (self.playback.pause if self.training else self.playback.play)()

    @key("+ -", "Speed", "Faster or slower, from one step a second to unlimited.", Group.TRAIN)
    def shift_speed(self, pressed: str) -> None:
        self.playback.shift(self.pace(), faster=pressed == "+")

    @key("z", "Zoom", "In a large maze, scroll through cells big enough for arrows.", Group.LOOK)
    def zoom(self) -> None:
        self.session.zoomed = not self.session.zoomed

    @key("T", "Theme", "Switch between the dark and light themes.", Group.APP)
    def flip_theme(self) -> None:
        self.controller.shell.flip_theme()

    @key("ctrl+p", "Commands", "Find any action by its name.", Group.APP)
    def palette(self) -> None:
        # Textual's CommandPalette is mounted afresh each time. Measured at 220×60, it leaks, and
        # takes three times as long to open as these same controls do when mounted once.
        choices = [
            Choice(each.label, each.help, partial(self.press, name), name)
            for each in self.keys
            if "ctrl+p" not in each.names
            for name in (each.names if each.takes_key else each.names[:1])
            if each.names[0] not in ("up", "7")
        ]
        self.controller.dialog = Picker("Commands", choices)

    @key("? f1", "Help", "Show the legend, the keys and what the figures mean.", Group.APP)
    def show_help(self) -> None:
        self.controller.dialog = Page(f"Help: {self.name}", help.page(self.keys))

    @key("escape", "Back", "Leave this mode.", Group.APP)
    def back(self) -> None:
        self.controller.open(self.controller.home)

    @key(
        "q ctrl+c",
        "Quit",
        "Quit. The work is saved, for `qmaze --resume`. ctrl+z suspends.",
        Group.APP,
    )
    def quit(self) -> None:
        self.controller.shell.leave()
