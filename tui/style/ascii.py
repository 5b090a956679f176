"""Making text safe for a terminal, and spelling it in ASCII where that is all there is."""

import os
import sys
import unicodedata
from typing import TextIO

# Each of these takes one cell either way, so it can be swapped after a line is laid out.
_LIKE = {
    "^": "↑▲", "v": "↓▼", "<": "←◄‹≤", ">": "→►›≥", "F": "↖◤", "7": "↗◥", "L": "↙◣", "J": "↘◢",
    "-": "─−–—╌", "=": "━", "|": "│┃┤", "+": "┬╭╮╰╯┌┐└┘┼┏┓┗┛┣┫┳┻╋✓±", ":": "┊▒", ".": "·░…☆",
    "#": "■█▓▀▄▁▂▃▅▆▇", "o": "•○●", "x": "×", "X": "✗", "*": "★", "~": "≈", "'": "′’‘", '"': "“”",
    "0": "₀", "1": "₁", "2": "₂²", "k": "ᵏ", "8": "∞",
    "a": "α", "g": "γ", "e": "ε", "d": "δ", "l": "λ", "p": "π", "S": "Σ", "t": "τ",
}  # fmt: skip
_ONE_FOR_ONE = str.maketrans({each: plain for plain, like in _LIKE.items() for each in like})
_SPELT_OUT = str.maketrans(
    {"α": "alpha", "γ": "gamma", "ε": "eps", "δ": "delta", "λ": "lambda", "π": "pi", "Σ": "sum"}
    | {"τ": "tau", "κ": "kappa", "θ": "theta", "√": " sqrt "}
    | {"∞": "inf", "…": "...", "≥": ">=", "≤": "<=", "±": "+/-", "ᵏ": "^k", "⁻": "^-", "¹": "1"}
    | {"⇒": "->", "⇄": "/", "²": "^2"}
)


def to_ascii(text: str) -> str:
    if text.isascii():
        return text
    return "".join(map(ascii_cell, text.translate(_SPELT_OUT)))


def ascii_cell(character: str) -> str:
    """The one ASCII character that is most like this one."""
    nearest = unicodedata.normalize("NFKD", character.translate(_ONE_FOR_ONE))[:1]
    return nearest if nearest.isascii() else "?"


def shows_unicode(stream: TextIO) -> bool:
    """If the stream is UTF-8, and the locale does not say that the terminal is something else.

    Python writes UTF-8 in the plain C locale too, and over SSH a locale that is not installed
    still describes the terminal.
    """
    ctype = os.environ.get("LC_CTYPE")
    if sys.flags.utf8_mode and ctype == "C.UTF-8":
        ctype = None  # Python itself sets this, in place of a locale that it cannot use
    locale = os.environ.get("LC_ALL") or ctype or os.environ.get("LANG") or "utf8"
    names = getattr(stream, "encoding", None) or "utf8", locale
    return all("utf8" in name.lower().replace("-", "") for name in names)
