"""Each setting, declared once. Flags, the form, world files and the docs all come from here.

A learner declares any parameters of its own, and `engine.options` joins the two.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import TYPE_CHECKING, Any

from engine.errors import SettingError
from engine.support.wording import dashed, did_you_mean, flag, quoted

Value = bool | int | float | str
Options = Mapping[str, Any]  # some settings, by flag name with underscores

# What a setting shapes: a generated maze, what moves in it do and pay, or the learner.
MAZE, RULES, LEARNING = "maze", "rules", "learning"

AUTO = "auto"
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
    choices: tuple[str, ...] = ()

    @property
    def flag(self) -> str:
        return flag(self.name)

    @property
    def allowed(self) -> str:
        """The values that would work, in words."""
        if isinstance(self.default, bool):
            return "yes or no"
        if isinstance(self.default, str):
            return ", ".join(self.choices) or "a name"
        whole = isinstance(self.default, int)
        kind = "an odd number" if self.odd else "a whole number" if whole else "a number"
        span = "above {:,} and at most {:,}" if self.above else "from {:,} to {:,}"
        return f"{kind} {span.format(self.low, self.high)}"

    def is_auto(self, given: object) -> bool:
        return self.auto and isinstance(given, str) and given.strip().lower() in (AUTO, "none")

    def parse(self, given: object) -> Value:
        """Check a value, which may be text as a person typed it."""
        text = str(given).strip()
        if isinstance(self.default, bool):
            if text.lower() not in _TRUTH:
                raise self._refusal(f"{text!r} is neither")
            return _TRUTH[text.lower()]
        if self.choices:
            if (name := dashed(text.lower())) not in self.choices:
                problem = f"{quoted(text)} is unknown. {did_you_mean(name, self.choices)}"
                raise SettingError(self.name, problem)
            return name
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
        except ValueError, OverflowError:
            return None
        return number if math.isfinite(number) else None

    def _refusal(self, cause: str) -> SettingError:
        example = "" if isinstance(self.default, bool) else f", such as {self.default}"
        return SettingError(self.name, f"{cause}. Use {self.allowed}{example}.")


def setting(default: Value, group: str, help: str, **limits: Any) -> Any:
    """An `optional` one is None unless it is given, so its `default` is only an example."""
    optional = limits.pop("optional", False)
    declared = {"default": default, "group": group, "help": help, **limits}
    return field(default=None if optional else default, metadata=declared)


_SIDE = {"low": 3, "high": MAX_SIDE, "odd": True}
_SEED = {"low": 0, "high": 10**15}
_SHARE = {"low": 0, "high": 1}
_RATE = {**_SHARE, "above": True}
_SCALE = {"low": 0, "above": True, "auto": True}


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
    gusts: bool = setting(False, RULES, "A column's push is one less, the same or one more.")
    moves: str = setting("four", RULES, "The agent's moves.", choices=("four", "king", "king-stay"))
    goal_reward: float = setting(100.0, RULES, "Pay for moving into a goal.")
    step_reward: float = setting(-1.0, RULES, "Pay for an ordinary move.")
    bump_reward: float = setting(-10.0, RULES, "Pay for walking into a wall or the edge.")
    trap_reward: float = setting(-50.0, RULES, "Pay for a trap or a cliff.", auto=True)

    algo: str = setting("q-learning", LEARNING, "The learner: a name, or FILE.py:Class.")
    episodes: int | None = setting(500, LEARNING, "How many episodes to train.", low=1, auto=True)
    total_steps: int | None = setting(
        10_000,
        LEARNING,
        "End training at this many steps in all.",
        low=1,
        high=10**15,
        auto=True,
        optional=True,
    )
    max_steps: int = setting(324, LEARNING, "Steps until an episode is cut off.", low=1, auto=True)
    alpha: float = setting(0.1, LEARNING, "α: how far each update moves Q.", **_RATE)
    alpha_final: float = setting(
        0.1, LEARNING, "α falls to this over the second half of training.", auto=True, **_RATE
    )
    sample_average: bool = setting(False, LEARNING, "α is 1/n, where a move has been made n times.")
    gamma: float = setting(0.9, LEARNING, "γ: how much the future counts.", auto=True, **_SHARE)
    explore: str = setting(
        "epsilon-greedy", LEARNING, "How it explores.", choices=("epsilon-greedy", "softmax", "ucb")
    )
    epsilon: float = setting(1.0, LEARNING, "ε: the chance of exploring, at first.", **_SHARE)
    epsilon_decay: float = setting(
        0.99, LEARNING, "Multiplies ε after each episode.", auto=True, **_SHARE
    )
    epsilon_min: float = setting(0.05, LEARNING, "The floor under ε.", auto=True, **_SHARE)
    temperature: float = setting(
        10.0, LEARNING, "τ: how evenly softmax chooses, at first.", **_SCALE
    )
    temperature_decay: float = setting(
        0.99, LEARNING, "Multiplies τ after each episode.", auto=True, **_SHARE
    )
    temperature_min: float = setting(0.1, LEARNING, "The floor under τ.", **_SCALE)
    ucb_c: float = setting(
        5.0, LEARNING, "c: how much UCB favours a seldom tried move.", low=0, auto=True
    )
    q_init: float = setting(
        0.0, LEARNING, "What Q, its guess at each move's worth, starts at.", auto=True
    )
    random_starts: bool = setting(False, LEARNING, "Start each episode anywhere.")

    parameters: Mapping[str, Any] = field(default_factory=dict, hash=False)  # learners', by name

    @classmethod
    def of(cls, options: Options) -> Settings:
        """From values that are already checked, by flag name."""
        core = {name: value for name, value in options.items() if name in CORE}
        return cls(**core, parameters={k: v for k, v in options.items() if k not in CORE})

    def options(self) -> dict[str, Any]:
        """Every value, by flag name."""
        return {**{name: getattr(self, name) for name in CORE}, **self.parameters}

    @property
    def lasting_epsilon(self) -> float:
        """ε, once any decay is over."""
        return self.epsilon if self.epsilon_decay == 1 else self.epsilon_min

    if not TYPE_CHECKING:  # or mypy would let any misspelt name pass

        def __getattr__(self, name: str) -> Any:
            """A parameter reads like any other setting: `settings.planning`."""
            try:
                return vars(self)["parameters"][plain_name(name)]
            except KeyError:
                raise AttributeError(f"There is no setting {name!r}") from None


CORE = {
    each.name: Setting(each.name, **each.metadata) for each in fields(Settings) if each.metadata
}


def check_together(options: Options) -> None:
    """Refuse settings that are each fine alone, but not with each other."""
    if options.get("wind") and options.get("slip"):
        raise SettingError("wind", "cannot be used together with --slip. Keep one.")
    for level in "epsilon", "temperature":
        floor, first = options.get(f"{level}_min", 0), options.get(level, math.inf)
        if floor > first:
            raise SettingError(
                f"{level}_min", f"{floor:g} is above --{level}. Use at most {first:g}."
            )


def plain_name(name: str) -> str:
    """However its case and dashes are typed. As `lambda` is a keyword, `lambda_` means it too."""
    return name.lower().replace("-", "_").strip("_")


def find(name: str, known: Mapping[str, Setting] = CORE) -> Setting:
    if (key := plain_name(name)) not in known:
        raise SettingError(key, f"no such setting. {did_you_mean(key, known)}")
    return known[key]


def check(options: Options, known: Mapping[str, Setting] = CORE) -> dict[str, Any]:
    """Parse each option. One that is None, or "auto", counts as not given."""
    given = ((find(name, known), value) for name, value in options.items())
    return {
        each.name: each.parse(value)
        for each, value in given
        if value is not None and not each.is_auto(value)
    }
