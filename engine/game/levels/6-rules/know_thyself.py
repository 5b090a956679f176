"""Q-learning. `self.epsilon` is ε, and `self.policy(state)` is the chance of each move.

Save this file, and the game tries it again.
"""

from engine import Learner


class Mine(Learner):
    def learn(
        self,
        state: int,
        action: int,
        reward: float,
        next_state: int,
        next_action: int,
        terminated: bool,
    ) -> None:
        q = self.table.q[next_state]
        future = max(q)
        target = reward if terminated else reward + self.gamma * future
        self.table.update(state, action, target, self.alpha)
