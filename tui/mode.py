"""What the controller and the screen need of a mode."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from tui.keys import Key
from tui.state.tracked_run import TrackedRun
from tui.style.lines import Card
from tui.style.theme import Ink
from tui.widgets.maze.painter import Picture


@dataclass(frozen=True)
class View:
    """One maze with a panel beside it, two with a panel under each, or a page of text."""

    pictures: Sequence[Picture]
    panels: Sequence[Card]
    verdict: str
    ink: int = Ink.TEXT


class Mode(ABC):
    fastest = math.inf  # steps a second

    @property
    @abstractmethod
    def tracked(self) -> TrackedRun:
        """The run that the top line describes."""

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def training(self) -> bool: ...

    @abstractmethod
    def view(self, eager: bool) -> View:
        """Unless `eager`, the costly parts may be a few frames old."""

    @abstractmethod
    def footer_keys(self) -> list[tuple[Key, str]]:
        """Keys and their labels, the most useful first, and then the two ways out."""

    @abstractmethod
    def pace(self) -> float:
        """Steps a second, unless the user has chosen."""

    @abstractmethod
    def advance(self, steps: int) -> None: ...

    @abstractmethod
    async def press(self, key: str) -> None: ...

    @abstractmethod
    async def clicked(self, state: int, dragged: bool) -> None:
        """A cell of the maze was clicked, or dragged over."""
