"""Earlier moments of a run, thinned so that they fit in a fixed amount of memory."""

import math
from collections.abc import Sequence

from engine.saving.snapshot import Snapshot, snapshot
from engine.training.run import Run

MOST_MOMENTS = 64
BYTE_BUDGET = 3 * 2**20
FEWEST_MOMENTS = 6  # kept even where they pass the budget, as they do in the largest mazes


class Timeline:
    def __init__(self, moments: Sequence[Snapshot] = ()) -> None:
        self.moments = list(moments)

    def due(self, run: Run) -> int:
        """The step at which the next moment should be kept. They spread out as a run goes on."""
        if not self.moments:
            return 0
        last = self.moments[-1].steps
        return last + max(4 * run.mdp.states, last // 10)

    def follow(self, run: Run) -> None:
        """Keep this moment if one is due. Call it as often as you like."""
        if run.steps >= self.due(run):
            self.keep(snapshot(run))

    def rejoin(self, run: Run) -> None:
        """The run is about to go on from where it is, so any later moments no longer hold."""
        while self.moments and self.moments[-1].steps > run.steps:
            self.moments = self.moments[:-1]

    def keep(self, moment: Snapshot) -> None:
        """Add a moment, in place of any that are no earlier."""
        self.moments = [*(each for each in self.moments if each.steps < moment.steps), moment]
        while len(self.moments) > FEWEST_MOMENTS and (
            len(self.moments) > MOST_MOMENTS or size_of(self.moments) > BYTE_BUDGET
        ):
            # Early learning changes fastest, so gaps are measured on a square-root scale.
            times = [math.sqrt(each.steps) for each in self.moments]
            del self.moments[
                min(range(1, len(times) - 1), key=lambda k: times[k + 1] - times[k - 1])
            ]

    def before(self, steps: int) -> Snapshot | None:
        return next((each for each in reversed(self.moments) if each.steps < steps), None)

    def after(self, steps: int) -> Snapshot | None:
        return next((each for each in self.moments if each.steps > steps), None)


def size_of(moments: Sequence[Snapshot]) -> int:
    """Bytes held, counting once what the moments share."""
    mdps = [each.task.mdp for each in moments]
    tables = (table for mdp in mdps for table in (mdp.next_state, mdp.reward))
    arrays = [*(array for each in moments for array in each.arrays), *tables]
    return sum({id(array): array.nbytes for array in arrays}.values())
