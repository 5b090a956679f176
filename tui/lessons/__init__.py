"""Lessons: short guided experiments, stored as TOML. Nothing here draws on a screen."""

from engine.experiments.claims import Claim
from engine.experiments.experiment import Variant
from tui.lessons.catalogue import built_in, load
from tui.lessons.lesson import Lesson, Part
from tui.lessons.results import Results, over_seeds, refutations

__all__ = [
    "Claim",
    "Lesson",
    "Part",
    "Results",
    "Variant",
    "built_in",
    "load",
    "over_seeds",
    "refutations",
]
