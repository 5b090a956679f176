"""The book's experiments as plain numpy loops, and their time beside qmaze's, as JSON.

Each loop is written as the book's box reads: numpy on one row of Q at a time, with ties broken at
random. It is run as a script in each environment, so that it imports that environment's build.
"""

import heapq
import json
import time
from collections.abc import Iterator

import numpy as np

import engine
from engine.experiments import book
from engine.experiments.book.study import Study

SEED = 5000
SEEDS = {"random-walk": 100, "windy": 20, "cliff": 20, "6.3": 2, "6.5": 200, "7.2": 10, "8.4": 20}
FEW_SEEDS = 5


class Agent:
    """A table of Q in a world, with what every loop needs."""

    def __init__(self, task: engine.Task, seed: int, stops_early: bool) -> None:
        self.stops_early = stops_early
        self.task, self.rules, self.rng = task, task.settings, np.random.default_rng(seed)
        self.enter(task.mdp)
        mdp = task.mdp
        self.q = np.where(mdp.allowed, self.rules.q_init * mdp.live[:, None], -1e300)
        self.counts = mdp.allowed.sum(axis=1).tolist()
        self.steps = self.goals = 0
        self.errors: list[float] = []

    def enter(self, mdp: engine.MDP) -> None:
        noise = np.zeros(mdp.prob.shape) if mdp.noise is None else mdp.noise
        parts = mdp.next_state, mdp.reward, mdp.terminated, noise, mdp.prob.cumsum(-1)
        self.mdp, self.table = mdp, np.stack(parts, -1).tolist()

    def episodes(self) -> Iterator[int]:
        for _ in range(self.rules.episodes or 10**9):
            if self.spent:
                return
            if (stage := self.task.world.stage_at(self.steps)) != self.task.stage:
                self.task = self.task.at_stage(stage)
                self.enter(self.task.mdp)
            yield self.mdp.first_state

    @property
    def spent(self) -> bool:
        return self.steps >= (self.rules.total_steps or 10**18)

    def move(self, state: int, action: int) -> tuple[int, float, bool]:
        roll = self.rng.random() if self.mdp.noisy else 0.0
        there, reward, done, noise, _ = next(x for x in self.table[state][action] if roll < x[4])
        self.steps += 1
        self.goals += done
        return int(there), reward + noise * self.rng.normal() if noise else reward, bool(done)

    def choose(self, state: int, q: np.ndarray | None = None) -> int:
        if self.counts[state] == 1:
            return 0
        if self.rng.random() < self.rules.epsilon:
            return int(self.rng.integers(self.counts[state]))
        row = self.q[state] if q is None else q
        return int(self.rng.choice(np.flatnonzero(row == np.max(row))))

    def learn(self, state: int, action: int, target: float) -> None:
        self.q[state, action] += self.rules.alpha * (target - self.q[state, action])

    def back_up(self, state: int, action: int, there: int, reward: float) -> None:
        self.learn(state, action, reward + self.rules.gamma * np.max(self.q[there]))

    def note_error(self, truth: np.ndarray) -> None:
        self.errors.append(np.sqrt(np.mean((self.q - truth)[self.mdp.live] ** 2)))

    def has_good_route(self) -> bool:
        route = self.mdp.route(self.q.argmax(axis=1))
        return route.outcome == "goal" and route.moves <= 1.2 * self.mdp.shortest


def one_step(it: Agent, truth: np.ndarray) -> None:
    algo, epsilon = it.rules.algo, it.rules.epsilon
    for state in it.episodes():
        action, done = it.choose(state), False
        while not done:
            there, reward, done = it.move(state, action)
            following, row = it.choose(there), it.q[there]
            if algo == "sarsa":
                future = row[following]
            elif algo == "q-learning":
                future = np.max(row)
            else:
                future = epsilon * np.mean(row) + (1 - epsilon) * np.max(row)
            it.learn(state, action, reward + it.rules.gamma * future)
            state, action = there, following
        if it.mdp.actions == 1:
            it.note_error(truth)


