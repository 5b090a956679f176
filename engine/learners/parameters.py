"""A learner's own settings, declared in its class."""

from dataclasses import replace
from numbers import Integral
from typing import Any

from engine.errors import QmazeError
from engine.settings import LEARNING, Setting, Value, plain_name


def parameter(
    default: Value, help: str = "", *, low: float | None = None, high: float | None = None
) -> Any:
    """Declare `bonus = parameter(1.0, "What it means.", low=0)`, and read it as `self.bonus`.

    It takes values of the default's type, so a whole default makes it whole.
    """
    if not isinstance(default, bool | str):
        default = int(default) if isinstance(default, Integral) else float(default)
    declared = Setting(
        "",
        default,
        LEARNING,
        str(help),
        low=Setting.low if low is None else low,
        high=Setting.high if high is None else high,
    )
    try:
        declared.parse(default)
    except QmazeError:
        raise QmazeError(f"the default, {default}, must be {declared.allowed}.") from None
    return declared


def declared_by(rule: type) -> dict[str, Setting]:
    """A learner's parameters, by the attribute that holds each one's value."""
    found = {}
    for cls in reversed(rule.__mro__):
        for attribute, each in vars(cls).items():
            if isinstance(each, Setting):
                # A compiled class cannot give one name to both, so ours declare in capitals.
                ours = cls.__module__.startswith("engine.")
                found[attribute.lower() if ours else attribute] = replace(
                    each, name=plain_name(attribute)
                )
            elif attribute in found and isinstance(each, int | float | str):  # a new default
                found[attribute] = replace(found[attribute], default=found[attribute].parse(each))
    return found
