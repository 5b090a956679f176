"""Prioritized sweeping. Sutton & Barto §8.4."""

from heapq import heappop, heappush
from typing import Any, ClassVar

from engine.learners.dyna_q import DynaQ
from engine.learners.parameters import parameter
from engine.learners.table import Table
from engine.settings import Settings
from engine.support.native import Action, State, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class PrioritizedSweeping(DynaQ):
    """It replays the move whose value is most out of date, and so works back from each surprise."""

    title: ClassVar[str] = "Prioritized sweeping"
    summary: ClassVar[str] = "Replays backwards from each surprise."
    queues: ClassVar[bool] = True
    defaults: ClassVar[dict[str, Any]] = {"alpha": 1, "epsilon": 0.05}
    saves: ClassVar[tuple[str, ...]] = ("model", "ways_in", "queue", "priority")
    THETA: ClassVar[Any] = parameter(1e-4, "θ: the least change that is worth a replay.", low=0)
    theta: float

    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.ways_in: dict[int, list[tuple[int, int]]] = {}  # the moves seen to lead to a state
        self.priority: dict[tuple[int, int], float] = {}  # of each move that is waiting
        self.queue: list[tuple[float, int, int]] = []  # a heap of them, by −priority

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """Remember the step, and queue it. Even that is learned from only when its turn comes."""
        self.model[state, action] = reward, next_state, terminated
        ways_in = self.ways_in.setdefault(next_state, [])
        if (state, action) not in ways_in:
            ways_in.append((state, action))
        self.consider(state, action)

        for _ in range(max(1, self.planning)):
            if not self.priority:
                break
            state, action = self.most_urgent()
            reward, next_state, terminated = self.model[state, action]
            self.back_up(state, action, reward, next_state, terminated)
            for earlier, way in self.ways_in.get(state, []):
                self.consider(earlier, way)

    def consider(self, state: State, action: Action) -> None:
        """Queue a move if P = |R + γ max Q(S′, ·) − Q(S, A)| is above θ. The higher P is kept."""
        reward, next_state, terminated = self.model[state, action]
        future = 0.0 if terminated else self.table.rows[next_state].best_value
        priority = abs(reward + self.gamma * future - self.table.q[state][action])
        if priority > self.priority.get((state, action), self.theta):
            self.priority[state, action] = priority
            heappush(self.queue, (-priority, state, action))

    def most_urgent(self) -> tuple[int, int]:
        """A heap cannot raise a priority, so it also holds outdated entries, which are skipped."""
        if len(self.queue) > 4 * len(self.priority):
            self.queue = sorted([(-each, *move) for move, each in self.priority.items()])
        while True:
            urgency, state, action = heappop(self.queue)
            if self.priority.get((state, action)) == -urgency:
                del self.priority[state, action]
                return state, action

    def note_on_step(self, updated: bool) -> str:
        if updated:
            return f"the most urgent move goes first; {len(self.priority)} still wait"
        return "no surprise above θ, so its queue is empty"
