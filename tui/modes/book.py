"""One of the book's figures, drawn as its seeds come in."""

from dataclasses import dataclass
from functools import partial

from engine.errors import QmazeError
from engine.experiments import book
from engine.experiments.book.study import Study
from engine.experiments.charts import Drawing
from engine.training.run import Run
from tui.controller import Controller
from tui.dialogs import Choice, Page, Picker
from tui.keys import key
from tui.mode import View
from tui.modes.base import BaseMode, Entrance
from tui.reports import captions
from tui.state.jobs import in_background
from tui.state.tracked_run import TrackedRun
from tui.style.text import BLANK, THEME, Row, heading, in_two, inked, muted, strong, table
from tui.widgets import plots


@dataclass(frozen=True)
class SoFar:
    """What the screen shows of a study, which only its job may touch."""

    seeds: int
    drawings: list[Drawing]
    table: list[list[str]]
    method: str
    claims: list[str]

    @classmethod
    def of(cls, study: Study, seeds: int) -> SoFar:
        study.run(seeds=seeds)
        for runs in study.results:
            runs.raise_any_error()
        claims = captions.claims(study.verdicts()) if study.done == study.total else []
        drawings, rows = study.drawings(), captions.table(study)
        return cls(study.seeds_done, drawings, rows, captions.method(study), claims)


class BookMode(BaseMode):
    name = "a figure"
    entrance = Entrance("B", "Book", "Make one of Sutton & Barto's figures.")

    def __init__(self, controller: Controller, study: Study, run: Run) -> None:
        super().__init__(controller)
        self._study, self._figure, self._tracked = study, study.figure, TrackedRun(run)
        self._wanted = len(study.seeds) if study.results else 0
        self._so_far = SoFar(0, study.drawings(), [], captions.method(study), [])
        self._page, self._pages, self._going = 0, 1, True
        self._drawn: tuple[object, list[list[Row]]] = None, []

    @classmethod
    async def begin(cls, controller: Controller) -> None:
        controller.dialog = Picker("The book's figures", cls.offers(controller))

    @classmethod
    def offers(cls, controller: Controller) -> list[Choice]:
        return [
            Choice(
                f"{each.source}: {each.title}", each.see, partial(cls.start, controller, each.name)
            )
            for each in book.contents()
        ]

    @classmethod
    async def start(cls, controller: Controller, name: str) -> None:
        with controller.notice("Setting up"):
            study = await in_background(lambda: Study(book.load(name)))
        controller.open(cls(controller, study, Run(captions.live_task(study))))

    @property
    def tracked(self) -> TrackedRun:
        return self._tracked

    @property
    def title(self) -> str:
        return self._figure.source

    @property
    def training(self) -> bool:
        return self._going and self._so_far.seeds < self._wanted

    @property
    def footer(self) -> tuple[str, ...]:
        pages = ["tab"] if self._pages > 1 else []
        return (
            *pages,
            "n",
            "enter",
            *(["space"] if self._so_far.seeds < self._wanted else []),
            "escape",
            "?",
        )

    def view(self, eager: bool) -> View:
        job = self.controller.jobs["book"]
        if self.training and not job.busy:
            job.start(
                partial(SoFar.of, self._study, self._so_far.seeds + 1), self._keep, self._give_up
            )
        return View([], self._panel, self._figure.see)

    def _keep(self, so_far: SoFar) -> None:
        self._so_far = so_far

    def _give_up(self, error: QmazeError) -> None:
        self._going = False
        self.controller.fail(error)

    def _panel(self, width: int, height: int) -> list[Row]:
        so_far = self._so_far
        if self._drawn[0] != (stamp := (id(so_far), so_far.seeds, width, height, THEME.get())):
            self._drawn = (
                stamp,
                [[*page] for page in plots.pages(so_far.drawings, width, height - 1)],
            )
        pages = self._drawn[1] or [[BLANK, muted("Running the first seeds…")]]
        self._pages = len(pages)
        facts = [f"{so_far.seeds:,} of {self._wanted:,} seeds"] if self._wanted else []
        facts += [f"page {self._page % len(pages) + 1} of {len(pages)}"] if pages[1:] else []
        return [heading(self._figure.title, ", ".join(facts)), *pages[self._page % len(pages)]]

    @key("space", "Go on", "Pause the seeds, or go on.")
    def toggle(self) -> None:
        self._going = not self._going

    @key("tab right left", "Next panel", "Show the next panel, or the one before.")
    def turn(self, pressed: str) -> None:
        self._page += -1 if pressed == "left" else 1

    @key("n", "Notes", "Show its numbers, and where it differs from the book.")
    def notes(self) -> None:
        figure, so_far = self._figure, self._so_far
        rows: list[Row] = [inked(figure.see), BLANK]
        if figure.differs:
            rows += [strong("Against the book"), inked(figure.differs), BLANK]
        if so_far.table:
            rows += [table([[*map(in_two, so_far.table[0])], *so_far.table[1:]]), BLANK]
        rows += [muted(so_far.method), *(inked(f"Claims: {each}") for each in so_far.claims[:1])]
        rows += [*map(inked, so_far.claims[1:]), muted(f"`qmaze book {figure.name}` makes it too.")]
        self.controller.dialog = Page(captions.title(self._study), rows)

    @key("enter", "Watch it live", "Put one of its runs on the main screen. u there undoes that.")
    async def watch(self) -> None:
        await self.session.take_up(self._tracked.task, "the figure's run")
        self.back()
        self.controller.say(
            f"Press space to train. {self._figure.live}\nu brings back your own run."
        )
