"""Our theme as one of Textual's, so that the stylesheet can name each ink, as in `$muted`."""

from textual.theme import Theme as TextualTheme

from tui.style.theme import Colour, Ink, Theme, hex_of

_ANSI = "black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"


def for_textual(theme: Theme) -> TextualTheme:
    inks = {ink.name.lower(): _css(theme.colours[ink]) for ink in Ink}
    return TextualTheme(
        name="qmaze-dark" if theme.dark else "qmaze-light",
        primary=inks["accent"],
        foreground=inks["text"],
        background=inks["paper"],
        dark=bool(theme.dark),
        ansi=True,  # or Textual would blend shades of its own
        variables={
            **inks,
            "ansi-background": inks["paper"],
            "ansi-foreground": inks["text"],
            "chosen-style": "bold reverse" if theme.mono else "bold",
        },
    )


def _css(colour: Colour) -> str:
    if colour is None:
        return "ansi_default"
    if isinstance(colour, int) and colour < 16:
        return f"ansi_{_ANSI[colour]}" if colour < 8 else f"ansi_bright_{_ANSI[colour - 8]}"
    return hex_of(colour)
