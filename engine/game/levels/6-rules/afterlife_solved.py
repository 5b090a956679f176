"""Q-learning, nearly. `self.table.q[state]` is a list, with a value for each move.

Save this file, and the game tries it again.
"""

from engine import Learner, Settings, Table

HOPE = 20.0  # so that it explores


class Mine(Learner):
    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        for state in range(len(table.q)):
            for action in table.actions:
                table.update(state, action, HOPE, 1.0)

    def learn(
        self,
        state: int,
        action: int,
        reward: float,
        next_state: int,
        next_action: int,
        terminated: bool,
    ) -> None:
        future = 0.0 if terminated else max(self.table.q[next_state])
        self.table.update(state, action, reward + self.gamma * future, self.alpha)
