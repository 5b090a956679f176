"""The result card of a level that is won."""

import textwrap

from rich.text import Text

from engine.game import rules
from engine.game.answer import Answer
from engine.game.judge import Result
from engine.game.level import Level
from tui.reports import levels
from tui.style.text import BLANK, THEME, Row, inked, line, muted, strong, wrapped
from tui.style.theme import LIT, Ink

_STAR = (
    "    ▄█▄    ",
    "▄▄▄▄███▄▄▄▄",
    " ▀███████▀ ",
    "  ███▀███  ",
    " █▀     ▀█ ",
)
SWEEP = 3 * len(_STAR[0])  # the light crosses the stars in this many ticks


def card(
    result: Result, answer: Answer, with_par: bool, lit: int, width: int, height: int
) -> list[Row]:
    """`lit` is how far the light has come."""
    level, room = result.level, min(width, 76)
    title = line(
        strong(level.idea or "Won", Ink.ACCENT),
        muted(f"   Sutton & Barto {level.book}" if level.book else ""),
    )
    share = rules.line_to_share(level, answer)
    if answer.file:
        share += "\nSend your file with it."
    aims = levels.aims(level, result, result.cost)
    missed = [f"{aim} ({standing})" for earned, aim, standing in aims if not earned]
    parts = [
        [title, *wrapped(level.moral, room)] if level.moral else [title],
        [row for aim in missed for row in wrapped(f"☆ {aim}", room, Ink.MUTED)],
        _fact("par", _par(level) if with_par else "", room) + _fact("share", share, room),
    ]
    rows = [row for part in parts if part for row in (BLANK, *part)]
    stars = _stars(result.earned, lit)
    if len(rows) + len(stars) > height:
        stars = [strong(levels.stars(result.stars), Ink.WARN)]
        rows = rows if len(rows) < height else [row for row in rows if row is not BLANK]
    above = [BLANK] * ((height - len(rows) - len(stars)) // 3)
    indent = " " * ((width - room) // 2)
    centred = (line(" " * ((width - each.cell_len) // 2), each) for each in stars)
    return [*above, *centred, *(line(indent, row) for row in rows)]


def _par(level: Level) -> str:
    if level.solution is None:
        return "" if level.par is None else levels.counted(level, level.par)
    lines = "\n".join(each for _, new in level.edits(level.solution) for each in new)
    return textwrap.dedent(lines) or rules.written(level.solution)


def _fact(label: str, text: str, width: int) -> list[Text]:
    rows = wrapped(text, width - 7) if text else []
    return [line(muted(f"{'' if number else label:<7}"), row) for number, row in enumerate(rows)]


def _stars(earned: tuple[bool, ...], lit: int) -> list[Text]:
    shades, wide = LIT[len(LIT) // 2 :], len(_STAR[0])

    def cell(star: int, x: int, y: int) -> Text:
        glyph = _STAR[y][x]
        if star < sum(earned) and star * wide + x < lit:
            return inked(glyph, shades[-1 - (y + abs(x - wide // 2)) * len(shades) // 14])
        return inked("░" if THEME.get().mono and glyph != " " else glyph, Ink.WALL)

    return [
        Text("   ").join(line(*(cell(star, x, y) for x in range(wide))) for star in range(3))
        for y in range(len(_STAR))
    ]
