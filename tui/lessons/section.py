"""One table of a TOML file, read with its types checked. Each complaint says where it is."""

import re
import stat
import tomllib
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from engine import QmazeError, SettingError
from engine.support.wording import did_you_mean, printable
from engine.worlds.formats.source import MOST_BYTES

T = TypeVar("T")
_KINDS = {str: "text in quotes", int: "a whole number", list: "a [list]", dict: "a {table}"}


@dataclass(frozen=True)
class Section:
    table: dict[str, Any]
    place: str  # such as "mine.toml: part 2: claim 1"

    @classmethod
    def of_file(cls, path: Path) -> "Section":
        text = _text_of(path)
        try:
            return cls(tomllib.loads(text), str(path))
        except tomllib.TOMLDecodeError as error:
            raise QmazeError(f"{path}: this is not valid TOML: {error}.") from None
        except (RecursionError, ValueError):
            raise QmazeError(f"{path}: a value is too long or too deeply nested.") from None

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def refusal(self, problem: str) -> QmazeError:
        return QmazeError(f"{self.place}: {problem}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this place in front of whatever the engine refuses."""
        try:
            yield
        except SettingError as error:
            raise self.refusal(f"{printable(error.name)}: {error.problem}") from None
        except QmazeError as error:
            raise self.refusal(str(error)) from None

    def allow(self, *keys: str) -> None:
        for key in self.table:
            self.among("key", key, keys)

    def among(self, noun: str, name: str, known: Collection[str]) -> str:
        if name in known:
            return name
        hint = did_you_mean(name, known)
        raise self.refusal(f"unknown {noun} {name[:100]!r}. {hint}")

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """The value of `key`. Without a default, it must be there."""
        value = self.table.get(key, default)
        if value is None:
            raise self.refusal(f"{key} is missing. Give it as {_KINDS[kind]}.")
        if type(value) is not kind:
            raise self.refusal(f"{key} must be {_KINDS[kind]}, not {value!r:.40}.")
        return value

    def whole(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self.get(key, int, default)
        if not low <= value <= high:
            raise self.refusal(f"{key} is out of range. Use a number from {low} to {high:,}.")
        return value

    def number(self, key: str) -> float:
        value = self.table[key]
        if type(value) not in (int, float) or not abs(value) < 1e300:
            raise self.refusal(f"{key} must be a finite number, not {value!r:.40}.")
        return float(value)

    def prose(self, key: str, default: str | None = None) -> str:
        """Text with each paragraph on one line. An indented line, such as a formula, is kept."""
        text = self._printable(key, self.get(key, str, default)).rstrip().lstrip("\n")
        if not text and default is None:
            raise self.refusal(f"{key} is empty.")
        return re.sub(r"(?m)(?:^\S.*\n)+\S", lambda lines: lines[0].replace("\n", " "), text)

    def line(self, key: str, default: str | None = None) -> str:
        return " ".join(self.prose(key, default).split())

    def lines(self, key: str, fewest: int, most: int) -> tuple[str, ...]:
        items = self._items(key, fewest, most)
        return tuple(Section({key: item}, self.place).line(key) for item in items)

    def sections(self, key: str, fewest: int, most: int) -> list["Section"]:
        """The tables written as [[key]], each knowing its place."""
        items = self._items(key, fewest, most)
        if not all(isinstance(item, dict) for item in items):
            raise self.refusal(f"each {key} must be a table.")
        return [Section(item, f"{self.place}: {key} {n}") for n, item in enumerate(items, start=1)]

    def _items(self, key: str, fewest: int, most: int) -> list[Any]:
        if isinstance(self.table.get(key), dict):
            raise self.refusal(f"{key} must be a list. Write its heading in [[double brackets]].")
        items = self.get(key, list, [])
        if not fewest <= len(items) <= most:
            raise self.refusal(f"{key}: there must be {fewest} to {most}, not {len(items)}.")
        return items

    def _printable(self, key: str, text: str) -> str:
        text = text.expandtabs(4)
        for character in set(text) - {"\n"}:
            if unicodedata.category(character) == "Cc":
                raise self.refusal(f"{key} holds the control character {character!r}.")
        return text


def _text_of(path: Path) -> str:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            kind = "a folder" if path.is_dir() else "not an ordinary file"
            raise QmazeError(f"{path}: this is {kind}. Name a lesson file, such as mine.toml.")
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise QmazeError(f"{path}: {error.strerror}.") from None
    if len(data) > MOST_BYTES:
        raise QmazeError(f"{path}: this is too large. The limit for a lesson file is 2 MB.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise QmazeError(f"{path}: this is not text. A lesson is a TOML file in UTF-8.")
    return text
