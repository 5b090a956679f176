"""Writing the learner in an editor of your own: a `rule` level."""

import hashlib
import os
import shlex
import shutil
import time
from contextlib import suppress
from pathlib import Path

from engine.errors import QmazeError
from engine.game import code
from engine.game.answer import Answer
from engine.game.level import Level
from engine.support.files import replacing
from tui.controller import Controller
from tui.dialogs import Page
from tui.keys import Key, key
from tui.mode import Reading, View
from tui.modes.play.level import LevelMode
from tui.modes.play.place import Place
from tui.state.attempt import Attempt
from tui.state.scores import key_of
from tui.state.tracked_run import TrackedRun
from tui.style.text import BLANK, Row, heading, inked, line, muted, strong
from tui.style.theme import Ink
from tui.terminal.system import state_folder

_GLANCE, _GLANCES = 0.15, 20  # seconds between looks at the file, and the looks in one job


def own_file(level: Level) -> Path:
    tag = (
        ""
        if level.source.ours
        else f"-{hashlib.sha256(os.fsencode(key_of(level))).hexdigest()[:6]}"
    )
    return state_folder() / "rules" / f"{Path(level.name).stem}{tag}.py"


class Ruling(LevelMode):
    """Someone else's starter is shown first. The player's copy is made only once they agree."""

    def __init__(self, controller: Controller, level: Level, place: Place) -> None:
        super().__init__(controller, level, place)
        assert level.starter is not None
        self._file, self._starter = own_file(level), code.text_of(level.starter)
        self._tried: bytes | None = None
        self._lines, self._agreeing = 0, 0
        if level.source.ours or self._file.exists():
            self._take_up()

    def _take_up(self) -> None:
        try:
            self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError), self._file.open("x", encoding="utf-8") as file:
                file.write(self._starter)
        except OSError as error:
            raise QmazeError(f"Cannot write {self._file}: {error.strerror}.") from None
        self.answer, self._tried = Answer(file=str(self._file)), self._saved()
        self._lines = self.level.cost(self.answer)

    def _saved(self) -> bytes | None:
        with suppress(OSError):
            return self._file.read_bytes()
        return None

    @property
    def cost(self) -> int:
        return self._lines

    @property
    def footer(self) -> tuple[str, ...]:
        if not self.answer.file:
            return "up", "enter", "escape", "?"
        return "e", "space", "h", "v", "c", "escape", "?"

    def label(self, bound: Key) -> str:
        return "Choose" if "up" in bound.names else super().label(bound)

    def view(self, eager: bool) -> View:
        if not self.answer.file:
            return self._asking()
        if not (job := self.controller.jobs["rule"]).busy:
            job.start(self._next_save, self._saved_again)
        return super().view(eager)

    def _asking(self) -> View:
        text: list[Row] = [heading(self.level.title, str(self.level.starter)), inked(self._starter)]
        question = "This Python came with the level, and can do whatever you can. Run it?"
        reading = Reading(text, question, ("No, go back", "Yes, I have read it"), self._agreeing)
        return View([], verdict="PgDn and PgUp scroll the file.", ink=Ink.MUTED, reading=reading)

    def _next_save(self) -> bytes | None:
        """An editor may save in several writes, so it must hold still for a glance."""
        before, tried = self._saved(), self._tried
        for _ in range(_GLANCES):
            time.sleep(_GLANCE)
            if (now := self._saved()) == before != tried and now:
                return now
            before = now
        return None

    def _saved_again(self, saved: bytes | None) -> None:
        if saved and saved != self._tried and self.controller.mode is self:
            self.controller.message = None
            try:
                self.try_it()
            except QmazeError as error:
                self.controller.fail(error)

    def try_it(self) -> None:
        self._tried = self._saved()
        self._take_up()
        super().try_it()

    def to_watch(self, attempt: Attempt) -> TrackedRun | None:
        """Only code that has just come through this very run unharmed is run inside the app."""
        if not attempt.marks or attempt.marks[0].error or self._saved() != self._tried:
            return None
        assert self.level.starter is not None
        self.session.before_own_code()
        rule = code.rule_in(self._file, self.level.starter)
        return self.begun(self.level.variants(self.answer, rule)[0])

    def to_keep(self, answer: Answer) -> Answer:
        """The file may be edited on, so the best is a copy."""
        copy = self._file.with_suffix(".best.py")
        try:
            with replacing(copy) as file:
                file.write(self._tried or b"")
        except OSError as error:
            self.controller.say(f"{copy} could not be written: {error.strerror}.", Ink.BAD)
            return answer
        return Answer(file=str(copy))

    def controls(self, width: int) -> list[Row]:
        printed = self.attempt.printed.splitlines()[-3:] if self.attempt else []
        told: list[Row] = [line(strong("e", Ink.ACCENT), " opens it in your editor.")]
        return [*told, BLANK, muted("it printed"), *map(line, printed)] if printed else told

    def guidance(self) -> str:
        path = self._file
        with suppress(ValueError):
            path = "~" / path.relative_to(Path.home())
        return f"Saving {path} tries it."

    async def press(self, key: str) -> None:
        if self.answer.file or key in ("escape", "?", "q", "pageup", "pagedown"):
            await super().press(key)
        elif key in ("up", "down"):
            self._agreeing = 1 - self._agreeing
        elif key == "2" or (key == "enter" and self._agreeing):
            self._take_up()
        elif key in ("1", "enter"):
            self.back()

    def arrow(self, pressed: str) -> None:
        self.controller.say("This level has no knobs. e opens its file.")

    def undo(self) -> None:
        self.controller.say("Undo in your editor. qmaze never writes to your file.")

    def reset(self) -> None:
        self.controller.say(f"For a fresh starter, delete {self._file} and press space.")

    def give_back(self, answer: str) -> None:
        self.controller.say(f"Your best is kept as {answer.removeprefix('file=')}.")

    @key("enter", "Answer", "Say whether someone else's Python may run.")
    def enter(self) -> None:
        self.toggle()

    @key("pageup pagedown", "Scroll", "Scroll that Python.")
    def scroll(self, pressed: str) -> None:
        self.controller.shell.scroll_reading(8 if pressed == "pagedown" else -8)

    @key("c", "Code", "Show your file.")
    def show_code(self) -> None:
        self.controller.dialog = Page(
            self._file.name, [muted(str(self._file)), inked(code.text_of(self._file))]
        )

    @key("e", "Edit", "Open your file in $VISUAL or $EDITOR. Any other window will do as well.")
    def edit(self) -> None:
        chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
        with suppress(ValueError):  # an unmatched quote
            for editor in [shlex.split(chosen)] if chosen else [["nano"], ["vi"]]:
                if editor and shutil.which(editor[0]):
                    self.controller.shell.hand_over([*editor, str(self._file)])
                    return
        raise QmazeError(
            f"No editor was found. Set EDITOR, or open {self._file} in another window."
        )
