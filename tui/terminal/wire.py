"""What the terminal shows, what it should show, and the fewest bytes from one to the other."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from operator import ne
from typing import NamedTuple

from rich.cells import get_character_cell_size
from rich.color import Color, ColorSystem
from rich.segment import Segment

from tui.style.ascii import ascii_cell
from tui.style.theme import ANSI, PALETTE, Colour, Theme, hex_of, sgr

Box = tuple[int, int, int, int]  # x, y, width, height


class Cell(NamedTuple):
    text: str  # empty for the right half of a wide character
    ink: str
    paper: str
    effects: str


_shared = lru_cache(maxsize=4096)(Cell)  # like cells are one object, which also compares at once
_UNKNOWN = Cell("?", "", "", "")
# A stylesheet can name a palette entry only by its colour, and Rich would round some to another.
_ENTRIES = {hex_of(entry): entry for entry in range(16, 256)}
_SYSTEMS = {ANSI: ColorSystem.STANDARD, PALETTE: ColorSystem.EIGHT_BIT}


class Wire:
    def __init__(self, theme: Theme) -> None:
        self.wanted: list[list[Cell]] = []
        self._shown: list[list[Cell]] = []
        self._stale: set[int] = set()
        self._theme = theme
        self._next_row = 0

    @property
    def behind(self) -> bool:
        return bool(self._stale)

    @property
    def size(self) -> tuple[int, int]:
        return len(self.wanted[0]) if self.wanted else 0, len(self.wanted)

    def resize(self, width: int, height: int) -> None:
        self.wanted = [[Cell(" ", "", "49", "")] * width for _ in range(height)]
        self.forget()

    def forget(self) -> None:
        """The terminal may now be showing anything."""
        self._shown = [[_UNKNOWN] * len(row) for row in self.wanted]
        self._stale = set(range(len(self.wanted)))

    def put(self, x: int, y: int, segments: Sequence[Segment], left: int, right: int) -> None:
        """Lay `segments` down from column x, but only between `left` and `right`."""
        if y >= len(self.wanted):
            return
        cells: list[Cell] = []
        for segment in segments:
            cells += _cells(segment, self._theme)
        row = self.wanted[y]
        left, right = max(left, x), min(right, x + len(cells), len(row))
        if left < right:
            row[left:right] = cells[left - x : right - x]
            if row != self._shown[y]:
                self._stale.add(y)

    def frame(
        self,
        budget: float,
        bulk: Sequence[Box] = (),
        urgent: Sequence[int] = (),
        *,
        text_only: bool = False,
    ) -> str:
        """About `budget` bytes of changes. What does not fit waits for the next frame.

        Text goes first, since it is what answers a key. Then come the `urgent` rows of the `bulk`
        boxes, and then their other rows, each taking its turn.
        """
        pen = _Pen()
        for y, columns in self._in_order(bulk, urgent, text_only):
            wanted, shown = self.wanted[y], self._shown[y]
            # Moving the cursor takes fewer bytes than changing colour, so like goes with like.
            for _, x in sorted([(wanted[x].paper, x) for x in columns]):
                if pen.size >= budget:
                    return pen.text
                if wanted[x] != shown[x]:
                    pen.draw(x, y, wanted)
                    shown[x] = wanted[x]
            if wanted == shown:
                self._stale.discard(y)
        return pen.text

    def _in_order(
        self, bulk: Sequence[Box], urgent: Sequence[int], text_only: bool
    ) -> Iterator[tuple[int, list[int]]]:
        later: dict[int, list[int]] = {}
        for y in sorted(self._stale):
            changed = list(
                compress(
                    range(len(self.wanted[y])), map(ne, self.wanted[y], self._shown[y], strict=True)
                )
            )
            text = changed
            for left, top, width, height in bulk:
                if top <= y < top + height:
                    text = [x for x in text if not left <= x < left + width]
                    later[y] = changed
            yield y, text
        if text_only:
            return
        yield from ((y, later.pop(y)) for y in urgent if y in later)
        for y in sorted(later, key=lambda y: (y < self._next_row, y)):
            self._next_row = y + 1
            yield y, later[y]


class _Pen:
    """Remembers the cursor and colours within a frame, so that neither is sent again."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self.size = 0
        self._x = self._y = -1
        self._ink = self._paper = ""
        self._effects: str | None = None

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def draw(self, x: int, y: int, row: list[Cell]) -> None:
        text, ink, paper, effects = row[x]
        if not text:
            return
        codes = []
        if effects != self._effects:
            codes.append("0" + effects)
            self._ink, self._paper, self._effects = "39", "49", effects
        if ink and ink != self._ink:
            codes.append(ink)
            self._ink = ink
        if paper != self._paper:
            codes.append(paper)
            self._paper = paper
        if codes:
            text = f"\x1b[{';'.join(codes)}m{text}"
        if y != self._y or x < self._x:
            text = f"\x1b[{y + 1};{x + 1}H{text}"
        elif x > self._x:
            text = f"\x1b[{x - self._x if x > self._x + 1 else ''}C{text}"
        wide = x + 1 < len(row) and not row[x + 1].text
        self._x = x + 1
        self._y = -1 if wide else y
        self._parts.append(text)
        self.size += len(text.encode())


@lru_cache(maxsize=4096)
def _cells(segment: Segment, theme: Theme) -> tuple[Cell, ...]:
    style = segment.style
    ink = sgr(_colour(style and style.color, theme))
    paper = sgr(_colour(style and style.bgcolor, theme), background=True)
    effects = (";1" if style and style.bold else "") + (";7" if style and style.reverse else "")
    cells: list[Cell] = []
    for character in segment.text:
        width = get_character_cell_size(character)
        if not width or not character.isprintable():
            cells += [Cell(" ", "", paper, "")] * width
            continue
        halves = [ascii_cell(character), " "] if theme.ascii else [character, ""]
        unseen = character == " " and "7" not in effects  # a blank's ink need not be sent
        cells += [_shared(half, "" if unseen else ink, paper, effects) for half in halves[:width]]
    return tuple(cells)


def _colour(colour: object, theme: Theme) -> Colour:
    if not isinstance(colour, Color) or colour.is_default or theme.mono:
        return None
    if colour.triplet and colour.triplet.hex in _ENTRIES and theme.depth >= PALETTE:
        return _ENTRIES[colour.triplet.hex]
    colour = colour.downgrade(_SYSTEMS.get(theme.depth, ColorSystem.TRUECOLOR))
    return colour.triplet.hex if colour.triplet else colour.number
