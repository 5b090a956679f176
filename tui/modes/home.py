"""The main screen: one learner in one maze."""

import time
from dataclasses import replace
from functools import partial

from engine.support.slices import Slicer
from engine.support.wording import count
from tui.controller import Controller
from tui.keys import Group, Key, key
from tui.mode import View
from tui.modes import forms, live, menus
from tui.modes.base import Entrance
from tui.modes.working import Working
from tui.reports.scenes import NO_LEGEND
from tui.state.playback import SLICE, let_others_finish
from tui.style.text import BLANK, Row
from tui.style.theme import Ink
from tui.widgets.panels import inspector, progress, step, timeline, welcome

_UPDATE = (
    "Q is what it thinks a move is worth. The target is what this step suggests,\n"
    "δ is the gap between them, and Q moves a share α of the way."
)
_INSPECTOR = (
    "Q is what it thinks each move is worth, and Q* what it is really worth.\n"
    "π is its chance of taking that move. esc closes the inspector."
)


class Home(Working):
    name = "the main screen"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.explaining = False
        self._walk: list[int] = []  # the greedy route, while it is being walked
        self._walked = 0

    @property
    def training(self) -> bool:
        return self.playback.running and not self._walk

    @property
    def _ways_in(self) -> list[Entrance]:
        return [each for each in self.entrances_among(self.controller.modes) if each.pitch]

    @property
    def footer(self) -> tuple[str, ...]:
        first = "space", "s", "r", *(each.key for each in self._ways_in)
        others = (
            each.key for each in self.entrances_among(self.controller.modes) if not each.pitch
        )
        return *first, "a", "v", "+", *others, "w", "o", "ctrl+p", "?", "q"

    def label(self, bound: Key) -> str:
        if bound.names == ("a",):
            return self.session.algorithms[self.session.other_algo].title
        return "New" if bound.names == ("r",) else super().label(bound)

    def view(self, eager: bool) -> View:
        self.update_scenes(eager)
        tracked, cursor = self.tracked, self.session.cursor
        picture = self.picture(tracked)
        if cursor is not None:
            picture = replace(picture, cursor=cursor, follow=cursor)
        if self._walk:
            *trail, here = self._walk[max(0, self._walked - 8) : self._walked + 1]
            picture = replace(picture, agent=here, trail=tuple(trail), flashes=(), follow=here)

        def panel(width: int, height: int) -> list[Row]:
            detail = (
                step.explained(tracked, width)
                if self.explaining
                else timeline.rewound(tracked, width)
            )
            if cursor is not None and (not self.explaining or height >= 28):
                cell = inspector.inspected(tracked, cursor, width)
                detail = [*detail, BLANK, *cell] if detail else cell
            if detail or tracked.run.steps:
                return progress.panel(tracked, detail, width, height, eager)
            ways = [("space", "Watch it learn"), *((x.key, x.pitch) for x in self._ways_in)]
            return welcome.panel(tracked, ways, width, height)

        if not tracked.run.steps and self.session.view == "value":
            picture = replace(picture, title="", scene=replace(picture.scene, legend=NO_LEGEND))
        return View([picture], panel, *self._verdict())

    def _verdict(self) -> tuple[str, int]:
        tracked = self.tracked
        if self._walk:
            return f"Walking the greedy route, without learning: move {self._walked:,}.", Ink.TEXT
        if tracked.problem or tracked.findings or self.training:
            return live.verdict(tracked, self.training)
        if self.explaining and not tracked.run.episodes and tracked.run.algorithm.rule.learns_q:
            return _UPDATE, Ink.TEXT
        if (
            self.session.cursor is not None
            and not tracked.run.goals
            and tracked.run.algorithm.rule.learns_q
        ):
            return _INSPECTOR, Ink.TEXT
        if tracked.run.steps:
            return live.verdict(tracked, self.training)
        hint = "Press space to train, s to take one step, or ? for help."
        note = tracked.task.world.note
        return f"{note} Press space to train." if len(note) > 78 else f"{hint}\n{note}", Ink.TEXT

    def pace(self) -> float:
        return max(8, len(self._walk) / 6) if self._walk else super().pace()

    def advance(self, steps: int) -> None:
        if not self._walk:
            self.explaining = False
            super().advance(steps)
        elif self._walked < len(self._walk) - 1:
            self._walked = min(
                self._walked + min(steps, 1 + len(self._walk) // 50), len(self._walk) - 1
            )
        else:
            self._stop_walking()
            self.controller.say(
                f"Walked the greedy route. {live.verdict(self.tracked, self.training)[0]}"
            )

    def _stop_walking(self) -> None:
        self._walk = []
        self.playback.pause()

    async def press(self, key: str) -> None:
        if self._walk and key not in ("+", "-"):
            self._stop_walking()
        await super().press(key)

    async def clicked(self, state: int, dragged: bool) -> None:
        self.session.cursor, self.explaining = state, False

    @key("s", "Step", "Take one step, and explain its update.", Group.TRAIN)
    def one_step(self) -> None:
        self.playback.pause()
        self.tracked.step()
        self.explaining = True

    @key("e", "Finish episode", "Finish this episode.", Group.TRAIN)
    async def finish_episode(self) -> None:
        self.playback.pause()
        tracked, slicer, self.explaining = self.tracked, Slicer(SLICE), False
        episode, heeds_keys_at = tracked.run.episodes + 1, time.monotonic() + 0.3
        with self.controller.notice("Finishing the episode (esc stops)"):
            while tracked.run.episodes < episode:
                if time.monotonic() > heeds_keys_at and self.controller.shell.impatient:
                    return
                slicer.run(partial(tracked.advance, until=episode))
                await let_others_finish()

    @key("g", "Walk greedy route", "Walk the greedy route once, without learning.", Group.LOOK)
    def walk(self) -> None:
        if self.tracked.progress:
            self._walk = self.tracked.progress.route.states
            self._walked = 0
            self.explaining = False
            self.playback.play()

    @key("r", "New maze", "A new maze, from the next seed.", Group.CHANGE)
    async def new_maze(self) -> None:
        with self.controller.notice("Making a maze"):
            await self.session.new_maze()

    @key(
        "a",
        "Switch algorithm",
        "Flip between Q-learning and SARSA. Each keeps its own run.",
        Group.CHANGE,
    )
    async def flip_algorithm(self) -> None:
        await self._switch(self.session.other_algo)

    @key("A", "Learner", "Choose any learner.", Group.CHANGE)
    def choose_learner(self) -> None:
        forms.ask_for_learner(self.controller, "Learner", self._switch)

    async def _switch(self, algo: str) -> None:
        with self.controller.notice("Switching"):
            await self.session.switch(algo)

    @key("0", "Reset", "Forget what was learned.", Group.TRAIN)
    async def reset(self) -> None:
        with self.controller.notice("Forgetting"):
            await self.session.reset()
        self.controller.say("Forgot what was learned. u brings it back.")

    @key("[", "Rewind", "Go back to an earlier moment.", Group.TRAIN)
    async def rewind(self) -> None:
        await self._travel(forward=False)

    @key("]", "Forward", "After rewinding, go forward again.", Group.TRAIN)
    async def fast_forward(self) -> None:
        await self._travel(forward=True)

    async def _travel(self, forward: bool) -> None:
        self.playback.pause()
        with self.controller.notice("Rewinding"):
            moved = await self.session.rewind(forward)
        run, timeline = self.tracked.run, self.tracked.timeline
        ahead = sum(each.steps > run.steps for each in timeline.moments)
        where = f"Rewound {count(ahead, 'moment')}. ] goes forward; space plays on from here."
        edge = "This is the latest moment." if forward else "This is the earliest moment."
        self.controller.say(where if moved and ahead else edge)

    @key(
        "up down left right", "Inspect", "Move the inspector's cursor; or click a cell.", Group.LOOK
    )
    async def move_cursor(self, pressed: str) -> None:
        cursor = self.session.cursor
        await self.clicked(
            self.moved(self.tracked.run.state if cursor is None else cursor, pressed), False
        )

    @key("o", "Settings", "Change settings, even while it trains.", Group.CHANGE)
    def settings(self) -> None:
        forms.ask_for_settings(self.controller)

    @key("w", "World", "Choose a world.", Group.CHANGE)
    def choose_world(self) -> None:
        menus.ask_for_world(self.controller)

    @key("y", "Copy command", "Show and copy the command line that repeats this run.", Group.KEEP)
    async def copy_command(self) -> None:
        await menus.show_command(self.controller)

    @key("x", "Export figures", "Write its figures as PNG files.", Group.KEEP)
    async def export(self) -> None:
        await menus.ask_for_figures(self.controller)

    @key("escape", "Close", "Close the inspector, a dialog or a mode.", Group.APP)
    def back(self) -> None:
        self.session.cursor, self.explaining = None, False
