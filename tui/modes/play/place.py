"""Where a level is being played."""

from collections.abc import Callable
from dataclasses import dataclass

from tui.keys import Action
from tui.state.scores import Scores


@dataclass(frozen=True)
class Place:
    scores: Scores
    seed: int  # the first of the judge's, and the one on screen
    number: str
    leave: Callable[[], None]
    go_on: Action
