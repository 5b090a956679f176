"""Marking each student's file in a process of its own, so that no mishap costs anyone else."""

import difflib
import faulthandler
import inspect
import multiprocessing
import os
import re
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple

from engine import learners
from engine.analysis.checking import Marks, check
from engine.errors import QmazeError, SettingError
from engine.learners.custom import load_class, own_learners
from engine.settings import Options
from tui.state.last_words import last_words
from tui.terminal import system

_MEMORY = 4 << 30  # bytes. An endless loop that fills a list must not take the machine with it
_GRACE = 2.0  # seconds after its time is up, in which a process may still say where it was


class Homework(NamedTuple):
    reference: str
    seed: int
    options: Options
    timeout: float
    with_prints: bool


def split(spec: str) -> tuple[str, str]:
    """FILE.py, and any :Class after it."""
    found = re.fullmatch(r"(.+\.py):(\w*)", spec, re.DOTALL)
    return (found[1], found[2]) if found else (spec, "")


def is_built_in(spec: str) -> bool:
    return spec.lower() in learners.BUILT_IN and not os.path.lexists(spec)


def marked(specs: Sequence[str], homework: Homework, jobs: int) -> Iterator[tuple[int, Marks]]:
    """Each one's place in `specs`, and its marks, as they come."""
    waiting, running = list(enumerate(specs))[::-1], dict[int, _Submission]()
    with tempfile.TemporaryDirectory() as folder:
        try:
            while waiting or running:
                while waiting and len(running) < jobs:
                    place, spec = waiting.pop()
                    running[place] = _Submission(spec, homework, Path(folder, str(place)))
                wait([each.pipe for each in running.values()], 0.1)
                for place in [place for place, each in running.items() if each.over]:
                    yield place, running.pop(place).marks()
        finally:
            for each in running.values():
                each.stop()


class _Submission:
    def __init__(self, spec: str, homework: Homework, dump: Path) -> None:
        self._file, self._homework, self._dump = split(spec)[0], homework, dump
        context: Any = multiprocessing.get_context(system.START_METHOD)
        self.pipe, far_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(spec, homework, dump, far_end))
        dump.touch()
        self._process.start()
        far_end.close()
        self._deadline = time.monotonic() + homework.timeout + _GRACE

    @property
    def over(self) -> bool:
        return self.pipe.poll() or not self._process.is_alive() or time.monotonic() > self._deadline

    def marks(self) -> Marks:
        try:
            with suppress(EOFError):
                if self.pipe.poll():
                    return self.pipe.recv()  # type: ignore[no-any-return]
        finally:
            self.stop()
        dump = self._dump.read_text(errors="replace")
        dump = dump or ("Timeout" if time.monotonic() > self._deadline else "")
        overdue = f"it took over {self._homework.timeout:g} s."
        told = last_words(dump, self._file, overdue, Path(self._file).name)
        mistake = "timed-out" if dump.startswith("Timeout") else "crashed"
        return Marks.nil("", self._homework.reference, mistake, told)

    def stop(self) -> None:
        """Along with any processes that it started."""
        system.end_group(self._process.pid)
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(spec: str, homework: Homework, dump: Path, pipe: Connection) -> None:
    with dump.open("w") as account:
        faulthandler.enable(account)
        faulthandler.dump_traceback_later(homework.timeout, exit=True, file=account)
        _settle_in(homework.with_prints)
        try:
            marks = _mark(spec, homework)
        except (QmazeError, OSError) as error:
            told = error.problem if isinstance(error, SettingError) else str(error)
            marks = Marks.nil("", homework.reference, "does-not-load", told)
        pipe.send(marks)


def _settle_in(with_prints: bool) -> None:
    os.environ["MPLBACKEND"] = "agg"  # so that plt.show() waits for nobody
    sys.dont_write_bytecode = True
    if not with_prints:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr = open(2, "w", 1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    for number in system.stop_signals():
        signal.signal(number, signal.SIG_DFL)
    system.stand_apart(_MEMORY)


def _is_written_in(file: str, rule: type) -> bool:
    """Rather than imported or inherited, perhaps from another student."""
    methods = (
        inspect.unwrap(vars(each)["learn"]) for each in rule.__mro__ if "learn" in vars(each)
    )
    return getattr(getattr(next(methods), "__code__", None), "co_filename", "") == file


def _mark(spec: str, homework: Homework) -> Marks:
    """It runs in its own folder, as it did for the student. Its best learner counts."""
    reference, (file, name) = homework.reference, split(spec)
    if is_built_in(spec):
        return check(spec, reference, homework.seed, **homework.options)
    path = Path(file).absolute()
    sys.argv = [path.name]
    with suppress(OSError):  # reading the file will say why
        os.chdir(path.parent)
        file = path.name
    if name:
        rule, neighbours = load_class(f"{file}:{name}")
        rules = [rule]
    else:
        rules, neighbours = own_learners(file)
    if not (rules := [each for each in rules if _is_written_in(file, each)]):
        return Marks.nil("", reference, "not-own-work", f"{file} must have a learn() of its own.")
    rules.sort(key=lambda x: difflib.SequenceMatcher(None, x.__name__.lower(), reference).ratio())
    tried = []
    for rule in reversed(rules):
        algorithm = learners.Algorithm(rule, own=True, neighbours=neighbours)
        tried.append(check(algorithm, reference, homework.seed, **homework.options))
        if tried[-1].passed:
            break
    return max(tried, key=lambda each: each.score)
