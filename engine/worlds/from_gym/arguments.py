"""`--gym-arg KEY=VALUE`: from words as people type them to Python values, and back."""

import ast
import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from engine.errors import QmazeError

_WORDS = {
    **dict.fromkeys(("true", "yes", "on"), True),
    **dict.fromkeys(("false", "no", "off"), False),
    **dict.fromkeys(("none", "null")),
}


def parse_gym_args(words: Sequence[str]) -> dict[str, Any]:
    """Keyword arguments from words such as is_slippery=false, map_name=8x8 or desc=SFF,FHG."""
    arguments = {}
    for word in words:
        key, _, text = word.partition("=")
        key = key.strip().replace("-", "_")
        if not key.isidentifier() or not text.strip():
            raise QmazeError(f"--gym-arg: {word!r} is not KEY=VALUE, such as is_slippery=false.")
        arguments[key] = _value(text.strip())
    return arguments


def gym_flags(arguments: Mapping[str, Any]) -> tuple[str, ...]:
    """The command words that give these arguments."""
    pairs = (f"{key}={_text(value)}" for key, value in arguments.items())
    return tuple(word for pair in pairs for word in ("--gym-arg", pair))


def _value(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if fraction := re.fullmatch(r"(-?\d{1,15})/([1-9]\d{0,15})", text):
        return int(fraction[1]) / int(fraction[2])
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text)
    except ValueError, SyntaxError, TypeError, MemoryError, RecursionError:
        if "," not in text and not text.startswith(("[", "(")):
            return text
    # A list whose quotes the shell has eaten.
    return [_value(part.strip("[]() ")) for part in text.split(",") if part.strip("[]() ")]


def _text(value: object) -> str:
    value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    plain = isinstance(value, str) and value.isalnum() and _value(value) == value
    return str(value) if plain else repr(value)
