"""Lessons: short guided experiments, stored as TOML. Nothing here draws on a screen."""

from tui.lessons.catalogue import built_in, load
from tui.lessons.lesson import Lesson, Part
from tui.lessons.results import Results, over_seeds, refutations

__all__ = [
    "Lesson",
    "Part",
    "Results",
    "built_in",
    "load",
    "over_seeds",
    "refutations",
]