def double_q(it: Agent, _: np.ndarray) -> None:
    tables = it.q, it.q.copy()
    for state in it.episodes():
        done = False
        while not done:
            action = it.choose(state, tables[0][state] + tables[1][state])
            there, reward, done = it.move(state, action)
            it.q, other = tables if it.rng.random() < 0.5 else tables[::-1]
            it.learn(state, action, reward + it.rules.gamma * other[there, np.argmax(it.q[there])])
            state = there


def n_step(it: Agent, truth: np.ndarray) -> None:
    """Prediction at γ = 1. With no limit on n, it is Monte Carlo."""
    n = it.rules.n if it.rules.algo == "n-step-sarsa" else 10**9
    for state in it.episodes():
        states, rewards, done = [state], [], False
        while not done:
            state, reward, done = it.move(state, 0)
            states.append(state)
            rewards.append(reward)
            if not done and len(rewards) >= n:
                it.learn(states[-n - 1], 0, np.sum(rewards[-n:]) + it.q[state, 0])
        for t in range(max(0, len(rewards) - n), len(rewards)):
            it.learn(states[t], 0, np.sum(rewards[t:]))
        it.note_error(truth)


def dyna(it: Agent, _: np.ndarray) -> None:
    plus = it.rules.algo == "dyna-q-plus"
    model: dict[int, dict[int, tuple[int, float, int]]] = {}
    for state in it.episodes():
        done = False
        while not (done or it.spent):
            action = it.choose(state)
            there, reward, done = it.move(state, action)
            it.back_up(state, action, there, reward)
            untried = dict.fromkeys(range(4), (state, 0.0, 0)) if plus else {}
            model.setdefault(state, untried)[action] = there, reward, it.steps
            for _ in range(it.rules.planning):
                old = list(model)[it.rng.integers(len(model))]
                way = list(model[old])[it.rng.integers(len(model[old]))]
                led_to, paid, when = model[old][way]
                bonus = it.rules.kappa * np.sqrt(it.steps - when) if plus else 0.0
                it.back_up(old, way, led_to, paid + bonus)
            state = there
        if it.stops_early and it.has_good_route():
            return


def sweeping(it: Agent, _: np.ndarray) -> None:
    model, ways_in, queue, waiting = {}, {}, [], {}

    def consider(move: tuple[int, int]) -> None:
        there, reward = model[move]
        priority = abs(reward + it.rules.gamma * np.max(it.q[there]) - it.q[move])
        if priority > waiting.get(move, it.rules.theta):
            waiting[move] = priority
            heapq.heappush(queue, (-priority, move))

    for state in it.episodes():
        done = False
        while not done:
            move = state, it.choose(state)
            state, reward, done = it.move(*move)
            model[move] = state, reward
            ways_in.setdefault(state, set()).add(move)
            consider(move)
            replays = 0
            while waiting and replays < it.rules.planning:
                urgency, move = heapq.heappop(queue)
                if waiting.get(move) == -urgency:
                    del waiting[move]
                    it.back_up(*move, *model[move])
                    replays += 1
                    for earlier in ways_in.get(move[0], ()):
                        consider(earlier)
        if it.has_good_route():
            return


LOOPS = {
    "double-q": double_q,
    "n-step-sarsa": n_step,
    "monte-carlo": n_step,
    "dyna-q": dyna,
    "dyna-q-plus": dyna,
    "prioritized-sweeping": sweeping,
}


def seconds(name: str) -> tuple[float, float]:
    """For one run of each variant: the plain loop's, and then qmaze's, measures and all."""
    figure, seeds = book.load(name).what_if({"seed": SEED}), SEEDS.get(name, FEW_SEEDS)
    tasks = [each.task() for each in figure.all_variants]
    truths = [engine.optimum(task.mdp, task.settings.gamma).q for task in tasks]
    began = time.perf_counter()
    for task, truth in zip(tasks, truths, strict=True):
        for seed in range(SEED, SEED + seeds):
            LOOPS.get(task.settings.algo, one_step)(Agent(task, seed, bool(figure.until)), truth)
    plain, study = (time.perf_counter() - began) / seeds, Study(figure)
    seeds = -(-seeds // study.batch) * study.batch
    began = time.perf_counter()
    study.run(seeds=seeds)
    return plain, (time.perf_counter() - began) / seeds


if __name__ == "__main__":
    print(json.dumps({name: seconds(name) for name in book.NAMES if book.load(name).variants}))
