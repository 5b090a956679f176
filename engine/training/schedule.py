"""How long training lasts, and how α changes on the way."""

import math
from typing import Final

from engine.settings import Settings

ENDLESS: Final = 1 << 60


class Schedule:
    def __init__(self, settings: Settings) -> None:
        self.episodes: int = settings.episodes or ENDLESS
        self.steps: int = settings.total_steps or ENDLESS
        self._alpha: float = settings.alpha
        self._fall: float = settings.alpha_final / settings.alpha

    def progress(self, episodes: int, steps: int) -> float:
        """The share of training that is done: by episodes or by steps, whichever is more."""
        by_episodes, by_steps = episodes / self.episodes, steps / self.steps
        return by_episodes if by_episodes > by_steps else by_steps

    def alpha(self, episodes: int, steps: int) -> float:
        """Constant for the first half of training, and then falling geometrically."""
        if self._fall == 1.0 or (progress := self.progress(episodes, steps)) <= 0.5:
            return self._alpha
        return self._alpha * math.pow(self._fall, 2 * progress - 1 if progress < 1 else 1.0)
