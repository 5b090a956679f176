"""What the controller and the screen need of a mode."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from tui.keys import Key
from tui.state.tracked_run import TrackedRun
from tui.style.text import Panel, Row
from tui.style.theme import Ink
from tui.widgets.maze.picture import Picture


@dataclass(frozen=True)
class Reading:
    """Text that scrolls, and any question with answers to choose from."""

    text: Sequence[Row]
    question: str = ""
    answers: Sequence[str] = ()
    chosen: int = 0


@dataclass(frozen=True)
class View:
    """One maze with a panel beside it, or two with a panel under them; or mazes and a reading.

    With no maze, the panel has the whole screen.
    """

    pictures: Sequence[Picture]
    panel: Panel = lambda width, height: []
    verdict: str = ""
    ink: int = Ink.TEXT
    reading: Reading | None = None
    foot: Panel | None = None  # across the whole width, above the verdict

    @property
    def layout(self) -> str:
        """Its class in the stylesheet."""
        if self.reading:
            return "question" if self.reading.answers else "result"
        if not self.pictures:
            return "sheet"
        return "pair" if len(self.pictures) > 1 else "single"


class Mode(ABC):
    fastest = math.inf  # steps a second
    shows_a_run = True  # or else the top line has only the title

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
