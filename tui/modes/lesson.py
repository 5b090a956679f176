"""A lesson: predict, watch, and then see the result beside the theory."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.errors import QmazeError
from tui import lessons
from tui.controller import Controller
from tui.dialogs import Choice, Picker
from tui.keys import Key, key
from tui.lessons import Lesson, Results
from tui.mode import Reading, View
from tui.modes.base import BaseMode, Entrance
from tui.reports import scenes
from tui.state.jobs import in_background
from tui.state.tracked_run import TrackedRun
from tui.style.text import BLANK, Row, heading, inked, muted, strong, table
from tui.style.theme import Ink
from tui.widgets.maze.picture import Picture
from tui.widgets.panels import progress, step

ASKING, RUNNING, TELLING = range(3)


class LessonMode(BaseMode):
    name = "lessons"
    entrance = Entrance(
        "l",
        "Lessons",
        "Take a guided experiment, or make one of the book's figures.",
        "Take the lessons",
    )

    def __init__(
        self, controller: Controller, lesson: Lesson, index: int, runs: list[TrackedRun]
    ) -> None:
        super().__init__(controller)
        self._lesson, self._index, self._part = lesson, index, lesson.parts[index]
        self._all = runs
        self._phase, self._guess, self._heat = ASKING, 0, 0
        self._explaining = False
        self._seeds: Iterator[Results] | None = lessons.over_seeds(self._part)
        self._watched: Results | None = None
        self._means: Results | None = None

    @classmethod
    async def begin(cls, controller: Controller) -> None:
        with controller.notice("Reading the lessons"):
            course = await in_background(lessons.built_in)
        choices = [
            Choice(f"{number}. {each.title}", each.summary, partial(cls.start, controller, each))
            for number, each in enumerate(course, 1)
        ]
        for mode in (each for each in controller.modes if issubclass(each, BaseMode)):
            choices += mode.offers(controller)
        controller.dialog = Picker("Lessons, and the book's figures", choices)

    @classmethod
    async def start(cls, controller: Controller, lesson: Lesson, index: int = 0) -> None:
        variants = lesson.parts[index].variants
        with controller.notice("Setting up"):
            runs = await in_background(lambda: [TrackedRun(each.start()) for each in variants])
        controller.open(cls(controller, lesson, index, runs))

    @property
    def _tracked_runs(self) -> list[TrackedRun]:
        """Two run at a time."""
        return self._all[2 * self._heat : 2 * self._heat + 2]

    @property
    def tracked(self) -> TrackedRun:
        return self._tracked_runs[0]

    @property
    def title(self) -> str:
        return " vs ".join(dict.fromkeys(each.run.algorithm.title for each in self._tracked_runs))

    @property
    def footer(self) -> tuple[str, ...]:
        first = (("up", "enter"), ("enter", "space", "s", "+"), ("enter", "0"))[self._phase]
        return *first, "escape", "?"

    def label(self, bound: Key) -> str:
        if "enter" not in bound.names:
            return super().label(bound)
        last = self._index + 1 == len(self._lesson.parts)
        return ("Predict", "Next" if self._spent else "Skip", "Finish" if last else "Next")[
            self._phase
        ]

    @property
    def _spent(self) -> bool:
        return all(each.spent for each in self._tracked_runs)

    def view(self, eager: bool) -> View:
        if self._phase == ASKING:
            return self._question()
        runs, first = self._tracked_runs, self._tracked_runs[0]
        for slot, tracked in enumerate(runs):
            same = (
                tracked.run.settings.gamma == first.run.settings.gamma
                and tracked.task.maze == first.task.maze
            )
            tracked.update_scene(
                self.controller.jobs,
                slot,
                self._part.view,
                first.scale if same else tracked.scale,
                eager,
            )
        labels = [each.label for each in self._part.variants[2 * self._heat :][:2]]
        if len(runs) == 2:
            watched = self.side_by_side(runs, labels, eager)
        else:

            def panel(width: int, height: int) -> list[Row]:
                detail = step.explained(first, width) if self._explaining else []
                return progress.panel(first, detail, width, height, eager)

            watched = View([self.picture(first, labels[0])], panel)
        if self._phase == TELLING:
            return self._result(watched)
        told = f"You predicted: {self._part.choices[self._guess]}"
        return replace(
            watched, verdict=f"{told}\nDone. Press enter to go on." if self._spent else told
        )

    def _heading(self) -> Row:
        return heading(self._lesson.title, f"part {self._index + 1} of {len(self._lesson.parts)}")

    def _bare_maze(self) -> Picture:
        task, alike = self._all[0].task, len({each.task.maze for each in self._all}) == 1
        return Picture(task, scenes.blank(task.mdp), "" if alike else self._part.variants[0].label)

    def _question(self) -> View:
        part = self._part
        # Formulas are set one to a line, so that none is wrapped in a narrow column.
        reading = Reading(
            [self._heading(), BLANK, inked(re.sub(r"\n? {4,}", "\n ", part.text))],
            part.question,
            part.choices,
            self._guess,
        )
        told = "Make your prediction, and then watch it put to the test. PgDn scrolls."
        return View([self._bare_maze()], verdict=told, ink=Ink.MUTED, reading=reading)

    def _result(self, watched: View) -> View:
        self._measure()
        part = self._part
        told = strong(f"✓ You were right: {part.choices[part.answer]}", Ink.GOOD)
        if self._guess != part.answer:
            told = strong(f"✗ Not quite. The answer: {part.choices[part.answer]}", Ink.WARN)
        rows: list[Row] = [self._heading(), told, BLANK, inked(part.explanation), BLANK]
        for results, caption in (
            (self._means, "Means over {} seeds"),
            (self._watched, "The run that you watched"),
        ):
            if results:
                rows += [
                    strong(caption.format(results.seeds)),
                    table([results.header, *results.rows]),
                    BLANK,
                ]
        rows += [] if self._watched else [muted("Measuring…")]
        pictures = watched.pictures if self._spent else [self._bare_maze()]
        return View(
            pictures,
            verdict="\nenter goes on; ↑ and ↓ scroll.",
            ink=Ink.MUTED,
            reading=Reading(rows),
        )

    def _measure(self) -> None:
        """One seed at a time, off the event loop; the first is the one that was watched."""
        job, seeds = self.controller.jobs["lesson"], self._seeds

        def keep(results: Results | None) -> None:
            if results is None:
                self._seeds = None
            elif self._watched is None:
                self._watched = results
            else:
                self._means = results

        if seeds is not None and not job.busy:
            job.start(lambda: next(seeds, None), keep, self._give_up)

    def _give_up(self, error: QmazeError) -> None:
        self._seeds = None
        self.controller.fail(error)

    def pace(self) -> float:
        """Quicker than the main screen's, since there is a question waiting."""
        return 20 + 2 * super().pace() + max(each.run.steps for each in self._tracked_runs) / 2

    def advance(self, steps: int) -> None:
        self._explaining = False
        for tracked in self._tracked_runs:
            tracked.train(steps)
        if self._spent:
            self.playback.pause()

    @key("up down", "Choose", "Move between the answers, or scroll.")
    def choose(self, pressed: str) -> None:
        if self._phase == ASKING:
            self._guess = (self._guess + (1 if pressed == "down" else -1)) % len(self._part.choices)
        else:
            self.controller.shell.scroll_reading(1 if pressed == "down" else -1)

    @key("pageup pagedown", "Scroll", "Scroll the text.")
    def scroll(self, pressed: str) -> None:
        self.controller.shell.scroll_reading(8 if pressed == "pagedown" else -8)

    @key("s", "Step", "Take one step.")
    def one_step(self) -> None:
        if self._phase == RUNNING:
            self.playback.pause()
            self._explaining = True
            for tracked in self._tracked_runs:
                tracked.step()

    @key("1 2 3 4 5 6", "Answer", "Give that answer.")
    async def answer(self, pressed: str) -> None:
        if self._phase == ASKING and int(pressed) <= len(self._part.choices):
            self._guess = int(pressed) - 1
            await self.go_on()

    @key("enter", "Next", "Go on.")
    async def go_on(self) -> None:
        if self._phase == ASKING or (
            self._phase == RUNNING and 2 * self._heat + 2 < len(self._all)
        ):
            if self._phase == RUNNING:
                self._heat += 1
            self._phase = RUNNING
            self.playback.play()
        elif self._phase == RUNNING:
            self._phase = TELLING
            self.playback.pause()
        elif self._index + 1 < len(self._lesson.parts):
            await self.start(self.controller, self._lesson, self._index + 1)
        else:
            self.back()
            self.controller.say(
                f"That was all of “{self._lesson.title}”. l lists the other lessons.", Ink.GOOD
            )

    @key("space", "Run", "Pause the run, or go on.")
    async def run_or_go_on(self) -> None:
        if self._phase == RUNNING and not self._spent:
            self.toggle()
        else:
            await self.go_on()

    @key("0", "Again", "Start this part again.")
    async def again(self) -> None:
        await self.start(self.controller, self._lesson, self._index)
