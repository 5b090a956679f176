"""What every mode has: a view to show, something to play, and the keys that work anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import ClassVar

from engine.analysis.truth import by_value
from engine.mdp import Event
from engine.support.wording import count
from engine.worlds.moves import MOVES
from tui.controller import Controller
from tui.dialogs import Choice, Page, Picker
from tui.keys import Group, Key, key, keys_of, perform
from tui.mode import Mode, View
from tui.reports import verdicts
from tui.reports.scenes import VIEWS
from tui.state.tracked_run import TrackedRun
from tui.style.lines import Line, line, muted, spelt, strong, wrapped
from tui.style.theme import Ink
from tui.widgets.maze.painter import Flash, Picture
from tui.widgets.panels import progress

DIRECTIONS = "up", "down", "left", "right", "7", "9", "1", "3", "5"  # the keys for MOVES
SYMBOLS = (
    "@ is the agent, S the start, G the goal, × a trap and C the cliff. Any other letter is a "
    "tile: inspect it. A cell lights up once its arrows lead to the goal, and the brighter it is, "
    "the more it is worth. Solid arrows are the greedy route. A tie has no arrow."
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
    footer: tuple[str, ...] = ()  # the first of each key's names, most useful first

    def __init__(self, controller: Controller) -> None:
        self.controller, self.session, self.playback = (
            controller,
            controller.session,
            controller.playback,
        )

    @classmethod
    async def begin(cls, controller: Controller) -> None:
        controller.open(cls(controller))

    @classmethod
    def keys_among(cls, modes: Sequence[type[Mode]]) -> list[Key]:
        """Its own keys, and those that open other modes from it."""
        entrances = cls.entrances_among(modes)
        opening = (Key((each.key,), each.label, each.help, Group.MODES) for each in entrances)
        return [*keys_of(cls), *opening]

    @classmethod
    def entrances_among(cls, modes: Sequence[type[Mode]]) -> dict[Entrance, type["BaseMode"]]:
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
        return tracked.scene.title if tracked.scene.title.startswith(wanted) else f"{wanted}…"

    def picture(self, tracked: TrackedRun, title: str = "") -> Picture:
        """The scene, with the agent, its trail and whatever has just happened to it."""
        run, maze, scene = tracked.run, tracked.task.maze, tracked.scene
        assert maze is not None
        flashes: list[Flash] = []
        trail: list[int] = []
        for step in tracked.recent:
            trail = [] if step.ended or step.event == Event.CLIFF else [*trail, step.state]
        slow = not self.playback.running or (self.playback.speed or self.pace()) <= 50
        if tracked.recent and slow:  # any faster, and the flashes would only flicker
            step = tracked.recent[-1]
            if step.event == Event.GOAL:
                flashes.append(Flash(step.next_state, "★", Ink.GOOD))
            elif step.event == Event.TRAP:
                flashes.append(Flash(step.next_state, "✗", Ink.BAD))
            elif step.event != Event.MOVE:
                flashes.append(Flash(step.state, "!" if step.event == Event.BUMP else "✗", Ink.BAD))
            elif step.outcome:
                flashes.append(Flash(step.next_state, "≈", Ink.ACCENT))
        # At speed the agent is everywhere at once, so the view follows the wave's front instead.
        follow = run.state if tracked.recent or not run.steps else tracked.front
        return Picture(
            maze,
            scene,
            title=title or self.view_title(tracked),
            agent=run.state,
            trail=tuple(trail),
            flashes=tuple(flashes),
            zoomed=self.session.zoomed,
            follow=follow,
        )

    def side_by_side(
        self, runs: Sequence[TrackedRun], names: Sequence[str], verdict: str, eager: bool
    ) -> View:
        pictures = [self.picture(each, name) for each, name in zip(runs, names, strict=True)]
        return View(
            pictures, [partial(progress.lane, each, runs, eager=eager) for each in runs], verdict
        )

    def verdict(self, tracked: TrackedRun) -> tuple[str, int]:
        seen, progress = tracked.assessment, tracked.progress
        if tracked.problem:
            return tracked.problem.replace("\n", " "), Ink.BAD
        text, ink = tracked.verdict, Ink.TEXT
        if progress and not by_value(tracked.task):
            text = verdicts.route_verdict(progress)
        if seen and tracked.findings and seen.progress.finished == tracked.spent:
            first = tracked.findings[0]
            return first.message, Ink.TEXT if first.code == "safer-route" else Ink.WARN
        if tracked.spent and not self.training:
            text += f"\nDone after {count(tracked.run.episodes, 'episode')}; space goes on."
            ink = Ink.GOOD
        return text.strip(), ink

    def moved(self, state: int, direction: str) -> int:
        """The cell next to this one, stopping at the edge."""
        maze = self.tracked.task.maze
        assert maze is not None
        (row, col), (_, _, down, right) = maze.cell(state), MOVES[DIRECTIONS.index(direction)]
        return maze.state(
            (min(max(row + down, 0), maze.rows - 1), min(max(col + right, 0), maze.cols - 1))
        )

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
        shell = self.controller.shell
        shell.look = replace(shell.look, dark=not shell.look.dark)

    @key("ctrl+p", "Commands", "Find any action by its name.", Group.APP)
    def palette(self) -> None:
        choices = [
            Choice(each.label, each.help, partial(self.press, name), name)
            for each in self.keys
            if "ctrl+p" not in each.names
            for name in (each.names if each.takes_key else each.names[:1])
            if each.names[0] not in ("up", "7")
        ]
        self.controller.dialog = Picker("Commands", choices)

    @key("? f1", "Help", "Show these keys.", Group.APP)
    def help(self) -> None:
        self.controller.dialog = Page(f"Help: {self.name}" if self.name else "Help", self._help)

    def _help(self, width: int, _: int) -> list[Line]:
        rows = [
            line(strong(f"{'' if n else spelt(each.shown):<15}", Ink.ACCENT), *words)
            for each in sorted(self.keys, key=lambda each: "space" not in each.names)
            for n, words in enumerate(wrapped(each.help, width - 15))
        ]
        return [*rows, (), *wrapped(SYMBOLS, width, Ink.MUTED), line(muted("ctrl+z suspends."))]

    @key("escape", "Back", "Leave this mode.", Group.APP)
    def back(self) -> None:
        self.controller.open(self.controller.home)

    @key("q ctrl+c", "Quit", "Quit. The work is saved, for `qmaze --resume`.", Group.APP)
    def quit(self) -> None:
        self.controller.shell.leave()
