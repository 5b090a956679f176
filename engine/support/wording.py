"""Numbers and names as qmaze writes them, in the engine's messages and on screen alike."""

import difflib
import math
from collections.abc import Collection, Iterable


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
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    if 0.9 < value < 1:
        return f"{value:.{2 - math.floor(math.log10(1 - value))}f}".rstrip("0")
    return f"{value:.6g}"


def dashed(name: str) -> str:
    """A name as it is typed in a flag or a file."""
    return name.replace("_", "-")


def flag(name: str) -> str:
    return f"--{dashed(name)}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def printable(text: str, keep: str = "") -> str:
    """The text with its control codes spelt out, so that a terminal shows and never obeys them."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def quoted(text: str, most: int = 30) -> str:
    return repr(text if len(text) <= most else text[:most] + "…")


def did_you_mean(name: str, known: Collection[str], otherwise: str | None = None) -> str:
    """The nearest of the `known` names, as a question. If none is near, they are all listed."""
    if close := difflib.get_close_matches(name[:100], known, n=1):
        return f"Did you mean {close[0]}?"
    return f"Use one of {', '.join(known)}." if otherwise is None else otherwise


def no_such(noun: str, name: str, hint: str, choices: Iterable[str]) -> str:
    """Where a name is neither one of ours nor a file's."""
    problem = f"There is no {noun} or file called {quoted(name)}. {hint}".rstrip()
    return f"{problem}\nUse {', '.join(choices)}, or FILE.toml."
