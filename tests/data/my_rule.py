from engine import Learner


class MyRule(Learner):
    def learn(self, state, action, reward, next_state, next_action, terminated):
        future = 0.0 if terminated else self.table.q[next_state][next_action]
        self.table.update(state, action, reward + self.gamma * future, self.alpha)


class Fragile(MyRule):
    """Fails at its first arrival."""

    def learn(self, state, action, reward, next_state, next_action, terminated):
        self.share = 1 / (not terminated)
        super().learn(state, action, reward, next_state, next_action, terminated)
