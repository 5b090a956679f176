"""Q-learning. `self.memory` is yours to fill.

Save this file, and the game tries it again.
"""

from engine import Learner, Settings, Table


class Mine(Learner):
    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.memory: dict[tuple[int, int], tuple[float, int, bool]] = {}

    def learn(
        self,
        state: int,
        action: int,
        reward: float,
        next_state: int,
        next_action: int,
        terminated: bool,
    ) -> None:
        self.memory[state, action] = reward, next_state, terminated
        for (state, action), (reward, next_state, terminated) in self.memory.items():
            future = 0.0 if terminated else max(self.table.q[next_state])
            if self.table.q[state][action] != reward + self.gamma * future:
                self.table.update(state, action, reward + self.gamma * future, self.alpha)
