"""Numbers and names as qmaze writes them, in the engine's messages and on screen alike."""

import math
from collections.abc import Callable

from engine.settings import SETTINGS, Options
from engine.training.task import Task
from engine.worlds.maze import ACTIONS


def number(value: float, digits: int = 3) -> str:
    """About `digits` significant digits, with no exponent unless it is tiny or vast."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    size = abs(value)
    if size and not 1e-3 <= size < 1e9:
        text = f"{value:.{min(digits, 2)}g}"
    else:
        places = max(0, digits - 1 - math.floor(math.log10(size))) if size else 0
        text = f"{value + 0.0:,.{places}f}"
        text = text.rstrip("0").rstrip(".") if places else text
    return "−" + text[1:] if text.startswith("-") else text


def share(chance: float) -> str:
    """As a percentage that never rounds a rare thing to never, nor a likely one to always."""
    if chance > 0.99:
        return f"{math.floor(1000 * chance + 1e-3) / 10:g}%"
    return (
        "under 0.01%"
        if 0 < chance < 1e-4
        else f"{number(100 * chance, 2 if chance >= 0.01 else 1)}%"
    )


def setting_text(value: object) -> str:
    """A setting's value as a person would type it. A γ near 1 keeps the digits that show it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    if 0.9 < value < 1:
        return f"{value:.{2 - math.floor(math.log10(1 - value))}f}".rstrip("0")
    return f"{value:.6g}"


def flags(options: Options, text: Callable[[object], str] = setting_text) -> list[str]:
    """As they are typed: a switch takes no value, and is left out when it is off."""
    words = []
    for name, value in options.items():
        if value is not False:
            words += [SETTINGS[name].flag] if value is True else [SETTINGS[name].flag, text(value)]
    return words


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def place(task: Task, state: int) -> str:
    if task.maze is None:
        return f"state {state}"
    row, col = task.maze.cell(state)
    return f"({row},{col})"


def action_name(task: Task, action: int) -> str:
    return f"action {action}" if task.maze is None else ACTIONS[action]
