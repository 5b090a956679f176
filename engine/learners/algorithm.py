"""A learner's class, with where it came from and what the rest of qmaze needs to know of it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, SupportsIndex

from engine.errors import LearnerError
from engine.learners.base import Learner
from engine.learners.custom import load_class
from engine.learners.exploration import EXPLORATIONS
from engine.learners.parameters import declared_by
from engine.learners.surroundings import Neighbours
from engine.settings import Setting


@dataclass(frozen=True)
class Algorithm:
    rule: type[Learner]
    own: bool = False  # a user wrote it
    source: str = ""  # FILE.py:Class, if it was loaded from one
    neighbours: Neighbours = field(default_factory=Neighbours, compare=False)

    @classmethod
    def from_file(cls, spec: str) -> Algorithm:
        """This runs the file, so only something that the user typed may get here."""
        rule, neighbours = load_class(spec)
        return cls(rule, True, str(Path(spec).expanduser().absolute()), neighbours)

    @property
    def title(self) -> str:
        """A subclass with no title of its own is named after itself and its parent."""
        rule = self.rule
        if "title" in vars(rule):
            return str(rule.title)
        return f"{rule.__name__} ({rule.title})" if rule.title else rule.__name__

    @property
    def summary(self) -> str:
        return str(vars(self.rule).get("summary", "Your own learner."))

    @property
    def on_policy(self) -> bool:
        return bool(self.rule.on_policy)

    @cached_property
    def parameters(self) -> dict[str, Setting]:
        return {each.name: each for each in declared_by(self.rule).values()}

    def defaults(self, explore: str | None) -> dict[str, Any]:
        """The settings that suit it better than the usual ones, under this way of exploring."""
        told = self.rule.defaults
        plain = {name: value for name, value in told.items() if name not in EXPLORATIONS}
        return {**plain, **told.get(explore or plain.get("explore", ""), {})}

    def check_form(self, taken: dict[str, Setting]) -> None:
        """Refuse slips that would show up inside qmaze, with no line of the user's to point at."""
        rule, name = self.rule, self.rule.__name__
        if rule.learn is Learner.learn:
            raise LearnerError(
                f"{name} must define learn(self, state, action, reward, next_state, "
                "next_action, terminated)."
            )
        for method in "learn", "end_episode", "needs_next_action":
            if not callable(getattr(rule, method)):
                raise LearnerError(f"{name}.{method} must be a method: def {method}(self, …)")
        ours = next(each for each in rule.__mro__ if each.__module__.startswith("engine."))
        inherited = {*dir(ours), *rule.saves}
        for attribute, each in declared_by(rule).items():
            theirs = isinstance(getattr(rule, attribute, None), Setting)
            if theirs and (each.name in (*taken, *_RESERVED) or attribute in inherited):
                raise LearnerError(
                    f"{name}.{attribute}: qmaze already uses that name. "
                    f"Give the parameter another, such as my_{each.name}."
                )

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """Another process cannot import a class that came from a file, so it loads the file."""
        if self.source:
            return Algorithm.from_file, (self.source,)
        return super().__reduce_ex__(protocol)

    def __deepcopy__(self, _: object) -> Algorithm:
        return self


# Arguments of the calls that take settings, and the other columns of a sweep's records.
_RESERVED = (
    "world",
    "seeds",
    "executor",
    "progress",
    "legend",
    "start",
    "goal",
    "axes",
    "steps",
    "falls",
    "solved",
    "error",
)
