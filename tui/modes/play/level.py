"""Playing a level: turn its knobs, try, and watch one learner while twenty are judged."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.analysis.truth import Truth
from engine.errors import QmazeError
from engine.experiments.variant import Variant
from engine.game import rules
from engine.game.answer import Answer
from engine.game.judge import ENOUGH, SEEDS, Result
from engine.game.level import Knob, Level
from engine.training.run import Run
from tui.controller import Controller
from tui.dialogs import Page
from tui.keys import Key, key
from tui.mode import View
from tui.modes.base import BaseMode
from tui.modes.play.place import Place
from tui.modes.play.winning import Winning
from tui.reports import levels
from tui.reports.scenes import NO_LEGEND, VIEWS
from tui.state.attempt import Attempt
from tui.state.scores import Best, key_of
from tui.state.tracked_run import TrackedRun
from tui.style.text import BLANK, Row, inked
from tui.style.theme import Ink
from tui.widgets.maze.picture import Picture
from tui.widgets.panels import level as panels
from tui.widgets.panels import progress

_SECONDS = 8  # that the learner on screen takes
_VIEWS = "value", "exact", "q", "visits"


class LevelMode(BaseMode):
    """As it stands, it serves the levels that have only knobs."""

    name = "a level"

    def __init__(self, controller: Controller, level: Level, place: Place) -> None:
        super().__init__(controller)
        self.level, self.place, self.answer = level, place, Answer()
        self.attempt: Attempt | None = None
        self._earlier: list[Answer] = []
        self._chosen, self._hints, self._view = 0, 0, 0
        self._watching = False
        self._known: Truth | None = None
        self._tracked = self.before_a_try(self.answer)

    # What a kind of level may add

    def before_a_try(self, answer: Answer) -> TrackedRun:
        return self.begun(self.level.variants(answer)[0])

    def to_watch(self, attempt: Attempt) -> TrackedRun | None:
        """The learner to train on screen, once there is one."""
        return self.begun(self.level.variants(attempt.answer)[0])

    def controls(self, width: int) -> list[Row]:
        return panels.knobs(
            self.level, self.answer, self._chosen if self.at_the_knobs else None, width
        )

    def marked(self, picture: Picture) -> Picture:
        return picture

    def to_keep(self, answer: Answer) -> Answer:
        return answer

    def give_back(self, answer: str) -> None:
        self.give(rules.read_answer(self.level, answer))

    def guidance(self) -> str:
        knob, algorithm = self._knob, self._tracked.task.algorithm
        if knob.name == "algo":
            return f"{algorithm.title}: {algorithm.summary}"
        return knob.setting.help or f"What {knob.tile} pays."

    def on_the_board(self, direction: str) -> None:
        pass

    @property
    def at_the_knobs(self) -> bool:
        return True

    @property
    def own_footer(self) -> tuple[str, ...]:
        return ("up",)

    # What they share

    def begun(self, variant: Variant) -> TrackedRun:
        tracked = TrackedRun(Run(variant.task(self.place.seed)))
        if (known := self._known) and (known.mdp, known.gamma, known.max_steps) == Truth.depends_on(
            tracked.task
        ):
            tracked.truth = known
        for action in variant.walk:
            tracked.step(action)
        return tracked

    def give(self, answer: Answer, *, remember: bool = True) -> None:
        """Make this the answer, if it keeps to the rules."""
        rules.check(self.level, answer)
        fresh = self.before_a_try(answer)
        self._call_off()
        self._earlier += [self.answer] if remember and answer != self.answer else []
        self.answer, self._tracked = answer, fresh

    def _call_off(self) -> None:
        self.playback.pause()
        if self.attempt:
            self.attempt.call_off()
        self.attempt, self._watching = None, False

    @property
    def _knob(self) -> Knob:
        return list(self.level.knobs.values())[self._chosen]

    @property
    def tracked(self) -> TrackedRun:
        return self._tracked

    @property
    def title(self) -> str:
        return f"{self.place.number} {self.level.title} {levels.stars(self._best.stars)}".strip()

    @property
    def _best(self) -> Best:
        return self.place.scores.of(key_of(self.level))

    @property
    def footer(self) -> tuple[str, ...]:
        return "space", *self.own_footer, "h", "i", "u", "v", "0", "escape", "?"

    def label(self, bound: Key) -> str:
        return "Skip" if "space" in bound.names and self.training else bound.label

    def view(self, eager: bool) -> View:
        tracked, shown, attempt = self._tracked, _VIEWS[self._view], self.attempt
        if attempt:
            attempt.follow(self.controller.jobs["judge"])
        tracked.update_scene(self.controller.jobs, 0, shown, tracked.scale, eager)
        self._known = tracked.truth
        picture = self.picture(tracked, VIEWS[shown])
        if shown == "value" and not attempt:
            picture = replace(picture, title="", scene=replace(picture.scene, legend=NO_LEGEND))

        def panel(width: int, height: int) -> list[Row]:
            status = (
                [progress.counts(tracked, width), *progress.wave_meter(tracked, width)]
                if attempt
                else []
            )
            return panels.panel(self.level, self.controls(width), status, width, height)

        result = attempt.result if attempt else None
        won = self._best.stars > 0
        foot = partial(panels.judges, self.level, result, self.cost, won)
        return View([self.marked(picture)], panel, *self._verdict(), foot=foot)

    @property
    def cost(self) -> int:
        return self.attempt.result.cost if self.attempt else self.level.cost(self.answer)

    def _verdict(self) -> tuple[str, int]:
        if not (self.attempt and self.attempt.decided):
            guidance = "Trying. space skips to the end." if self.attempt else self.guidance()
            return f"{guidance}\n{levels.facts(self.level, self._tracked.task)}", Ink.MUTED
        result = self.attempt.result
        if result.stars:
            more = "space skips to the result." if self.training else "esc goes to the map."
            return f"Won! {more}", Ink.GOOD
        if result.error:
            return result.error.replace(self.answer.file, Path(self.answer.file).name), Ink.BAD
        close = (
            f"{result.passes} of {SEEDS} is short of {ENOUGH}. One that failed: "
            if result.passes
            else ""
        )
        return close + result.why, Ink.WARN

    def pace(self) -> float:
        """Slow at first, and then so that it all takes the same time, however many steps."""
        attempt, steps = self.attempt, self._tracked.run.steps
        if attempt and attempt.hurried:
            return math.inf if not self._tracked.spent else 20
        total = max(1, attempt.marks[0].steps) if attempt and attempt.marks else 1000
        return 12 + 3 * total / _SECONDS * float((steps / total) ** (2 / 3))

    def advance(self, steps: int) -> None:
        if (attempt := self.attempt) is None:
            self.playback.pause()
            return
        if not (self._watching or attempt.result.error) and (watched := self.to_watch(attempt)):
            self._tracked, self._watching = watched, True
        if self._watching:
            self._tracked.train(steps)
        over = self._tracked.spent if self._watching else True
        if attempt.decided and (over or attempt.result.error):
            self.playback.pause()
            if attempt.result.stars:
                Winning.start(self, attempt, self.place)

    def _record(self, answer: Answer, result: Result) -> None:
        best = Best(result.stars, result.cost)
        if result.stars and best.rank > self._best.rank:
            kept = rules.written(self.to_keep(answer))
            self.place.scores.record(key_of(self.level), best._replace(answer=kept))

    async def press(self, key: str) -> None:
        """A refusal does not stop a try."""
        try:
            await super().press(key)
        except QmazeError as error:
            self.controller.say(str(error), Ink.BAD)

    @key("space", "Try", "Train a learner, and have twenty judged. Again, to skip to the end.")
    def toggle(self) -> None:
        if self.attempt and self.training:
            self.attempt.hurried = True
        else:
            self.try_it()

    def try_it(self) -> None:
        self._call_off()
        self._view = 0 if _VIEWS[self._view] == "exact" else self._view
        self.attempt = Attempt(
            self.level, self.answer, self.place.seed, partial(self._record, self.answer)
        )
        self.playback.play()

    @key("up down left right", "Tune", "Pick a knob, and turn it; or move on the maze.")
    def arrow(self, pressed: str) -> None:
        if not self.at_the_knobs:
            self.on_the_board(pressed)
        elif pressed in ("up", "down"):
            self._chosen = (self._chosen + (1 if pressed == "down" else -1)) % len(self.level.knobs)
        else:
            knob = self._knob
            place = knob.values.index(self.answer.knobs.get(knob.name, knob.start))
            if 0 <= (place := place + (1 if pressed == "right" else -1)) < len(knob.values):
                self.give(self.level.turning(self.answer, knob, knob.values[place]))

    @key("h", "Hint", "Show the next hint. They cost nothing.")
    def hint(self) -> None:
        if not (hints := self.level.hints):
            raise QmazeError("This level has no hints.")
        place, self._hints = self._hints % len(hints), self._hints + 1
        self.controller.say(f"Hint {place + 1} of {len(hints)}: {hints[place]}", Ink.ACCENT)

    @key("i", "Info", "Show the brief, how things stand, your hints, and what the words mean.")
    def inform(self) -> None:
        level = self.level
        hints = (f"Hint {n}: {x}" for n, x in enumerate(level.hints[: self._hints], 1))
        parts = (
            level.brief,
            levels.facts(level, self._tracked.task),
            *hints,
            levels.WORDS,
            levels.PAR,
        )
        rows: list[Row] = [row for each in parts for row in (BLANK, inked(each))]
        self.controller.dialog = Page(level.title, rows[1:])

    @key("enter", "Try", "As space.")
    def enter(self) -> None:
        self.toggle()

    @key("v", "View", "Next view: value, the exact answer, Q, visits.")
    def next_view(self) -> None:
        self._view = (self._view + 1) % len(_VIEWS)

    @key("u backspace", "Undo", "Take back your last change.")
    def undo(self) -> None:
        if self._earlier:
            self.give(self._earlier.pop(), remember=False)
        else:
            self.controller.say("There is nothing to undo.")

    @key("0", "Reset", "Put the level back as it starts.")
    def reset(self) -> None:
        self.give(Answer(file=self.answer.file))

    @key("b", "Best", "Bring back your best answer.")
    def best(self) -> None:
        if not self._best.stars:
            raise QmazeError("You have not won this level yet.")
        self.give_back(self._best.answer)

    @key("escape", "Levels", "Go to the map of the levels.")
    def back(self) -> None:
        self._call_off()
        self.place.leave()
