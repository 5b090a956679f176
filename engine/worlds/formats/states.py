"""Worlds that are no grid: a file's named `states`, each with its actions and their outcomes."""

from typing import NamedTuple

import numpy as np

from engine.mdp import MDP
from engine.support.wording import printable
from engine.worlds.formats.toml import Section
from engine.worlds.world import Names

MOST_STATES, MOST_ACTIONS, MOST_OUTCOMES, LONGEST_NAME = 500, 20, 20, 12
_MOST_REWARD = 1e9
_EXAMPLE = '{ to = "B", reward = 1 }'


class Outcome(NamedTuple):
    chance: float
    to: int
    reward: float
    noise: float


def read_states(file: Section) -> tuple[MDP, Names]:
    """A state with no actions ends the episode."""
    declared = file.inner("states")
    names = _names(declared, "states", MOST_STATES)
    states = [_state(declared, name) for name in names]
    actions = tuple(_names(state, "actions", MOST_ACTIONS) for state in states)
    outcomes = {
        (number, action): _outcomes(state, name, names)
        for number, state in enumerate(states)
        for action, name in enumerate(actions[number])
    }
    if not outcomes:
        raise file.fault("states", f"none has an action. Write one as states.A.go = {_EXAMPLE}.")
    start = names.index(
        file.among("state", file.line("start", "") or _first(names, actions), names)
    )
    if not actions[start]:
        raise file.fault("start", f"{names[start]} has no action, so it is an ending.")

    table = np.zeros((len(names), max(map(len, actions)), max(map(len, outcomes.values())), 4))
    for move, listed in outcomes.items():
        table[move][: len(listed)] = listed
    prob, next_state, reward, noise = np.moveaxis(table, -1, 0).copy()
    mdp = MDP(prob, next_state, reward, start=start, noise=noise if noise.any() else None)
    return mdp, Names(names, actions)


def _first(states: tuple[str, ...], actions: tuple[tuple[str, ...], ...]) -> str:
    return next(state for state, its_own in zip(states, actions, strict=True) if its_own)


def _names(section: Section, kind: str, most: int) -> tuple[str, ...]:
    if len(section.table) > most:
        problem = f"there are {len(section.table):,} {kind}, and the limit is {most}."
        raise Section({}, f"{section.place[:-1]}: ").refusal(problem)
    for name in section.table:
        if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
            raise section.fault(name[:30], f"a name has 1 to {LONGEST_NAME} printable characters.")
    return tuple(section.table)


def _state(declared: Section, name: str) -> Section:
    if not isinstance(declared.table[name], dict):
        problem = "a state is a table of actions, or {} for an ending. Settings go above [states]."
        raise declared.fault(name, problem)
    return declared.inner(name)


def _outcomes(state: Section, action: str, states: tuple[str, ...]) -> list[Outcome]:
    """Those with no `chance` share evenly what the others leave."""
    given = state.table[action]
    tables = given if isinstance(given, list) else [given]
    if not (0 < len(tables) <= MOST_OUTCOMES and all(isinstance(each, dict) for each in tables)):
        problem = f"give an outcome such as {_EXAMPLE}, or a [list] of up to {MOST_OUTCOMES}."
        raise state.fault(action, problem)
    place, lines = f"{state.place}{printable(action)}: ", state.lines_from(action)
    sections = [Section(each, place, lines) for each in tables]
    for section in sections:
        section.allow(*Outcome._fields)
    stated = [_amount(each, "chance", 0, 1) for each in sections if "chance" in each]
    left, others = 1 - sum(stated), len(sections) - len(stated)
    if left < -1e-6 or (left > 1e-6 and not others):
        raise state.fault(action, f"its chances sum to {sum(stated):g}, not 1.")
    return [
        Outcome(
            chance=each.number("chance") if "chance" in each else max(0, left) / others,
            to=states.index(each.among("state", each.line("to"), states)),
            reward=_amount(each, "reward", -_MOST_REWARD, _MOST_REWARD),
            noise=_amount(each, "noise", 0, _MOST_REWARD),
        )
        for each in sections
    ]


def _amount(section: Section, key: str, low: float, high: float) -> float:
    amount = section.number(key) if key in section else 0.0
    if not low <= amount <= high:
        raise section.fault(key, f"use a number from {low:,.0f} to {high:,.0f}.")
    return amount
