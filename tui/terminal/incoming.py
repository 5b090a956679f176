"""Cutting what a terminal sends into whole keys and whole replies, however the link splits them."""

import re
from collections.abc import Iterator

ESC = "\x1b"
PASTE, END_OF_PASTE = "\x1b[200~", "\x1b[201~"

_STRING = r"(?:\][0-9]|P[0-9>!$+|]|_G)[^\x00-\x1f]*"  # such as the colours, or the terminal's name
_WHOLE = re.compile(
    rf"""\x1b(?:
        \[200~ .*? \x1b\[201~             # a paste
      | (?!\[200~) \[ [0-?]+ [!-/]* [@-~]  # a key or a reply, with numbers
      | \[ [A-IOPQSZa-d]                   # one without: arrows, focus, kitty's F1, F2 and F4
      | \[\[ [A-E]                         # the Linux console's F1 to F5
      | \[M ...                            # the oldest report of the mouse
      | O [A-Za-dj-y]                      # F1 to F4, the keypad, and rxvt's Ctrl+arrows
      | {_STRING} (?:\x07|\x1b\\)
    )""",
    re.DOTALL | re.VERBOSE,
)
_BEGUN = re.compile(rf"\x1b(?:\[200~.*|\[[0-?]+[!-/]*|\[M.{{,2}}|{_STRING}(?:\x1b\Z)?)", re.DOTALL)
_ANSWER = re.compile(r"\x1b\[\d+;\d+R")
_MAY_BEGIN = re.compile(r"\x1b[][OP_]?")  # or it may be the escape key, and then another key

# Seconds of silence after which what is pending is taken to be all that there is.
_ESCAPE_KEY = 0.1  # a lone ESC
_AFTER_ESCAPE_KEY = 0.4  # a [ or an O that follows one already given as a key
_UNSURE = 1.5  # what may be either keys or the start of a sequence
_LOST = 5.0  # what is surely the start of one


class Incoming:
    def __init__(self) -> None:
        self._pending = ""
        self._heard_at = 0.0
        self._escaped = False  # the pending ESC has been given as a key, but a reply may yet follow
        self._overtaken = False  # an answer came after what is pending, which so is not its start

    def feed(self, text: str, now: float, *, reply_owed: bool = False) -> Iterator[str]:
        """Single characters and whole sequences. Call it with no text too, as time passes."""
        yield from self._hear(text, now)
        reply_owed = reply_owed and not self._overtaken
        while self._pending:
            pending, silence = self._pending, now - self._heard_at
            if whole := _WHOLE.match(pending):
                yield self._take(whole.end())
            elif begun := _BEGUN.match(pending):
                answering = reply_owed and pending[2].isdigit() and pending[1] == "["
                if begun.end() == len(pending) and (answering or silence < _LOST):
                    return
                self._take(begun.end())  # broken off; no part of it is a key
            elif _MAY_BEGIN.fullmatch(pending) and silence < self._doubt(reply_owed):
                if pending == ESC and silence >= _ESCAPE_KEY and not (reply_owed or self._escaped):
                    self._escaped = True
                    yield ESC
                return
            elif self._escaped:
                self._take(1)
            else:
                yield self._take(1)

    def _hear(self, text: str, now: float) -> Iterator[str]:
        """Our own questions are answered all the time, even in the middle of something else."""
        before = self._pending
        self._pending += text
        while answer := _ANSWER.search(self._pending):
            yield answer[0]
            ahead, behind = self._pending[: answer.start()], self._pending[answer.end() :]
            self._pending = ahead + behind
            self._escaped, self._overtaken = self._escaped and bool(ahead), bool(ahead)
        if self._pending != before:
            self._heard_at = now

    def _doubt(self, reply_owed: bool) -> float:
        """How long to wait on what may be either keys or the start of a sequence."""
        if self._escaped and self._pending != ESC:
            return _AFTER_ESCAPE_KEY
        return _LOST if reply_owed and self._pending != ESC else _UNSURE

    def _take(self, length: int) -> str:
        taken, self._pending = self._pending[:length], self._pending[length:]
        self._escaped = False
        self._overtaken = self._overtaken and bool(self._pending)
        return taken
