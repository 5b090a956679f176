"""How many bytes the link can take just now. Frames are dropped, never queued.

sshd swallows megabytes before a write blocks, so writing tells nothing about the link. Instead,
each frame ends with a question that the terminal answers once it has drawn that frame.
"""

import math
from collections import deque
from typing import NamedTuple

QUEUE = 0.01, 0.04  # the least and most seconds that our bytes may wait on the link
SMALLEST = 250  # bytes worth making a frame for
FRAME = 0.035  # seconds of the link that one frame may fill
MOST_FRAMES = 24
GIVE_UP = 3.0  # seconds after which an answer counts as lost

# For terminals that never answer, and for tmux, which answers at once however far off the user is.
BLIND_RATE = 16_000


class _Frame(NamedTuple):
    time: float
    size: int
    in_flight: int  # bytes unanswered once it was sent, itself included


class Pacer:
    def __init__(self, trust_answers: bool) -> None:
        self.trust_answers = trust_answers
        self.answering = False
        self.round_trip = math.inf  # of the link alone, with nothing queued
        self.window = 3000.0  # bytes that may be unanswered
        self._flight: deque[_Frame] = deque()
        self._written_off = 0
        self._came_late = False
        self._credit, self._credited_at = 0.0, 0.0
        self._free_paint = False

    @property
    def owed(self) -> int:
        """Answers that are on their way, and would be typed into the shell if we left now."""
        return len(self._flight) + self._written_off

    @property
    def asks(self) -> bool:
        return self.trust_answers and (self.answering or not self._flight)

    @property
    def _allowed(self) -> float:
        """How long an answer may take."""
        return self.round_trip + min(QUEUE[0] + self.round_trip / 4, QUEUE[1])

    def repainting(self) -> None:
        """The whole screen is due. Where we can't see the link, that is not held against it."""
        self._free_paint = True

    def allowance(self, now: float, urgent: bool = False) -> float:
        """Bytes that may be sent now. An answer to a key may always be sent, if it is short."""
        if not self.answering:
            if self._free_paint:
                return math.inf
            earned = (now - self._credited_at) * BLIND_RATE
            self._credit = min(BLIND_RATE / 12, self._credit + earned)
            self._credited_at = now
            room = self._credit
        else:
            self._write_off(now)
            if len(self._flight) >= MOST_FRAMES:
                return 0
            share = max(SMALLEST, self.window * min(0.5, FRAME / self._allowed))
            room = min(share, self.window - sum(frame.size for frame in self._flight))
        return room if room >= SMALLEST else SMALLEST if urgent else 0

    def sent(self, now: float, size: int, asked: bool) -> None:
        self._credit -= 0 if self._free_paint or self.answering else size
        self._free_paint = self._free_paint and not size
        if asked:
            self._flight.append(_Frame(now, size, size + sum(each.size for each in self._flight)))

    def answered(self, now: float) -> None:
        if self._written_off:
            self._written_off, self._came_late = self._written_off - 1, True
        elif self._flight:
            self.answering = True
            self._learn_from(self._flight.popleft(), now)
            self._came_late = self._came_late and bool(self._flight)

    def _learn_from(self, frame: _Frame, now: float) -> None:
        took = max(now - frame.time, 1e-4)
        # A route can get slower for good, so the best time is let drift up on an idle link.
        drift = 0.002 if frame.in_flight <= 2 * SMALLEST else 0.0
        self.round_trip = min(self.round_trip + drift, took)
        # The link delivered `in_flight` bytes in that time: scale that to the time we allow.
        fits = frame.in_flight * self._allowed / took
        if took > self._allowed:
            self.window = max(2 * SMALLEST, (self.window + min(self.window, fits)) / 2)
        else:
            self.window = max(self.window, min(fits, 2 * self.window, 2**20))

    def _write_off(self, now: float) -> None:
        """After a long silence, ask again. If the link only stalled, the old answers come first."""
        if self._flight and now - self._flight[0].time > GIVE_UP + self.round_trip:
            self._written_off = 0 if self._came_late else self._written_off + len(self._flight)
            self._came_late, self.window = False, 2 * SMALLEST
            self._flight.clear()
