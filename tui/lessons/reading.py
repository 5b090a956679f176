"""From a TOML file to a lesson. All that can be wrong with it is found now, and not in class."""

from pathlib import Path

from engine.experiments.reading import WORLD_KEYS, read_claim, read_measure, read_variants
from engine.worlds.formats.source import Fault, read_text
from engine.worlds.formats.toml import Section
from tui.lessons.lesson import Lesson, Part
from tui.reports.scenes import VIEWS

MOST_VARIANTS, MAX_LABEL = 4, 16


def read(path: Path, name: str) -> Lesson:
    try:
        return _lesson(Section.of(read_text(path)), path.parent, name)
    except Fault as fault:
        raise fault.within(str(path)) from None


def _lesson(file: Section, folder: Path, name: str) -> Lesson:
    file.allow("title", "summary", "part")
    title, summary = file.line("title"), file.line("summary", "")
    parts = tuple(_part(each, folder) for each in file.sections("part", 1, 20))
    return Lesson(name, title, summary, parts)


def _part(part: Section, folder: Path) -> Part:
    part.allow(
        "text",
        "question",
        "choices",
        "answer",
        "explanation",
        "view",
        "seeds",
        *WORLD_KEYS,
        "settings",
        "measures",
        "variant",
        "claim",
    )
    choices = part.texts("choices", 2, 6)
    variants = read_variants(part, folder, MOST_VARIANTS, MAX_LABEL)
    labels = tuple(variant.label for variant in variants)
    return Part(
        text=part.prose("text"),
        question=part.line("question"),
        choices=choices,
        answer=part.whole("answer", 1, len(choices)) - 1,
        explanation=part.prose("explanation"),
        view=part.among("view", part.line("view", "value"), VIEWS),
        variants=variants,
        seeds=part.whole("seeds", 1, 1000, default=20),
        measures=tuple(read_measure(part, name) for name in part.texts("measures", 1, 5)),
        claims=tuple(read_claim(each, labels) for each in part.sections("claim", 0, 100)),
    )
