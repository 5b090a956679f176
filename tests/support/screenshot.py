"""Draw a pyte screen as an image (needs Pillow and the DejaVu Sans Mono font).

Block elements, box lines and braille are drawn as shapes, as most terminals do, so that
they tile without gaps. Other glyphs that the font lacks appear as boxes.
"""

from __future__ import annotations

import pyte
from PIL import Image, ImageColor, ImageDraw, ImageFont

Rgb = tuple[int, ...]

_NAMES = ["black", "red", "green", "brown", "blue", "magenta", "cyan", "white"]
_NORMAL = ["000000", "cd0000", "00cd00", "cdcd00", "0000ee", "cd00cd", "00cdcd", "e5e5e5"]
_BRIGHT = ["7f7f7f", "ff0000", "00ff00", "ffff00", "5c5cff", "ff00ff", "00ffff", "ffffff"]
_ANSI = dict(zip(_NAMES + ["bright" + name for name in _NAMES], _NORMAL + _BRIGHT, strict=True))
_ANSI["bfightmagenta"] = "ff00ff"  # pyte 0.8.2 spells this background so
# Left, top, right and bottom of each block element, in eighths of a cell.
_BLOCKS = {
    "▀": (0, 0, 8, 4),
    "▔": (0, 0, 8, 1),
    "▐": (4, 0, 8, 8),
    "▕": (7, 0, 8, 8),
    **{chr(0x2580 + n): (0, 8 - n, 8, 8) for n in range(1, 9)},
    **{chr(0x2590 - n): (0, 0, n, 8) for n in range(1, 8)},
}
# The arms of each box line: up, down, left and right.
_ARMS = "lr", "ud", "dr", "dl", "ur", "ul", "udr", "udl", "dlr", "ulr", "udlr"
_LINES = {
    glyph: (arms, thickness)
    for glyphs, thickness in (("─│┌┐└┘├┤┬┴┼", 1), ("─│╭╮╰╯", 1), ("━┃┏┓┗┛┣┫┳┻╋", 3))
    for glyph, arms in zip(glyphs, _ARMS, strict=False)
}
_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def _rgb(colour: str, default: str) -> Rgb:
    return ImageColor.getrgb("#" + (default if colour == "default" else _ANSI.get(colour, colour)))


def draw_screen(
    screen: pyte.Screen,
    size: int = 15,
    foreground: str = "e5e5e5",
    background: str = "000000",
) -> Image.Image:
    """The colours (hex) are the terminal's defaults."""
    regular = ImageFont.truetype("DejaVuSansMono.ttf", size)
    bold = ImageFont.truetype("DejaVuSansMono-Bold.ttf", size)
    width, height = round(regular.getlength("M")), sum(regular.getmetrics())
    image = Image.new("RGB", (screen.columns * width, screen.lines * height))
    draw = ImageDraw.Draw(image)

    def fill(x: int, y: int, eighths: tuple[float, ...], colour: Rgb) -> None:
        left, right = (x + round(n * width / 8) for n in eighths[0::2])
        top, bottom = (y + round(n * height / 8) for n in eighths[1::2])
        draw.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), colour)

    for row in range(screen.lines):
        # Right to left, so that a wide glyph is drawn over its second cell.
        for column in reversed(range(screen.columns)):
            cell = screen.buffer[row][column]
            x, y = column * width, row * height
            fg, bg = _rgb(cell.fg, foreground), _rgb(cell.bg, background)
            if cell.reverse:
                fg, bg = bg, fg
            fill(x, y, (0, 0, 8, 8), bg)
            if cell.data in _BLOCKS:
                fill(x, y, _BLOCKS[cell.data], fg)
            elif cell.data in _LINES:
                arms, thickness = _LINES[cell.data]
                cx, cy, half = x + width // 2, y + height // 2 + 1, thickness // 2
                left, right = (
                    x if "l" in arms else cx - half,
                    x + width - 1 if "r" in arms else cx + half,
                )
                top, bottom = (
                    y if "u" in arms else cy - half,
                    y + height - 1 if "d" in arms else cy + half,
                )
                draw.rectangle((left, cy - half, right, cy + half), fg)
                draw.rectangle((cx - half, top, cx + half, bottom), fg)
            elif len(cell.data) == 1 and 0x2800 <= ord(cell.data) <= 0x28FF:
                for bit, (i, j) in enumerate(_DOTS):
                    if ord(cell.data) >> bit & 1:
                        fill(x, y, (1 + 4 * i, 0.5 + 2 * j, 3 + 4 * i, 1.5 + 2 * j), fg)
            elif cell.data.strip():
                draw.text((x, y), cell.data, fg, bold if cell.bold else regular)
            if cell.underscore:
                fill(x, y, (0, 7.5, 8, 8), fg)
    return image
