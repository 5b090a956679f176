"""Results go to stdout; progress and complaints go to stderr."""

import json
import math
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import QmazeError
from tui.look import MONO, Ink, Look, sgr
from tui.text import printable, to_ascii, unicode_locale


class WriteError(QmazeError):
    """A file could not be written."""


class Output:
    def __init__(self, ascii: bool) -> None:
        ascii = ascii or not unicode_locale()
        self.look = Look.detect(ascii=ascii) if sys.stdout.isatty() else Look(MONO, ascii=ascii)

    def text(self, text: str) -> str:
        """Safe to print here."""
        return to_ascii(printable(text)) if self.look.ascii else printable(text)

    def styled(self, text: str, ink: int | None = None, paper: int | None = None) -> str:
        """In colour, if this is a terminal. With no ink, it is bold."""
        if self.look.mono:
            return self.text(text)
        codes = ["1" if ink is None else sgr(self.look.colours[ink])]
        codes += [] if paper is None else [sgr(self.look.colours[paper], background=True)]
        return f"\x1b[{';'.join(codes)}m{self.text(text)}\x1b[m"

    def say(self, text: str = "") -> None:
        print(self.text(text))

    def heading(self, text: str) -> None:
        print(self.styled(text))

    def fact(self, label: str, text: str) -> None:
        print(self.styled(f"{label:<15}", Ink.MUTED) + self.text(text))

    def table(self, rows: Sequence[Sequence[str]], left: int = 1) -> None:
        """Aligned columns under a heading row; the first `left` of them flush left."""
        cells = [[self.text(cell) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for number, row in enumerate(cells):
            aligned = (
                cell.ljust(width) if index < left else cell.rjust(width)
                for index, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            (self.say if number else self.heading)("  ".join(aligned).rstrip())

    def complain(self, text: str) -> None:
        print(self.text(text), file=sys.stderr)


def strict_json(value: Any) -> str:
    """JSON has no NaN or infinity, so those become null."""
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(_finite(value))


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@contextmanager
def writing(flag: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(
            f"{flag}: cannot write {path}: {error.strerror}. Name a place that you can write to."
        ) from None


def check_folder(flag: str, folder: Path) -> None:
    """Find out now, not after an hour of training, whether files can be put here."""
    with writing(flag, folder):
        folder.mkdir(parents=True, exist_ok=True)
        probe = folder / f".qmaze-{os.getpid()}.tmp"
        probe.touch()
        probe.unlink()


def check_file(flag: str, path: Path) -> None:
    check_folder(flag, path.parent)
    if path.exists() and not path.is_file():
        raise WriteError(f"{flag}: {path} is not a file. Name a file, such as {path / 'results'}.")
