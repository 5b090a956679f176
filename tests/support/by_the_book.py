"""The rules of a gridworld, one move at a time from the manual, and a plain solver for them.

It shares no code with the engine, which it is there to check.
"""

import numpy as np

STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1), (0, 0)]
SIDES = {4: {0: (2, 3), 1: (2, 3), 2: (0, 1), 3: (0, 1)}}
SIDES[8] = {0: (4, 5), 1: (6, 7), 2: (4, 6), 3: (5, 7), 4: (0, 2), 5: (0, 3), 6: (1, 2), 7: (1, 3)}
SIDES[9] = {**SIDES[8], 8: (8, 8)}
OURS = {".": "floor", "S": "floor", "#": "wall", "G": "goal", "T": "trap", "C": "cliff"}


class Gridworld:
    def __init__(self, lines, tiles, push, rules):
        self.lines, self.push, self.rules = lines, push, rules
        self.tiles = {**{symbol: {"kind": kind} for symbol, kind in OURS.items()}, **tiles}
        self.actions = {"four": 4, "king": 8, "king-stay": 9}[rules.moves]
        self.cells = [(row, col) for row in range(len(lines)) for col in range(len(lines[0]))]

    def tile(self, cell):
        return {"kind": "floor", "on": "entering", **self.tiles[self.lines[cell[0]][cell[1]]]}

    def find(self, symbol):
        return next(cell for cell in self.cells if self.lines[cell[0]][cell[1]] == symbol)

    def is_open(self, cell):
        return cell in self.cells and self.tile(cell)["kind"] != "wall"

    def acts(self, tile, cell, usual):
        """The next cell, or None at the end; and the reward."""
        rules, kind = self.rules, tile["kind"]
        pay = {"goal": rules.goal_reward, "trap": rules.trap_reward, "cliff": rules.trap_reward}
        if kind in ("goal", "trap"):
            cell = None
        elif "to" in tile or kind == "cliff":
            cell = self.find(tile.get("to", "S"))
        return cell, tile.get("reward", pay.get(kind, usual))

    def move(self, cell, way, push):
        (row, col), (down, right) = cell, STEPS[way]
        aim = (
            min(max(row + down, 0), len(self.lines) - 1),
            min(max(col + right, 0), len(self.lines[0]) - 1),
        )
        there = aim if self.is_open(aim) else cell
        stopped = there == cell and way != 8
        wanted = row - push + (down if self.is_open(aim) or not right else 0)
        while there[0] != wanted:
            onward = there[0] + (1 if wanted > there[0] else -1), there[1]
            if not self.is_open(onward):
                break
            there = onward
        if there == cell and stopped:
            wall = self.tile(aim) if aim != cell else {}
            return cell, wall.get("reward", self.rules.bump_reward)
        if there == cell or self.tile(there)["on"] == "leaving":
            return there, self.rules.step_reward
        return self.acts(self.tile(there), there, self.rules.step_reward)

    def outcomes(self, cell, action):
        tile, rules = self.tile(cell), self.rules
        if tile["on"] == "leaving":
            if tile["kind"] != "floor" or "to" in tile:
                return [(1, *self.acts(tile, cell, rules.step_reward))]
            there, reward = self.move(cell, action, 0)
            return [(1, there, tile.get("reward", reward))]
        ways = [(1 - rules.wind - rules.slip, action)]
        ways += [(rules.wind / self.actions, way) for way in range(self.actions)]
        ways += [(rules.slip / 2, way) for way in SIDES[self.actions][action]]
        push = self.push[cell[1]]
        pushes = [push - 1, push, push + 1] if rules.gusts and push else [push]
        return [(p / len(pushes), *self.move(cell, way, by)) for p, way in ways for by in pushes]

    def optimal_q(self):
        size = len(self.cells)
        p, r = np.zeros((size, self.actions, size)), np.zeros((size, self.actions))
        for state, cell in enumerate(self.cells):
            for action in range(self.actions if self.is_open(cell) else 0):
                for chance, there, reward in self.outcomes(cell, action):
                    r[state, action] += chance * reward
                    if there is not None:
                        p[state, action, self.cells.index(there)] += chance
        return value_iteration(p, r, self.rules.gamma)


def value_iteration(p, r, gamma):
    q = np.zeros_like(r)
    for _ in range(400):
        q = r + gamma * p @ q.max(axis=1)
    return q
