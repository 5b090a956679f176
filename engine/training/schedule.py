"""How ε and α change from episode to episode."""

import math

from engine.settings import Settings


class Schedule:
    """ε decays from `level`, which it had in episode `since`. A live change moves both."""

    def __init__(self, settings: Settings, since: int, level: float) -> None:
        self.since = since
        self.level = level
        self._decay: float = settings.epsilon_decay
        self._floor: float = settings.epsilon_min
        self._alpha: float = settings.alpha
        self._fall: float = settings.alpha_final / settings.alpha
        self._half: float = settings.episodes / 2

    def epsilon(self, episode: int) -> float:
        """max(floor, ε₀ · decayᵏ)"""
        decayed = self.level * math.pow(self._decay, episode - self.since)
        return decayed if decayed > self._floor else self._floor

    def alpha(self, episode: int) -> float:
        """Constant for the first half of training, and then falling geometrically."""
        if self._fall == 1.0 or episode <= self._half:
            return self._alpha
        return self._alpha * math.pow(self._fall, min(1.0, episode / self._half - 1))
