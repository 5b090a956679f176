"""Telling a title above a grid from a first row with a slip of the finger in it."""

import re
from collections.abc import Sequence

from engine.worlds.formats.legends import Legend, closest
from engine.worlds.formats.source import Row
from engine.worlds.tiles import FLOOR, WALL

_WORD = re.compile(r"[^\W\d_]{3}")
_NAME = re.compile(r"[A-Z][a-z]{2,}[\s\d]*")
_RULE = re.compile(r"\s*(={3,}|-{3,}|_{3,}|~{3,})\s*")


def title_length(lines: Sequence[Row], legends: Sequence[Legend]) -> int:
    """How many lines at the top are a title, with its underline and any gaps in it."""
    length = 0
    for count, line in enumerate(lines, start=1):
        if _is_words(line.text, legends) or (length and _is_rule(line.text, legends)):
            length = count
        elif line.text.strip(" \t,;"):
            break
    return length


def _is_words(text: str, legends: Sequence[Legend]) -> bool:
    if not _WORD.search(text):
        return False
    if text.startswith("sep="):  # a spreadsheet's note of its separator
        return True
    meaning = closest(legends, text).meaning
    if _has_cells(text, {each for each, ours in meaning.items() if ours in (WALL, FLOOR)}):
        return False
    foreign = [each for each in text if each.isalnum() and each not in meaning]
    ground = sum(meaning.get(each) in (WALL, FLOOR) for each in text.replace(" ", ""))
    fewest = 1 if _NAME.fullmatch(text.strip(" \t,;")) else 2
    return len(set(foreign)) >= fewest and len(foreign) > ground


def _has_cells(text: str, ground: set[str]) -> bool:
    """A row such as NaN,0,1 has a word in it, and is a row all the same."""
    fields, words = re.split("[,;\t|]", text), text.split()
    in_fields = any(field.strip() in ground for field in fields)
    return in_fields or 2 * sum(word in ground for word in words) > len(words)


def _is_rule(text: str, legends: Sequence[Legend]) -> bool:
    rule = _RULE.fullmatch(text)
    return rule is not None and not any(rule[1][0] in legend.meaning for legend in legends)
