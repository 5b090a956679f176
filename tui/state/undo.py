"""What undo holds, and what it lets go of first when it is full."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.saving.snapshot import Snapshot
from engine.saving.timeline import size_of

MOST_UNDO, FEWEST_UNDO, UNDO_BYTES = 100, 4, 4 * 2**20
EDIT, NEW_SETTINGS = "the edit", "the change of settings"


@dataclass(eq=False)
class Entry:
    """The runs as they were before something was done."""

    what: str
    runs: Sequence[Snapshot]
    past: Sequence[Snapshot] = field(default_factory=list)  # what the first could be rewound to

    @property
    def steps(self) -> int:
        return sum(each.steps for each in self.runs)

    @property
    def worked(self) -> bool:
        return any(each.worked for each in self.runs)

    @property
    def handiwork(self) -> set[object]:
        """What a person made, which no amount of training would bring back."""
        driven = {each for each in self.runs if each.facts["by_hand"]}
        return {each.task.maze for each in self.runs if each.task.world.edited} | driven


def push(stack: list[Entry], entry: Entry) -> None:
    """Past the limits, it is the entry with the least to lose that goes."""
    for older in stack:
        older.past = []
    stack.append(entry)
    while len(stack) > FEWEST_UNDO and (
        len(stack) > MOST_UNDO or size_of([run for each in stack for run in each.runs]) > UNDO_BYTES
    ):
        worth = _worth(stack)
        stack.remove(min(stack[: 1 - FEWEST_UNDO], key=worth.__getitem__))


def _worth(stack: Sequence[Entry]) -> dict[Entry, tuple[bool, bool, bool, int]]:
    """Untouched runs count least; then those that went on after the change; then training.

    The last copy of something made by hand counts most.
    """
    worth, later = {}, set[object]()
    for entry in reversed(stack):
        ended = entry.what not in (EDIT, NEW_SETTINGS)
        worth[entry] = entry.worked, ended, ended and bool(entry.handiwork - later), entry.steps
        later |= entry.handiwork if ended else set()
    return worth
