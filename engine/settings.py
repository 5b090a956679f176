"""Every setting, declared once. Flags, the form, world files and the docs all come from here."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

from engine.errors import SettingError
from engine.support.wording import did_you_mean, flag, setting_text

Value = bool | int | float | str
Options = Mapping[str, Any]  # some settings, by flag name with underscores

# What a setting shapes: a generated maze, what moves in it do and pay, or the learner.
MAZE, RULES, LEARNING = "maze", "rules", "learning"

MAX_SIDE = 501
_BIG = 10**9
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Setting:
    """One setting's default, range and meaning."""

    name: str
    default: Value
    group: str
    help: str
    low: float = -_BIG
    high: float = _BIG
    above: bool = False  # `low` itself is not allowed
    odd: bool = False
    auto: bool = False  # when not given, it is fitted to the world

    @property
    def flag(self) -> str:
        return flag(self.name)

    @property
    def allowed(self) -> str:
        """The values that would work, in words."""
        if isinstance(self.default, bool):
            return "yes or no"
        if isinstance(self.default, str):
            return "a name"
        whole = isinstance(self.default, int)
        kind = "an odd number" if self.odd else "a whole number" if whole else "a number"
        span = "above {:,} and at most {:,}" if self.above else "from {:,} to {:,}"
        return f"{kind} {span.format(self.low, self.high)}"

    def parse(self, given: object) -> Value:
        """Check a value, which may be text as a person typed it."""
        text = str(given).strip()
        if isinstance(self.default, bool):
            if text.lower() not in _TRUTH:
                raise self._refusal(f"{text!r} is neither")
            return _TRUTH[text.lower()]
        if isinstance(self.default, str):
            return text
        number = self._number(given if isinstance(given, Real) else text)
        if isinstance(given, bool) or number is None:
            raise self._refusal(f"{text!r} is not a finite number")
        if number > self.high:
            raise self._refusal(f"{text} is past the limit")
        if number < self.low or (self.above and number == self.low):
            raise self._refusal(f"{text} is too small")
        if isinstance(self.default, float):
            return float(number)
        if number != int(number):
            raise self._refusal(f"{text} is not a whole number")
        if self.odd and number % 2 == 0:
            raise SettingError(self.name, f"{text} is even. Use {number - 1:g} or {number + 1:g}.")
        return int(number)

    @staticmethod
    def _number(given: Real | str) -> float | None:
        try:
            number = float(given.replace("−", "-") if isinstance(given, str) else given)
        except (ValueError, OverflowError):
            return None
        return number if math.isfinite(number) else None

    def _refusal(self, cause: str) -> SettingError:
        example = "" if isinstance(self.default, bool) else f", such as {self.default}"
        return SettingError(self.name, f"{cause}. Use {self.allowed}{example}.")


def setting(default: Value, group: str, help: str, **limits: Any) -> Any:
    return field(default=default, metadata={"group": group, "help": help, **limits})


_SIDE = {"low": 3, "high": MAX_SIDE, "odd": True}
_SEED = {"low": 0, "high": 10**15}
_SHARE = {"low": 0, "high": 1}
_RATE = {**_SHARE, "above": True}


@dataclass(frozen=True)
class Settings:
    """A value for every setting, with nothing left to fit."""

    rows: int = setting(9, MAZE, "Height of the maze.", **_SIDE)
    cols: int = setting(9, MAZE, "Width of the maze.", **_SIDE)
    seed: int = setting(0, MAZE, "Picks the maze, and the learner's luck.", **_SEED)
    maze_seed: int = setting(0, MAZE, "Picks the maze alone, to hold it still.", auto=True, **_SEED)
    braid: float = setting(0.0, MAZE, "Chance of opening each spare wall, for loops.", **_SHARE)
    traps: int = setting(0, MAZE, "How many traps to lay.", low=0, high=MAX_SIDE**2)

    wind: float = setting(0.0, RULES, "Chance that a move is replaced at random.", **_SHARE)
    slip: float = setting(0.0, RULES, "Chance that a move goes to one side.", **_SHARE)
    goal_reward: float = setting(100.0, RULES, "Pay for moving into a goal.")
    step_reward: float = setting(-1.0, RULES, "Pay for an ordinary move.")
    bump_reward: float = setting(-10.0, RULES, "Pay for walking into a wall or the edge.")
    trap_reward: float = setting(-50.0, RULES, "Pay for a trap or a cliff.", auto=True)

    algo: str = setting("q-learning", LEARNING, "The learner: a name, or FILE.py:Class.")
    episodes: int = setting(500, LEARNING, "How many episodes to train.", low=1, auto=True)
    max_steps: int = setting(324, LEARNING, "Steps until an episode is cut off.", low=1, auto=True)
    alpha: float = setting(0.1, LEARNING, "α: how far each update moves Q.", **_RATE)
    alpha_final: float = setting(
        0.1, LEARNING, "α falls to this over the second half of training.", auto=True, **_RATE
    )
    gamma: float = setting(0.9, LEARNING, "γ: how much the future counts.", auto=True, **_SHARE)
    epsilon: float = setting(1.0, LEARNING, "ε: the chance of exploring, at first.", **_SHARE)
    epsilon_decay: float = setting(
        0.99, LEARNING, "Multiplies ε after each episode.", auto=True, **_SHARE
    )
    epsilon_min: float = setting(0.05, LEARNING, "The floor under ε.", auto=True, **_SHARE)
    q_init: float = setting(0.0, LEARNING, "What Q starts at.", auto=True)
    random_starts: bool = setting(False, LEARNING, "Start each episode anywhere.")
    planning: int = setting(5, LEARNING, "Dyna-Q's replays for each step.", low=0, high=1000)
    lambda_: float = setting(0.9, LEARNING, "λ: how far back traces reach.", **_SHARE)

    @classmethod
    def of(cls, options: Options) -> "Settings":
        """From values that are already checked, by flag name."""
        return cls(**{_FIELDS[name]: value for name, value in options.items()})

    def options(self) -> dict[str, Any]:
        """Every value, by flag name."""
        return {name: getattr(self, attribute) for name, attribute in _FIELDS.items()}


# `lambda` is a keyword, so its field has an underscore that its flag has not.
_FIELDS = {each.name.rstrip("_"): each.name for each in fields(Settings)}
SETTINGS = {
    name: Setting(name, getattr(Settings, each.name), **each.metadata)
    for name, each in zip(_FIELDS, fields(Settings), strict=True)
}


def find(name: str) -> Setting:
    """The setting of this name, however its case and dashes are typed."""
    key = name.lower().replace("-", "_").strip("_")
    if key not in SETTINGS:
        raise SettingError(key, f"no such setting. {did_you_mean(key, SETTINGS)}")
    return SETTINGS[key]


def check(options: Options) -> dict[str, Value]:
    """Parse each option. One that is None counts as not given."""
    given = ((find(name), value) for name, value in options.items())
    return {each.name: each.parse(value) for each, value in given if value is not None}


def flags(options: Options, text: Callable[[object], str] = setting_text) -> list[str]:
    """As they are typed: a switch takes no value, and is left out when it is off."""
    words = []
    for name, value in options.items():
        if value is not False:
            words += [flag(name)] if value is True else [flag(name), text(value)]
    return words
