"""Random experience, made so that each kind of mistake has somewhere to show."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from engine.support.arrays import Floats
from engine.training.episode import NONE

ACTIONS = 4
THEMES = {
    "moves": "ordinary moves",
    "losses": "states that are all losses",
    "bumps": "bumps, and moves made twice",
    "ties": "tied best moves",
    "schedule": "an α and an ε that change",
    "endings": "endings of every kind",
    "cut-offs": "episodes that are cut off",
    "replays": "which moves it replays",
    "coin": "whether its coin is fair",
}
_ROUNDS, _EPISODES = 4, 5
TOSSES = 400
_OF_CHANCE = {"replays": 100, "coin": TOSSES}  # one round, of this many episodes of one step
_LONGEST = 8  # steps in an episode, so that no trace fades enough to be dropped
_PRIZES = 100.0, -100.0, 1.0, 0.0, -1.0


@dataclass(frozen=True)
class Transition:
    """One step, and the settings that are in force for it."""

    state: int
    action: int
    reward: float
    next_state: int
    next_action: int
    terminated: bool
    last: bool  # of its episode, which terminated or else is cut off
    alpha: float
    epsilon: float
    gamma: float
    lambda_: float


@dataclass(frozen=True, eq=False)
class Experience:
    """What one new learner starts from, and is fed."""

    theme: str
    seed: int
    q: Floats
    steps: tuple[Transition, ...]


def sequences(theme: str, seed: int, states: int, *, warmed: bool) -> Iterator[Experience]:
    """Q starts at 0, as a student's own tables might. There is one more state, where it stays 0.

    If `warmed`, each move is first made once, as a whole episode, which gives Q values to work on.
    """
    dice = Random(f"{theme} {seed}")
    for _ in range(1 if theme in _OF_CHANCE else _ROUNDS):
        steps = [*_steps(theme, states, dice)]
        first = replace(steps[0], next_state=states, next_action=NONE, terminated=True, last=True)
        warming = [
            replace(first, state=state, action=action, reward=reward)
            for state in range(states if warmed else 0)
            for action, reward in enumerate(_row(theme, dice))
        ]
        q = np.zeros((states + 1, ACTIONS))
        yield Experience(theme, dice.randrange(10**9), q, (*warming, *steps))


def _row(theme: str, dice: Random) -> list[float]:
    values = [*map(float, dice.sample(range(-40, 0 if theme == "losses" else 40), ACTIONS))]
    if theme == "ties":
        for action in dice.sample(range(ACTIONS), dice.choice([2, 3])):
            values[action] = max(values)
    return values


def _steps(theme: str, states: int, dice: Random) -> Iterator[Transition]:
    def rates() -> tuple[float, float]:
        return dice.choice([0.25, 0.3, 0.4, 0.6]), dice.choice([0.2, 0.3, 0.4, 0.6])

    gamma, lambda_ = dice.choice([0.85, 0.88, 0.92]), dice.choice([0.83, 0.87])
    (alpha, epsilon), prizes = rates(), dice.sample(_PRIZES, len(_PRIZES))
    for episode in range(_OF_CHANCE.get(theme, _EPISODES)):
        if theme == "schedule":
            alpha, epsilon = rates()
        moves = _walk(theme, states, dice)
        for place, (state, action) in enumerate(moves[:-1], 1):
            last, (next_state, next_action) = place == len(moves) - 1, moves[place]
            terminated = last and theme != "cut-offs"
            reward = float(dice.randint(-9, -1 if theme == "losses" else 9))
            if theme == "endings":  # what a move pays says nothing of whether it is the last
                reward = prizes[episode] if last else dice.choice(_PRIZES)
            elif terminated:
                next_state = states
            yield Transition(
                state=state,
                action=action,
                reward=reward + dice.random() if theme == "coin" else reward,
                next_state=next_state,
                next_action=NONE if terminated else next_action,
                terminated=terminated,
                last=last,
                alpha=alpha,
                epsilon=epsilon,
                gamma=gamma,
                lambda_=lambda_,
            )


def _walk(theme: str, states: int, dice: Random) -> list[tuple[int, int]]:
    """The state and action of each step, and of the one that would follow."""
    every = [(state, action) for state in range(states) for action in range(ACTIONS)]
    if theme == "coin":
        return every[:2]
    length = 1 if theme == "replays" else dice.randint(2, min(_LONGEST, len(every) - 1))
    moves = dice.choices(dice.sample(every, 3) if theme == "bumps" else every, k=length)
    # Right rules differ over when they read the Q that an episode is cut off at, so it holds still.
    return [*moves, dice.choice([each for each in every if each not in moves])]
