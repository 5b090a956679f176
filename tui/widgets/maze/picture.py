"""All that there is to show of a maze at one moment."""

from dataclasses import dataclass

from engine.exact.dynamic_programming import Solution
from engine.training.task import Task
from engine.worlds.maze import Maze
from tui.reports.scenes import Scene


@dataclass(frozen=True)
class Flash:
    """A cell that stands out for a moment."""

    state: int
    glyph: str
    paper: int


@dataclass(frozen=True)
class Picture:
    task: Task
    scene: Scene
    title: str
    title_ink: int | None = None
    agent: int | None = None
    trail: tuple[int, ...] = ()
    flashes: tuple[Flash, ...] = ()
    glow: tuple[int, ...] = ()  # the light that runs along the route when the wave arrives
    cursor: int | None = None
    seen: frozenset[int] | None = None  # in fog, all else is hidden
    zoomed: bool = False
    numbered_from: int = 5  # the least width of a cell that shows its number
    follow: int = 0  # the state to keep in view
    exact: Solution | None = None  # which a diagram has room to show

    @property
    def maze(self) -> Maze:
        assert self.task.maze is not None
        return self.task.maze

    @property
    def icy(self) -> bool:
        """A ready-made table that is noisy is Gymnasium's lake, or something like it."""
        task = self.task
        return task.mdp.noisy and bool(task.maze) if task.world.table else task.settings.slip > 0
