"""What the keys mean, once `Incoming` has cut them apart. It uses Textual's own parser."""

from textual import events
from textual._keyboard_protocol import MODIFIER_FUNCTIONAL_KEYS
from textual._xterm_parser import XTermParser
from textual.message import Message

from tui.terminal.incoming import END_OF_PASTE, ESC, PASTE

_LONGEST_KEY = 32
_BY_PLACE = str.maketrans("сязыг", "czpsu")  # the same keys, on a Cyrillic keyboard


def messages_of(sent: str) -> list[Message]:
    """What one character or one whole sequence means. One that Textual does not know is no key."""
    if sent == ESC:
        return [events.Key("escape", ESC)]
    if sent == "\n":  # enter, typed while the app was still starting
        return [events.Key("enter", "\r")]
    if sent.startswith(PASTE):
        return [events.Paste(sent[len(PASTE) : -len(END_OF_PASTE)])]
    if len(sent) > 1 and (sent[1] not in "[O" or len(sent) > _LONGEST_KEY):
        return []
    try:
        # A parser remembers, and would spell out an unknown sequence as keys when the next came.
        messages = list(XTermParser().feed(sent))
    except ValueError, OverflowError:  # a number in it is no character
        return []
    for key in (each for each in messages if isinstance(each, events.Key)):
        if key.key in MODIFIER_FUNCTIONAL_KEYS:
            return []
        if key.key.startswith("ctrl+"):
            return [events.Key(key.key.translate(_BY_PLACE), None)]
    return messages
