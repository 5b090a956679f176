"""A level's brief and knobs, and the judges' row under the maze."""

from collections.abc import Sequence

from engine.game.answer import Answer
from engine.game.judge import SEEDS, Result
from engine.game.level import Level
from engine.support.wording import setting_text
from tui.reports import levels
from tui.style.text import BLANK, Row, badge, height_of, inked, line, muted, spread, strong, wrapped
from tui.style.theme import Ink


def panel(
    level: Level, controls: Sequence[Row], status: Sequence[Row], width: int, height: int
) -> list[Row]:
    """Where room is short, the brief gives way to the controls. `i` has it too."""
    brief = wrapped(level.brief, width)
    room = height - height_of(controls) - 1
    rows = (
        [*brief, BLANK, *controls]
        if len(brief) <= room
        else [*brief[: max(0, room)], muted("… i shows the rest"), *controls]
    )
    return [*rows, BLANK, *status] if height_of([*rows, *status]) < height else rows


def knobs(level: Level, answer: Answer, chosen: int | None, width: int) -> list[Row]:
    rows: list[Row] = []
    for number, knob in enumerate(level.knobs.values()):
        value = answer.knobs.get(knob.name, knob.start)
        place = knob.values.index(value)
        text = setting_text(value).replace("-", "−" if not isinstance(value, str) else "-")
        shown = strong(f" {text} ", Ink.WARN if knob.name in answer.knobs else Ink.TEXT)
        ends = [
            inked(arrow if more else " ", Ink.ACCENT if number == chosen else Ink.FAINT)
            for arrow, more in (("‹", place > 0), ("›", place < len(knob.values) - 1))
        ]
        name = knob.name.replace("-", " ")
        if number == chosen:
            shown = badge(f" {text} ", Ink.ACCENT)
        control = line(ends[0], shown, ends[1])
        label = (strong if number == chosen else muted)(
            name[: max(1, width - control.cell_len - 1)]
        )
        rows.append(spread(label, control))
    return rows


def judges(
    level: Level, result: Result | None, cost: int, won: bool, width: int, height: int
) -> list[Row]:
    marks = result.marks if result and not result.error else ()
    gap = " " if width >= 60 else ""
    ticks = [strong(f"✓{gap}", Ink.GOOD) if x.passed else inked(f"✗{gap}", Ink.BAD) for x in marks]
    waiting = inked(f"·{gap}" * (SEEDS - len(marks)), Ink.FAINT)
    rows: list[Row] = [line(muted(f"{SEEDS} learners  "), *ticks, waiting)]
    room = min(width, 76)
    for earned, aim, standing in levels.aims(level, result, cost, with_par=won):
        told = line(strong("★ " if earned else "☆ ", Ink.WARN if earned else Ink.MUTED), inked(aim))
        rows.append(spread(told, muted(standing)).fitted(room))
    return rows
