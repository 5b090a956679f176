"""The title over a maze, and the legend under it."""

from rich.text import Text

from tui.reports.scenes import Legend
from tui.style.text import THEME, badge, inked, line, muted, strong
from tui.style.theme import DIM, HEAT, Ink
from tui.widgets.maze.painter import ASCII_LEVELS, LEVELS
from tui.widgets.maze.picture import Picture


def title(picture: Picture, note: str, room: int) -> Text:
    task, maze = picture.task, picture.task.maze
    marks = {
        "↑ wind": bool(maze and maze.push),
        "≈ wind": task.settings.wind > 0,
        "* ice": picture.icy,
    }
    marks["F 7 L J diagonals"] = THEME.get().ascii and bool(maze) and task.mdp.actions > 4
    extras = [inked(f" {mark} ", Ink.SKY) for mark, shows in marks.items() if shows]
    name = strong(picture.title and f" {picture.title} ", picture.title_ink or Ink.TEXT)
    return _as_many_as_fit([name, muted(f" {note} " if note else ""), *extras], room)


def legend(legend: Legend | None, room: int) -> Text:
    if legend is None:
        return Text()
    parts = [line(muted(f" {legend.low} "), ramp(legend.ramp, 10), muted(f" {legend.high} "))]
    if THEME.get().mono and legend.ramp != HEAT:
        parts = [line(" ", ramp(legend.ramp, 10), " ")]
    for glyph, ink, meaning in legend.keys:
        if ink in legend.ramp:
            parts.append(line(" ", badge(meaning, ink), " "))
            continue
        parts.append(
            line(inked(f" {glyph}", DIM[-1] if ink in DIM else ink), muted(f" {meaning} "))
        )
    return _as_many_as_fit(parts[1:] if legend.low == legend.high else parts, room)


def ramp(shades: range, length: int) -> Text:
    theme = THEME.get()
    if theme.mono and shades == HEAT:
        return line(ASCII_LEVELS if theme.ascii else LEVELS)
    if theme.mono:
        return badge(" the wave ", shades[0])
    steps = (shades[index * len(shades) // length] for index in range(length))
    return line(*(inked(" ", paper=each) if theme.ascii else inked("━", each) for each in steps))


def _as_many_as_fit(parts: list[Text], room: int) -> Text:
    while len(parts) > 1 and line(*parts).cell_len > room:
        parts = parts[:-1]
    text = line(*parts)
    text.truncate(room, overflow="ellipsis")
    return text
