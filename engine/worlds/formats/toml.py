"""One table of a TOML file, read with its types checked. Each complaint says where it is."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from engine.errors import QmazeError, SettingError
from engine.settings import plain_name
from engine.support.wording import dashed, did_you_mean, printable, quoted
from engine.worlds.formats.source import Fault, Row, numbered

_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a [list]",
    dict: "a {table}",
}
_POSITION = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)


@dataclass(frozen=True)
class Section:
    table: dict[str, Any]
    place: str = ""  # such as "part 2: claim 1: " or "tiles.A."
    lines: Sequence[Row] = ()  # from its heading on, to find a key in

    @classmethod
    def of(cls, text: str) -> Section:
        try:
            return cls(tomllib.loads(text), "", numbered(text))
        except (ValueError, RecursionError) as error:
            found = _POSITION.fullmatch(str(error))
            cause, line, column = found.groups("0") if found else ("A value is too big", "0", "0")
            raise Fault(
                f"this is not valid TOML. {printable(cause[:100])}.\n"
                'Write lines like gamma = 0.9 and algo = "sarsa", and put a map between """ marks.',
                int(line),
                int(column),
            ) from None

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def refusal(self, problem: str, key: str = "") -> Fault:
        found = self._mentions(key) if key else []
        line, column = found[0] if found else (0, 0)
        named = key and problem.lower().startswith(dashed(printable(key)).lower())
        return Fault(
            (self.place if named else re.sub(r"\.$", ": ", self.place)) + problem, line, column
        )

    def fault(self, key: str, problem: str) -> Fault:
        """A refusal of one key's value."""
        return self.refusal(f"{dashed(printable(key))}: {problem}", key)

    def lines_from(self, key: str, nth: int = 0) -> Sequence[Row]:
        found = self._mentions(key)[nth:]
        return [row for row in self.lines if not found or row.line >= found[0][0]]

    def _mentions(self, key: str) -> list[tuple[int, int]]:
        word = re.sub(r"(?<=\w)_", "[-_]", re.escape(key))
        pattern = re.compile(
            rf"""(?:^|[][{{,.])\s*["']?({word})_?["']?\s*[]=.]""", re.I if key[1:] else 0
        )
        keyed = (row for row in self.lines if "=" in row.text or "[" in row.text)
        return [(row.line, m.start(1) + 1) for row in keyed if (m := pattern.search(row.text))]

    def plainly(self) -> Section:
        """With its keys as settings' names are: in any case, with dashes or underscores."""
        table: dict[str, Any] = {}
        for key, value in self.table.items():
            if plain_name(key) in table:
                later = replace(self, lines=self.lines_from(plain_name(key), 1))
                raise later.fault(plain_name(key), "this is set twice. Keep one.")
            table[plain_name(key)] = value
        return replace(self, table=table)

    def inner(self, key: str) -> Section:
        """The table written as [key], or as key.name = …"""
        place = f"{self.place}{printable(key)}."
        return Section(self.get(key, dict, {}), place, self.lines_from(key))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this place in front of whatever the engine refuses."""
        try:
            yield
        except SettingError as error:
            raise self.fault(error.name, error.problem) from None
        except QmazeError as error:
            raise self.refusal(str(error)) from None

    def allow(self, *keys: str) -> None:
        for key in self.table:
            self.among("key", key, keys)

    def among(self, noun: str, name: str, known: Collection[str]) -> str:
        """`name` is a key here, or the value of one."""
        if name in known:
            return name
        holders = (key for key, value in self.table.items() if value == name)
        key = name if name in self.table else next(holders, "")
        raise self.refusal(f"unknown {noun} {quoted(name)}. {did_you_mean(name, known)}", key)

    def get[T](self, key: str, kind: type[T], default: T | None = None) -> T:
        """The value of `key`. Without a default, it must be there."""
        value = self.table.get(key, default)
        if value is None:
            raise self.refusal(f"{key} is missing. Give it as {_KINDS[kind]}.")
        if type(value) is not kind:
            raise self.refusal(f"{key} must be {_KINDS[kind]}, not {value!r:.40}.", key)
        return value

    def whole(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self.get(key, int, default)
        if not low <= value <= high:
            raise self.refusal(f"{key} is out of range. Use a number from {low} to {high:,}.", key)
        return value

    def number(self, key: str) -> float:
        value = self.table[key]
        if type(value) not in (int, float) or not abs(value) < 1e300:
            raise self.refusal(f"{key} must be a finite number, not {value!r:.40}.", key)
        return float(value)

    def prose(self, key: str, default: str | None = None) -> str:
        """Text with each paragraph on one line. An indented line, such as a formula, is kept."""
        text = self._printable(key, self.get(key, str, default)).rstrip().lstrip("\n")
        if not text and default is None:
            raise self.refusal(f"{key} is empty.", key)
        return re.sub(r"(?m)(?:^\S.*\n)+\S", lambda lines: lines[0].replace("\n", " "), text)

    def line(self, key: str, default: str | None = None) -> str:
        return " ".join(self.prose(key, default).split())

    def texts(self, key: str, fewest: int, most: int) -> tuple[str, ...]:
        items = self._items(key, fewest, most)
        return tuple(replace(self, table={key: item}).line(key) for item in items)

    def sections(self, key: str, fewest: int, most: int) -> list[Section]:
        """The tables written as [[key]], each knowing its place."""
        items = self._items(key, fewest, most)
        if not all(isinstance(item, dict) for item in items):
            raise self.refusal(f"each {key} must be a table.", key)
        return [
            Section(item, f"{self.place}{key} {n + 1}: ", self.lines_from(key, n))
            for n, item in enumerate(items)
        ]

    def _items(self, key: str, fewest: int, most: int) -> list[Any]:
        if isinstance(self.table.get(key), dict):
            raise self.refusal(
                f"{key} must be a list. Write its heading in [[double brackets]].", key
            )
        items = self.get(key, list, [])
        if not fewest <= len(items) <= most:
            raise self.refusal(f"{key}: there must be {fewest} to {most}, not {len(items)}.", key)
        return items

    def _printable(self, key: str, text: str) -> str:
        text = text.expandtabs(4)
        for character in set(text) - {"\n"}:
            if unicodedata.category(character) == "Cc":
                raise self.refusal(f"{key} holds the control character {character!r}.", key)
        return text
