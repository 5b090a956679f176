"""What a user's learner shares with the whole process: random generators, and imported modules.

Each run has its own state of both, which is in force only while that run's learner is at work.
"""

import random
import sys
import threading
import types
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import MISHAPS, LearnerError
from engine.learners.base import Learner
from engine.streams import GLOBAL
from engine.support.native import attributes

Namespace = dict[str, Any]
_one_at_a_time = threading.RLock()


class Neighbours:
    """The modules beside a learner's file. Another student's may have the same names."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._names = {each.name for each in folder.glob("*.py")} if folder else set()
        self._names |= {each.parent.name for each in folder.glob("*/*.py")} if folder else set()
        self.modules: dict[str, types.ModuleType] = {}

    @contextmanager
    def importable(self) -> Iterator[None]:
        if self._folder is None:
            yield
            return
        others = set(sys.modules)
        sys.modules.update(
            {name: each for name, each in self.modules.items() if name not in others}
        )
        sys.path.insert(0, str(self._folder))
        try:
            yield
        finally:
            sys.path.remove(str(self._folder))
            for name in set(sys.modules) - others:
                top = name.partition(".")[0]
                if top not in others and {top, f"{top}.py"} & self._names:
                    self.modules[name] = sys.modules.pop(name)


class Surroundings:
    """While they are in force, the generators follow the run's seed. Then the caller's return."""

    def __init__(self, seed: int, namespaces: Iterable[Namespace], neighbours: Neighbours) -> None:
        self._seeds, self._neighbours = np.random.SeedSequence([seed, GLOBAL]), neighbours
        self.generators: Namespace = {"random": random, "np.random": np.random}
        for namespace in *namespaces, *map(vars, neighbours.modules.values()):
            for name, each in _generators(namespace).items():
                if not any(each is known for known in self.generators.values()):
                    self.generators[f"{name} {len(self.generators)}"] = each
        self.states = {name: self._seeded(each) for name, each in self.generators.items()}

    @contextmanager
    def in_force(self, looking: bool = False) -> Iterator[None]:
        with _one_at_a_time, self._neighbours.importable():
            theirs = self._exchange(self.states)
            try:
                yield
            finally:
                ours = self._exchange(theirs)
                self.states = self.states if looking else ours

    def made(self, make: Callable[[], Learner]) -> Learner:
        """A new learner. One with generators is made twice, to see which were given no seed."""
        before = self.states
        with self.in_force():
            first = make()
        if not hasattr(first, "random"):
            name = type(first).__name__
            raise TypeError(f"{name}.__init__ must call super().__init__(table, settings).")
        if not (own := _generators(attributes(first))):
            return first
        self.states = before
        with self.in_force():
            second = make()
        for name, each in _generators(attributes(second)).items():
            if name in own and repr(_state(each)) != repr(_state(own[name])):
                _set_state(each, self._seeded(each))
        return second

    def _seeded(self, generator: Any) -> Any:
        (seed,) = self._seeds.spawn(1)
        if isinstance(generator, np.random.Generator):
            return type(generator.bit_generator)(seed).state
        if hasattr(generator, "getstate"):
            return random.Random(seed.generate_state(4).tobytes()).getstate()
        return np.random.RandomState(seed.generate_state(4)).get_state()

    def _exchange(self, states: dict[str, Any]) -> dict[str, Any]:
        before = {name: _state(each) for name, each in self.generators.items()}
        for name, each in self.generators.items():
            _set_state(each, states[name])
        return before


@contextmanager
def blaming_the_learner(
    surroundings: Surroundings | None = None, looking: bool = False
) -> Iterator[None]:
    """With its surroundings in force. Whatever it raises is told with the line that raised it."""
    with surroundings.in_force(looking) if surroundings else nullcontext():
        try:
            yield
        except MISHAPS as error:
            raise LearnerError.blame(error) from error


def own_namespaces(rule: type[Learner]) -> list[Namespace]:
    """The globals of each file of the user's that the learner's methods were written in."""
    methods = (each for cls in rule.__mro__ for each in vars(cls).values())
    found = (each.__globals__ for each in methods if isinstance(each, types.FunctionType))
    theirs = (each for each in found if not each.get("__name__", "").startswith("engine."))
    return list({id(each): each for each in theirs}.values())


def _generators(namespace: Namespace) -> Namespace:
    kinds = random.Random, np.random.RandomState, np.random.Generator
    return {name: each for name, each in namespace.items() if type(each) in kinds}


def _state(generator: Any) -> Any:
    if isinstance(generator, np.random.Generator):
        return generator.bit_generator.state
    return generator.getstate() if hasattr(generator, "getstate") else generator.get_state()


def _set_state(generator: Any, state: Any) -> None:
    if isinstance(generator, np.random.Generator):
        generator.bit_generator.state = state
    elif hasattr(generator, "setstate"):
        generator.setstate(state)
    else:
        generator.set_state(state)
