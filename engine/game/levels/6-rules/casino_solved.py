"""Q-learning. `self.table.q[state]` is a list of values, and `self.random.below(2)` is a coin.

Save this file, and the game tries it again.
"""

from engine import Learner, Settings, Table


class Mine(Learner):
    def __init__(self, table: Table, settings: Settings) -> None:
        super().__init__(table, settings)
        self.spare = Table(table.array())  # the agent acts on self.table alone

    def learn(
        self,
        state: int,
        action: int,
        reward: float,
        next_state: int,
        next_action: int,
        terminated: bool,
    ) -> None:
        one, other = (self.table, self.spare) if self.random.below(2) else (self.spare, self.table)
        best = one.q[next_state].index(max(one.q[next_state]))
        future = 0.0 if terminated else other.q[next_state][best]
        one.update(state, action, reward + self.gamma * future, self.alpha)
