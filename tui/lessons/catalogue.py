"""Finding a lesson: one of the course by name or number, or anybody's by its path."""

from os import PathLike
from pathlib import Path

from engine import QmazeError
from engine.support.files import names_a_file
from engine.support.wording import dashed, did_you_mean, no_such
from tui.lessons.lesson import Lesson
from tui.lessons.reading import read

COURSE = Path(__file__).with_name("course")  # NN-name.toml, numbered in the order to take them


def built_in() -> list[Lesson]:
    """The course, in order."""
    return [read(path, name) for name, path in _course().items()]


def load(name: str | PathLike[str]) -> Lesson:
    """A built-in lesson's name or number beats a file's: write ./wave for the file."""
    course = _course()
    numbers = {str(number): each for number, each in enumerate(course, start=1)}
    key = dashed(name.strip().lower()) if isinstance(name, str) else ""
    key = numbers.get(key.lstrip("0"), key)
    if key in course:
        return read(course[key], key)
    if not isinstance(name, str) or "." in key or names_a_file(name):
        return read(Path(name), Path(name).stem)
    choices = [*course, f"a number from 1 to {len(course)}"]
    raise QmazeError(no_such("lesson", name, did_you_mean(key, course, ""), choices))


def _course() -> dict[str, Path]:
    return {path.stem.partition("-")[2]: path for path in sorted(COURSE.glob("*.toml"))}
