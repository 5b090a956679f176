"""Settings as people give them: qmaze's own, the built-in learners', and a user's parameters."""

from collections.abc import Callable
from typing import Any

from engine import learners
from engine.learners import Algorithm
from engine.learners.exploration import EXPLORATIONS
from engine.settings import CORE, Options, Setting, check
from engine.support.wording import flag, setting_text

SETTINGS = {**CORE, **learners.PARAMETERS}  # all that have a flag


def known_to(*algorithms: Algorithm) -> dict[str, Setting]:
    """The settings that these learners accept."""
    return {**SETTINGS, **{name: x for each in algorithms for name, x in each.parameters.items()}}


def used_by(algorithm: Algorithm, explore: str) -> dict[str, Setting]:
    """Those that have any effect on this learner, and so are worth showing."""
    idle = {name for key, each in EXPLORATIONS.items() if key != explore for name in each.uses}
    idle |= learners.PARAMETERS.keys() - algorithm.parameters.keys()
    return {name: each for name, each in known_to(algorithm).items() if name not in idle}


def checked(options: Options, algorithm: Algorithm | None = None) -> dict[str, Any]:
    if str(options.get("alpha")).strip().lower() == "1/n":
        options = {**options, "alpha": None, "sample_average": True}
    given = check(options, known_to(algorithm) if algorithm else SETTINGS)
    if "algo" in given:
        given["algo"] = learners.canonical(given["algo"])
    return given


def suited_to(algorithm: Algorithm, explore: str | None) -> dict[str, Any]:
    """A learner's own defaults under this way of exploring, checked like any other settings."""
    return checked(algorithm.defaults(explore), algorithm)


def flags(options: Options, text: Callable[[object], str] = setting_text) -> list[str]:
    """As they are typed: a switch takes no value, and is left out when it is off."""
    words = []
    for name, value in options.items():
        if name not in SETTINGS:
            words += ["--param", f"{name}={text(value)}"]
        elif value is not False:
            words += [flag(name)] if value is True else [flag(name), text(value)]
    return words
