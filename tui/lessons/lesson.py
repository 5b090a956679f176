"""What a lesson is: a few parts, each a prediction and the experiment that settles it."""

from dataclasses import dataclass

from engine.experiments.claims import Claim
from engine.experiments.measures import Measure
from engine.experiments.variant import Variant


@dataclass(frozen=True)
class Part:
    """In `text` and `explanation`, a line is a paragraph, to be wrapped where it is shown."""

    text: str
    question: str
    choices: tuple[str, ...]
    answer: int  # an index into `choices`
    explanation: str
    view: str
    variants: tuple[Variant, ...]
    seeds: int
    measures: tuple[Measure, ...]
    claims: tuple[Claim, ...]


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    summary: str
    parts: tuple[Part, ...]
