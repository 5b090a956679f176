"""What an experiment can measure, and the theory to set beside it. To add one, add a function."""

import re
from functools import cache

from engine.experiments.measures import costs, routes, values, yardsticks  # noqa: F401 (they fill it)
from engine.experiments.measures.base import MEASURES, NEVER, Measure
from engine.experiments.measures.curves import CURVES, Curve

__all__ = ["CURVES", "MEASURES", "NEVER", "Curve", "Measure", "named"]

_NUMBER = r"([1-9]\d{0,14})"
_OF_A_CURVE = re.compile(
    rf"(\S+) (?:at (episode|step) {_NUMBER}"
    rf"|over (episode|step)s {_NUMBER} to {_NUMBER}|over all (episode|step)s)"
)


@cache
def named(name: str) -> Measure | None:
    """A measure, or a part of a curve: "error at episode 10", "steps over episodes 2 to 50"."""
    if onto := re.fullmatch("moves onto ([!-~])", name):
        return routes.moves_onto(onto[1])
    found = _OF_A_CURVE.fullmatch(name)
    if not found or found[1] not in CURVES:
        return MEASURES.get(name)
    curve, (unit, *span) = CURVES[found[1]], filter(None, found.groups()[1:])
    if unit not in curve.units:
        return None
    return curve.over(name, unit, *((int(span[0]), int(span[-1])) if span else (1, None)))
