"""One way of learning one world, which an experiment runs over many seeds."""

from dataclasses import dataclass

from engine.api import make_task
from engine.settings import CORE, Options, Settings
from engine.training.run import Run
from engine.training.task import Task
from engine.worlds.world import World


@dataclass(frozen=True)
class Variant:
    """A world, and the settings to learn it with."""

    label: str
    world: World | None  # with none, the settings generate a maze
    settings: Options
    walk: tuple[int, ...] = ()  # actions that are taken by hand, before the learner has its turn

    @property
    def seed(self) -> int:
        inherited = self.world.settings if self.world else {}
        return int(CORE["seed"].parse({**inherited, **self.settings}.get("seed", Settings.seed)))

    def task(self, seed_offset: int = 0) -> Task:
        return make_task(self.world, **{**self.settings, "seed": self.seed + seed_offset})

    def start(self, seed_offset: int = 0) -> Run:
        """A run that has yet to choose a move. Offset 0 is the one to watch."""
        return self.begun(self.task(seed_offset))

    def begun(self, task: Task) -> Run:
        run = Run(task)
        for action in self.walk:
            run.step(action)
        return run
