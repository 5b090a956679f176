"""Finding a level: one of the campaign by name or number, a day's puzzle, or anybody's by path."""

import datetime
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.errors import QmazeError
from engine.game.daily import puzzle
from engine.game.level import Level, Source
from engine.game.reading import read
from engine.support.files import names_a_file
from engine.support.wording import dashed, did_you_mean, no_such
from engine.worlds.formats.source import Fault, read_text
from engine.worlds.formats.toml import Section

LEVELS = Path(__file__).with_name("levels")  # N-chapter/M-name.toml


class Entry(NamedTuple):
    name: str
    kind: str
    title: str
    brief: str
    chapter: str
    number: str  # such as 2-3


def contents() -> list[Entry]:
    """In the order to play them, without the checks that loading each would make."""
    entries = []
    for name, path in _paths().items():
        file = Section.of(read_text(path))
        kind, title, brief = (file.line(key) for key in ("kind", "title", "brief"))
        chapter = path.parent.name.partition("-")[2].replace("-", " ").capitalize()
        entries.append(Entry(name, kind, title, brief, chapter, _number(path)))
    return entries


def load(name: str) -> Level:
    """A built-in level's name beats a file's: write ./coin for the file."""
    key, paths = dashed(name.strip().lower()), _paths()
    key = next((each for each, path in paths.items() if _number(path) == key), key)
    if key in paths:
        return read(Source(key, read_text(paths[key]), str(paths[key].parent), ours=True))
    if (day := _day(key)) is not None:
        return puzzle(day)
    if names_a_file(name):
        try:
            text = read_text(Path(name))
        except Fault as fault:
            raise fault.within(name) from None
        return read(Source(name, text, str(Path(name).absolute().parent)))
    raise QmazeError(no_such("level", name, did_you_mean(key, paths, ""), [*paths, "daily"]))


def _day(name: str) -> datetime.date | None:
    """Today is by UTC, so that everyone has the same puzzle at the same moment."""
    if name == "daily":
        return datetime.datetime.now(datetime.UTC).date()
    with suppress(ValueError):
        if name.startswith("daily-"):
            return datetime.date.fromisoformat(name.removeprefix("daily-"))
    return None


def _paths() -> dict[str, Path]:
    return {path.stem.partition("-")[2]: path for path in sorted(LEVELS.glob("[0-9]*/*.toml"))}


def _number(path: Path) -> str:
    return "-".join(each.partition("-")[0] for each in (path.parent.name, path.stem))
