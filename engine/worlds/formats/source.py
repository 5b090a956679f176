"""A file's text, in pieces that remember where they came from, so that a message can point."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from engine.errors import QmazeError
from engine.settings import MAX_SIDE
from engine.support.wording import printable

PAST_THE_LIMIT = f"past the limit of {MAX_SIDE}×{MAX_SIDE} cells"
_MOST_BYTES = 2 * 2**20
_MOST_LINES = 8 * MAX_SIDE  # room for the largest maze, drawn with tall rooms


class Fault(Exception):
    """Something wrong in a text. Lines and columns count from 1, and 0 means nowhere special."""

    def __init__(self, problem: str, line: int = 0, column: int = 0) -> None:
        super().__init__(problem)
        self.line = line
        self.column = column

    def within(self, file: str) -> QmazeError:
        place = "".join(f":{number}" for number in (self.line, self.column) if number)
        return QmazeError(f"{printable(file)}{place}: {self}")


@dataclass(frozen=True)
class Row:
    """Characters from one line of a file, with the column that each was in."""

    text: str
    line: int
    columns: Sequence[int]

    @classmethod
    def of(cls, text: str, line: int, column: int = 1) -> Row:
        return cls(text, line, range(column, column + len(text)))

    def __getitem__(self, part: slice) -> Row:
        return Row(self.text[part], self.line, self.columns[part])

    @property
    def blank(self) -> bool:
        return not self.text.strip()

    def column(self, index: int) -> int:
        """Where a character was, or would have been if the line had gone on."""
        if index < len(self.columns):
            return self.columns[index]
        return (self.columns[-1] if self.columns else 0) + index - len(self.columns) + 1

    def fault(self, index: int, problem: str) -> Fault:
        return Fault(problem, self.line, self.column(index))


def indent(lines: Sequence[Row], blank: str = " ") -> int:
    """How many of these blanks all the lines begin with."""
    return min(len(line.text) - len(line.text.lstrip(blank)) for line in lines if not line.blank)


def numbered(text: str) -> list[Row]:
    """The lines of a text. One with far too many is refused before any is looked at."""
    lines = re.split(r"\r\n|\r|\n", text.rstrip("\r\n"), maxsplit=_MOST_LINES)
    if len(lines) > _MOST_LINES:
        raise Fault(f"there are over {_MOST_LINES:,} lines, which is {PAST_THE_LIMIT}.")
    return [Row.of(line, number) for number, line in enumerate(lines, start=1)]


def read_text(path: Path) -> str:
    return decoded(read_bytes(path))


def decoded(data: bytes) -> str:
    advice = "Save it as plain text or CSV, in UTF-8."
    if b"\0" in data:
        raise Fault(f"this is a binary file, or text in UTF-16. {advice}")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Fault(f"this is a binary file, or text that is not UTF-8. {advice}", line) from None


def read_bytes(path: Path) -> bytes:
    try:
        with open(path, "rb", opener=_open_at_once) as file:
            if file.isatty():
                raise Fault("this is a terminal. Name a file.")
            return within_limit(file)
    except IsADirectoryError:
        raise Fault("this is a folder. Name a file in it.") from None
    except (OSError, ValueError) as error:
        raise Fault(f"cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def within_limit(file: IO[bytes]) -> bytes:
    if len(data := file.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise Fault(f"this is past the limit of {_MOST_BYTES >> 20} MB for a file.")
    return data


def _open_at_once(path: str, flags: int) -> int:
    """A plain open waits for ever on a pipe that nothing writes to."""
    if os.name != "posix":
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor
