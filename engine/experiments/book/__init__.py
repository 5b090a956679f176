"""Sutton & Barto's tabular figures. To add one: a file in `figures`, and its name below."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from engine.errors import QmazeError
from engine.experiments.book.figure import Figure
from engine.experiments.book.reading import read
from engine.support.files import names_a_file
from engine.support.wording import dashed, did_you_mean, no_such
from engine.worlds.formats.source import read_text
from engine.worlds.formats.toml import Section

NAMES = (
    "3.2",
    "3.5",
    "4.1",
    "random-walk",
    "windy",
    "cliff",
    "6.3",
    "6.5",
    "7.2",
    "8.2",
    "8.4",
    "8.5",
    "sweeping",
)
_FOLDER = Path(__file__).with_name("figures")


class Entry(NamedTuple):
    name: str
    source: str
    title: str
    see: str


def contents() -> list[Entry]:
    """Without the checks that loading each would make."""
    files = (Section.of(read_text(path_of(name))) for name in NAMES)
    return [
        Entry(name, *(file.line(key) for key in ("source", "title", "see")))
        for name, file in zip(NAMES, files, strict=True)
    ]


def load(name: str | PathLike[str]) -> Figure:
    path = path_of(name)
    return read(path, path.name.removesuffix(".toml"))


def path_of(name: str | PathLike[str]) -> Path:
    """A built-in figure's name beats a file's: write ./cliff for the file."""
    key = dashed(name.strip().lower()) if isinstance(name, str) else ""
    if key in NAMES:
        return _FOLDER / f"{key}.toml"
    if not isinstance(name, str) or names_a_file(name):
        return Path(name)
    for each in contents():  # "Example 6.6", or 6.6
        if key in (each.source.lower(), each.source.split()[-1]):
            return path_of(each.name)
    hint = "" if key[-1:].isdigit() else did_you_mean(key, NAMES, "")
    raise QmazeError(no_such("figure", name, hint, [*NAMES, "all"]))
