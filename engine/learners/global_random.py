"""Giving each run its own share of `random` and `np.random`, which a user's learner may call."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from engine.learners.base import Learner
from engine.learners.custom import own_namespaces
from engine.native import attributes
from engine.streams import GLOBAL

_KINDS = random.Random, np.random.RandomState, np.random.Generator
_one_at_a_time = threading.RLock()


class GlobalRandom:
    """While it is in force, these generators follow the run's seed. Then the caller's return."""

    def __init__(self, rule: type[Learner], seed: int) -> None:
        self._seeds = np.random.SeedSequence([seed, GLOBAL])
        self._generators: dict[str, Any] = {"random": random, "np.random": np.random}
        for namespace in own_namespaces(rule):
            self._generators |= {k: v for k, v in namespace.items() if isinstance(v, _KINDS)}
        self.states = {name: self._seeded(each) for name, each in self._generators.items()}

    @contextmanager
    def in_force(self) -> Iterator[None]:
        with _one_at_a_time:
            theirs = self._exchange(self.states)
            try:
                yield
            finally:
                self.states = self._exchange(theirs)

    def seed_attributes(self, learner: Learner) -> None:
        """A `default_rng()` that was given no seed has taken a huge one from the system."""
        for each in attributes(learner).values():
            if isinstance(each, np.random.Generator):
                entropy = getattr(each.bit_generator.seed_seq, "entropy", 0)
                if isinstance(entropy, int) and entropy >> 64:
                    each.bit_generator.state = self._seeded(each)

    def _seeded(self, generator: Any) -> Any:
        (seed,) = self._seeds.spawn(1)
        if isinstance(generator, np.random.Generator):
            return type(generator.bit_generator)(seed).state
        if hasattr(generator, "getstate"):
            return random.Random(seed.generate_state(4).tobytes()).getstate()
        return np.random.RandomState(seed.generate_state(4)).get_state()

    def _exchange(self, states: dict[str, Any]) -> dict[str, Any]:
        return {name: _swap(each, states.get(name)) for name, each in self._generators.items()}


def _swap(generator: Any, state: Any) -> Any:
    if isinstance(generator, np.random.Generator):
        before = generator.bit_generator.state
        generator.bit_generator.state = state or before
    elif hasattr(generator, "getstate"):
        before = generator.getstate()
        generator.setstate(state or before)
    else:
        before = generator.get_state()
        generator.set_state(state or before)
    return before
