"""The few kinds of line that panels are made of, as Rich's own text and tables."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache

from rich.color import Color
from rich.console import Console, ConsoleOptions
from rich.style import Style
from rich.table import Table
from rich.text import Text

from engine.support.wording import printable
from tui.style.ascii import to_ascii
from tui.style.theme import Colour, Ink, Theme

THEME = ContextVar("THEME", default=Theme())  # noqa: B039 (it is frozen)


@dataclass(frozen=True)
class Spread:
    """One line, with some text at each end. If both do not fit, the right is left out."""

    left: Text
    right: Text
    fill: Text

    def fitted(self, width: int) -> Text:
        gap = width - self.left.cell_len - self.right.cell_len
        between = Text(self.fill.plain * gap, self.fill.style)
        whole = line(self.left, between, self.right) if gap > 0 else line(self.left)
        whole.truncate(width, overflow="ellipsis", pad=True)
        return whole

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        yield self.fitted(options.max_width)


Row = Text | Spread | Table
Panel = Callable[[int, int], Sequence[Row]]  # rows for a given width and height
BLANK = Text()


@lru_cache(maxsize=2048)
def style(
    theme: Theme, ink: int, paper: int | None = None, bold: bool = False, reverse: bool = False
) -> Style:
    ground = None if paper is None else _rich(theme.colours[paper])
    return Style(
        color=_rich(theme.colours[ink]), bgcolor=ground, bold=bold or None, reverse=reverse or None
    )


def _rich(colour: Colour) -> Color | None:
    if colour is None:
        return None
    return Color.parse(colour) if isinstance(colour, str) else Color.from_ansi(colour)


def spelt(text: str) -> str:
    """Text as it will be drawn: with no control codes, and with α spelt out where it must be."""
    text = printable(text, keep="\n")
    return to_ascii(text) if THEME.get().ascii else text


def inked(text: str, ink: int = Ink.TEXT, bold: bool = False, paper: int | None = None) -> Text:
    return Text(spelt(text), style(THEME.get(), ink, paper, bold))


def muted(text: str) -> Text:
    return inked(text, Ink.MUTED)


def strong(text: str, ink: int = Ink.TEXT) -> Text:
    return inked(text, ink, bold=True)


def badge(text: str, paper: int) -> Text:
    theme = THEME.get()
    return Text(spelt(text), style(theme, theme.readable_on[paper], paper, True, theme.mono))


def clickable(text: Text, key: str) -> Text:
    """A click on it presses that key."""
    text.apply_meta({"@click": f"app.simulate_key({key!r})"})
    return text


def line(*parts: Text | str) -> Text:
    spelt_out = (spelt(part) if isinstance(part, str) else part for part in parts)
    return Text.assemble(*spelt_out, no_wrap=True, overflow="ellipsis")


def spread(left: Text, right: Text) -> Spread:
    return Spread(line(left), right, Text(" "))


def heading(text: str, right: str = "") -> Spread:
    left = line(strong(f"{text} ", Ink.ACCENT))
    return Spread(left, muted(f" {right}" if right else ""), inked("─", Ink.FAINT))


def wrapped(text: str, width: int, ink: int = Ink.TEXT) -> list[Text]:
    return [line(row) for row in inked(text, ink).wrap(_MEASURER, max(1, width))]


def in_two(heading: str) -> str:
    """On two lines, as even as they can be."""
    words = heading.split(" ")
    splits = ((" ".join(words[:k]), " ".join(words[k:])) for k in range(1, len(words)))
    return "\n".join(min(splits, key=lambda halves: max(map(len, halves)), default=words))


def table(rows: Sequence[Sequence[Text | str]], gap: int = 2, left: int = 1) -> Table:
    """Under a heading row. The first `left` columns are flush left."""
    header, *body = ([line(cell) for cell in row] for row in rows)
    made = Table(box=None, padding=(0, 0, 0, gap), pad_edge=False, header_style=muted("").style)
    for index, title in enumerate(header):
        made.add_column(title, justify="left" if index < left else "right")
    for row in body:
        made.add_row(*row)
    return made


def height_of(rows: Sequence[Row]) -> int:
    return sum(row.row_count + 1 if isinstance(row, Table) else 1 for row in rows)


_MEASURER = Console()
