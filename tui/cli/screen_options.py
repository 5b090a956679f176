"""The flags of every command that opens the app."""

from tui.cli import options


def add_screen_arguments(parser: options.Parser) -> None:
    parser.add_argument("--speed", metavar="N|max", help="Steps a second. [it picks up by itself]")
    parser.add_argument("--light", action="store_true", help="Start in the light theme.")
