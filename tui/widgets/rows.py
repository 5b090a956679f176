"""A widget made of ready rows, which repaints only those that changed."""

from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from engine.support.wording import printable
from tui.style.ascii import to_ascii
from tui.style.lines import Line, Span
from tui.style.theme import Colour, Ink, Look


class Rows(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.look = Look()
        self._strips: list[Strip] = []

    def set_rows(self, strips: list[Strip]) -> None:
        before, self._strips = self._strips, strips
        changed = [
            y for y, strip in enumerate(strips) if y >= len(before) or strip is not before[y]
        ]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Skips Textual's styling and filters: every colour here is already chosen."""
        width, height = self.size
        if len(self._strips) != height or (height and self._strips[0].cell_length != width):
            self.repaint()
        rows = self._strips[crop.y : crop.bottom]
        if crop.width != width:
            rows = [row.crop_extend(crop.x, crop.right, None) for row in rows]
        return rows + [Strip.blank(crop.width)] * (crop.height - len(rows))

    def repaint(self) -> None:
        """Work out the rows for the present size, and hand them to `set_rows`."""
        raise NotImplementedError


@lru_cache(maxsize=2048)
def style(look: Look, ink: int, paper: int, bold: bool = False, reverse: bool = False) -> Style:
    colours = look.colours
    return Style(
        color=_rich(colours[ink]), bgcolor=_rich(colours[paper]), bold=bold, reverse=reverse
    )


def _rich(colour: Colour) -> Color | None:
    if colour is None:
        return None
    return Color.parse(colour) if isinstance(colour, str) else Color.from_ansi(colour)


def laid_out(line: Line, width: int, look: Look) -> list[Span]:
    """Exactly `width` cells of safe text: gaps are stretched, and what overflows is cut."""
    spans = [
        span if span.text[:1] == "\t" else span._replace(text=_safe(span.text, look))
        for span in line
    ]
    spare = width - sum(cell_len(span.text) for span in spans if span.text[:1] != "\t")
    gaps = sum(span.text[:1] == "\t" for span in spans)
    fitted, room = [], width
    for span in [*spans, Span(" " * width)]:
        text = span.text
        if text[:1] == "\t":
            share = max(1, spare // gaps)
            text, spare, gaps = (text[1:] or " ") * share, spare - share, gaps - 1
        text = set_cell_size(text, min(room, cell_len(text)))
        room -= cell_len(text)
        if text:
            fitted.append(span._replace(text=text))
    return fitted


@lru_cache(maxsize=256)
def strip_of(line: Line, width: int, look: Look, paper: int = Ink.PAPER) -> Strip:
    segments = []
    for span in laid_out(line, width, look):
        raised = look.mono and span.paper is not None and span.ink == Ink.PAPER
        own = paper if span.paper is None else span.paper
        segments.append(Segment(span.text, style(look, span.ink, own, span.bold, raised)))
    return Strip(segments, width)


def _safe(text: str, look: Look) -> str:
    text = printable(text, keep="\n").replace("\n", " ")
    return to_ascii(text) if look.ascii else text
