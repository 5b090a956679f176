"""The look as a Textual theme, so that the stylesheet can name each ink, as in `$muted`."""

from textual.theme import Theme

from tui.style.theme import Colour, Ink, Look, hex_of

_ANSI = "black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"


def theme_of(look: Look) -> Theme:
    inks = {ink.name.lower(): _css(look.colours[ink]) for ink in Ink}
    return Theme(
        name="qmaze-dark" if look.dark else "qmaze-light",
        primary=inks["accent"],
        foreground=inks["text"],
        background=inks["paper"],
        dark=bool(look.dark),
        ansi=True,  # or Textual would blend shades of its own
        variables={
            **inks,
            "ansi-background": inks["paper"],
            "ansi-foreground": inks["text"],
            "chosen-style": "bold reverse" if look.mono else "bold",
        },
    )


def _css(colour: Colour) -> str:
    if colour is None:
        return "ansi_default"
    if isinstance(colour, int) and colour < 16:
        return f"ansi_{_ANSI[colour]}" if colour < 8 else f"ansi_bright_{_ANSI[colour - 8]}"
    return hex_of(colour)
