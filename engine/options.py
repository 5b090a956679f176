"""Settings as people give them: qmaze's own, the built-in learners', and a user's parameters."""

from collections.abc import Callable
from typing import Any

from engine import learners
from engine.learners import Algorithm
from engine.learners.exploration import EXPLORATIONS
from engine.settings import CORE, Options, Setting, Settings, check
from engine.support.wording import flag, setting_text

SETTINGS = {**CORE, **learners.PARAMETERS}  # all that have a flag
ONE_OVER_N = "1/n"
_OVERRULES = {
    "alpha": ("alpha_final", "sample_average"),
    "wind": ("slip",),
    "slip": ("wind",),
    "total_steps": ("episodes",),
    "episodes": ("total_steps",),
}


def known_to(*algorithms: Algorithm) -> dict[str, Setting]:
    """The settings that these learners accept."""
    return {**SETTINGS, **{name: x for each in algorithms for name, x in each.parameters.items()}}


def used_by(algorithm: Algorithm, settings: Settings) -> dict[str, Setting]:
    """Those that have any effect on this learner, and so are worth showing."""
    idle = {name for each in EXPLORATIONS.values() for name in each.uses}
    if algorithm.rule.learns_q:
        idle -= set(EXPLORATIONS[settings.explore].uses)
    else:  # its own policy is what it learns
        idle.add("explore")
    if steps_by_one_over_n(algorithm, settings):
        idle |= {"alpha", "alpha_final"}
    idle |= learners.PARAMETERS.keys() - algorithm.parameters.keys()
    return {name: each for name, each in known_to(algorithm).items() if name not in idle}


def steps_by_one_over_n(algorithm: Algorithm, settings: Settings) -> bool:
    by_default = "constant_alpha" in algorithm.parameters and not algorithm.own
    return settings.sample_average or (by_default and not settings.parameters["constant_alpha"])


def no_effect(name: str) -> str:
    if name.startswith("alpha"):
        return f"{flag(name)} has no effect here: α is 1/n. Monte Carlo needs --constant-alpha."
    return f"{flag(name)} has no effect here: it is for another --algo or --explore."


def averages(name: str, value: object) -> bool:
    """Whether this is α = 1/n, which is another way to say `sample_average`."""
    return name == "alpha" and str(value).strip().lower() == ONE_OVER_N


def checked(options: Options, algorithm: Algorithm | None = None) -> dict[str, Any]:
    if averages("alpha", options.get("alpha")):
        options = {**options, "alpha": None, "sample_average": True}
    given = check(options, known_to(algorithm) if algorithm else SETTINGS)
    if "algo" in given:
        given["algo"] = learners.canonical(given["algo"])
    return given


def overruled(options: Options, by: Options) -> dict[str, Any]:
    """These options, less those that the others overrule at one remove."""
    dropped = {each for name, others in _OVERRULES.items() if by.get(name) for each in others}
    for level in "epsilon", "temperature":
        if isinstance(by.get(level), float) and by[level] < options.get(f"{level}_min", 0.0):
            dropped.add(f"{level}_min")
    return {name: value for name, value in options.items() if name not in dropped}


def merged(options: Options, beating: Options) -> dict[str, Any]:
    return {**overruled(options, beating), **beating}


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
