"""Greedy Q-learning. The moves are up, down, left and right. `self.random.below(n)` is a die.

Save this file, and the game tries it again.
"""

from engine import Learner


class Mine(Learner):
    def choose(self, state: int) -> int:
        q = self.table.q[state]
        return max(range(4), key=lambda move: (q[move], self.random.below(1000)))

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
