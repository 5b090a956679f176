from engine import ExpectedSarsa, QLearning, parameter


class Curious(QLearning):
    bonus = parameter(1.0, "How much an untried move is worth.", low=0)

    def choose(self, state):
        hopes = [value + self.bonus * (value == 0) for value in self.table.q[state]]
        return hopes.index(max(hopes))


class Leaning(ExpectedSarsa):
    weight = parameter(30, "How much likelier a best action is.", low=1, high=1000)

    def policy(self, state):
        best = self.table.rows[state].best_actions
        weights = [self.weight if action in best else 1 for action in self.table.actions]
        return [each / sum(weights) for each in weights]
