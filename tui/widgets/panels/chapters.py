"""The map of the campaign."""

from collections.abc import Mapping, Sequence

from engine.game.campaign import Entry
from tui.reports import levels
from tui.style.text import BLANK, Row, badge, heading, inked, line, muted, strong
from tui.style.theme import LIT, Ink


def panel(
    chapters: Sequence[Sequence[Entry]],
    stars: Mapping[str, int],
    chosen: Entry,
    width: int,
    height: int,
) -> list[Row]:
    rows: list[Row] = []
    name_width = max(len(each[0].chapter) for each in chapters) + 4
    road = "─" * max(1, min(8, (width - name_width) // max(map(len, chapters)) - 5))
    for number, chapter in enumerate(chapters):
        shade = LIT[len(LIT) // 3 + number * len(LIT) // 2 // len(chapters)]
        name = f"{chapter[0].number.partition('-')[0]} {chapter[0].chapter}".ljust(name_width)
        row = (strong if chosen in chapter else muted)(name)
        for place, entry in enumerate(chapter):
            text, earned = f" {levels.stars(stars[entry.name])} ", stars[entry.name]
            stop = (
                badge(text, Ink.ACCENT)
                if entry == chosen
                else inked(text, Ink.WARN if earned else Ink.MUTED)
            )
            walked = place and stars[chapter[place - 1].name]
            way = inked(road.replace("─", "━"), shade) if walked else inked(road, Ink.FAINT)
            row = line(row, way if place else "", stop)
        rows += [BLANK, row] if height >= 2 * len(chapters) + 4 else [row]
    total = f"{sum(stars.values())} of {3 * len(stars)} ★"
    about = line(
        strong(f"{chosen.number} {chosen.title}", Ink.ACCENT), muted(f"   {_KINDS[chosen.kind]}")
    )
    above = [BLANK] * max(0, (height - len(rows) - 3) // 3)
    rows = [heading("You are the trainer", total), *above, *rows]
    return [*rows, *[BLANK] * (height - len(rows) - 1), about]


_KINDS = {
    "tune": "tune the learner",
    "pay": "set the rewards",
    "build": "change the maze",
    "show": "show it the way",
    "fog": "play blind against it",
    "rule": "write its rule, in Python",
}
