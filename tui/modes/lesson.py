"""A lesson: predict, watch, and then see the result beside the theory."""

from collections.abc import Iterator
from functools import partial

from engine.errors import QmazeError
from tui import lessons
from tui.controller import Controller
from tui.dialogs import Choice, Picker
from tui.keys import Key, key
from tui.lessons import Lesson, Results
from tui.mode import View
from tui.modes.base import BaseMode, Entrance
from tui.state.jobs import in_background
from tui.state.tracked_run import TrackedRun
from tui.style.lines import Line, Span, heading, line, muted, strong, table, wrapped
from tui.style.theme import Ink
from tui.widgets.panels import progress

ASKING, RUNNING, TELLING = range(3)
_WIDEST = 96


class LessonMode(BaseMode):
    name = "lessons"
    entrance = Entrance("l", "Lessons", "Take a guided experiment.", "Lessons: predict, then see")

    def __init__(
        self, controller: Controller, lesson: Lesson, index: int, runs: list[TrackedRun]
    ) -> None:
        super().__init__(controller)
        self._lesson, self._index, self._part = lesson, index, lesson.parts[index]
        self._all = runs
        self._phase, self._guess, self._heat = ASKING, 0, 0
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
        controller.dialog = Picker("Lessons", choices)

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

    def footer_keys(self) -> list[tuple[Key, str]]:
        first = (("up", "enter"), ("enter", "space", "+"), ("enter", "0"))[self._phase]
        self.footer = (*first, "escape", "?")
        return super().footer_keys()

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
            return View(
                [],
                [self._question],
                "Make your prediction, and then watch it put to the test.",
                Ink.MUTED,
            )
        if self._phase == TELLING:
            return self._result()
        tracked_runs, first = self._tracked_runs, self._all[2 * self._heat]
        for slot, tracked in enumerate(tracked_runs):
            same = (
                tracked.run.settings.gamma == first.run.settings.gamma
                and tracked.task.maze == first.task.maze
            )
            tracked.look(
                self.controller.jobs,
                slot,
                self._part.view,
                first.scale if same else tracked.scale,
                eager,
            )
        labels = [each.label for each in self._part.variants[2 * self._heat :][:2]]
        told = f"You predicted: {self._part.choices[self._guess]}"
        if self._spent:
            told += "\nDone. Press enter to go on."
        if len(tracked_runs) == 2:
            return self.side_by_side(tracked_runs, labels, told, eager)

        def panel(width: int, height: int) -> list[Line]:
            return progress.panel(first, [], width, height, eager)

        return View([self.picture(first, labels[0])], [panel], told)

    def _heading(self) -> Line:
        return heading(self._lesson.title, f"part {self._index + 1} of {len(self._lesson.parts)}")

    def _question(self, width: int, height: int) -> list[Line]:
        part, width = self._part, min(width, _WIDEST)
        rows = [line(strong(span.text)) for (span,) in wrapped(part.question, width)]
        for index, choice in enumerate(part.choices):
            for n, (row,) in enumerate(wrapped(choice, width - 6)):
                number = Span(
                    f" {index + 1} " if n == 0 else "   ", Ink.ACCENT, True, click=str(index + 1)
                )
                own = Span(f" {row.text} ", click=number.click)
                if index == self._guess:
                    own = own._replace(ink=Ink.PAPER, bold=True, paper=Ink.ACCENT)
                rows.append(line(number, own))
        text = wrapped(part.text, width)[: max(0, height - len(rows) - 4)]
        return [(), self._heading(), (), *text, (), *rows]

    def _result(self) -> View:
        self._measure()
        part, watched, means = self._part, self._watched, self._means

        def page(width: int, height: int) -> list[Line]:
            explanation = wrapped(part.explanation, min(width, _WIDEST))
            tables = []
            for results, caption in (
                (watched, "The run that you watched"),
                (means, "Means over {} seeds"),
            ):
                if results:
                    tables.append(
                        [
                            line(muted(caption.format(results.seeds))),
                            *table([results.header, *results.rows]),
                            (),
                        ]
                    )
            if sum(map(len, tables)) + len(explanation) + 1 > height:
                tables = tables[-1:]
            measured = [row for each in tables for row in each] or [line(muted("Measuring…")), ()]
            return [self._heading(), *measured, *explanation]

        if self._guess == part.answer:
            return View([], [page], f"✓ You were right: {part.choices[part.answer]}", Ink.GOOD)
        return View([], [page], f"✗ Not quite. The answer: {part.choices[part.answer]}", Ink.WARN)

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
        for tracked in self._tracked_runs:
            tracked.train(steps)
        if self._spent:
            self.playback.pause()

    @key("up down", "Choose", "Move between the answers.")
    def choose(self, pressed: str) -> None:
        if self._phase == ASKING:
            self._guess = (self._guess + (1 if pressed == "down" else -1)) % len(self._part.choices)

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
            self._heat += self._phase == RUNNING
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
