"""What a lesson is: a few parts, each a prediction and the experiment that settles it."""

from dataclasses import dataclass

from engine import Run, Settings, Task, World, learners
from engine.experiments.claims import Claim
from engine.experiments.measures import Measure
from engine.settings import Options


@dataclass(frozen=True)
class Variant:
    """One arm of an experiment: a world, and the settings to learn it with."""

    label: str
    world: World | None  # with none, the settings generate a maze
    settings: Options

    def task(self, seed_offset: int = 0) -> Task:
        inherited = self.world.settings if self.world else {}
        seed = {**inherited, **self.settings}.get("seed", Settings.seed)
        return Task.make(self.world, {**self.settings, "seed": seed + seed_offset})

    def start(self, seed_offset: int = 0) -> Run:
        """A run that has not yet taken a step. Offset 0 is the one to watch."""
        task = self.task(seed_offset)
        return Run(task, learners.BUILT_IN[task.settings.algo])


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
