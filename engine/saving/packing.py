"""A learner's attributes as plain JSON and arrays, so that any learner saves without pickle."""

import random
from collections import Counter, defaultdict, deque
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.learners.table import Table
from engine.streams import Stream

_COLLECTIONS: dict[str, type] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_FACTORIES: dict[str, type] = {kind.__name__: kind for kind in (int, float, list, set, dict)}


class Packer:
    """Bulk data goes into `arrays`; the packed form is `[kind, …]` and refers to it by index."""

    def __init__(self, arrays: list[NDArray[Any]]) -> None:
        self.arrays = arrays

    def pack(self, value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            return ["array", self._keep(np.array(value))]
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, Table):
            return ["table", self._keep(value.array()), value.name]
        if isinstance(value, Stream):
            return ["stream", value.seed, value.purpose, value.position]
        if type(value) in _COLLECTIONS.values():
            return [type(value).__name__, self._column(list(value))]
        if type(value) is deque:
            return ["deque", self._column(list(value)), value.maxlen]
        if type(value) in (dict, defaultdict, Counter):
            factory = getattr(getattr(value, "default_factory", None), "__name__", None)
            entries = self._column(list(value)), self._column(list(value.values()))
            return [type(value).__name__, *entries, factory]
        if type(value) is random.Random:
            return ["random", self.pack(value.getstate())]
        if type(value) is np.random.RandomState:
            return ["random state", self.pack(value.get_state())]
        if isinstance(value, np.random.Generator) and type(value.bit_generator) is np.random.PCG64:
            return ["generator", value.bit_generator.state]
        return self._boxed(value)

    def pack_whole(self, value: Any) -> Any:
        """Like `pack`, for a value that may even contain itself."""
        kept = len(self.arrays)
        try:
            return self.pack(value)
        except RecursionError:
            del self.arrays[kept:]
            return self._boxed(value)

    def _boxed(self, value: Any) -> Any:
        box = np.empty((), object)  # good for undo and rewind, but it cannot go into a file
        box[()] = _copy(value)
        return ["object", self._keep(box)]

    def unpack(self, packed: Any, fresh: Any = None) -> Any:
        """`fresh` is what the learner's own `__init__` made, which knows a dict's factory."""
        match packed:
            case ["array", index]:
                return self.arrays[index].copy()[()]
            case ["table", index, name]:
                return Table(self.arrays[index], name)
            case ["stream", seed, purpose, position]:
                if not all(type(each) is int and each >= 0 for each in (seed, purpose, position)):
                    raise ValueError("no such stream")
                return Stream(seed, purpose, position)
            case ["deque", column, most]:
                return deque(self._items(column), most)
            case ["dict" | "defaultdict" | "Counter" as kind, keys, values, factory]:
                entries = dict(zip(self._items(keys), self._items(values), strict=True))
                if kind == "defaultdict":
                    factory = getattr(fresh, "default_factory", _FACTORIES.get(factory))
                    return defaultdict(factory, entries)
                return Counter(entries) if kind == "Counter" else entries
            case ["random", state]:
                dice = random.Random()
                dice.setstate(self.unpack(state))
                return dice
            case ["random state", state]:
                legacy = np.random.RandomState(0)
                legacy.set_state(self.unpack(state))
                return legacy
            case ["generator", state]:
                generator = np.random.default_rng(0)
                generator.bit_generator.state = state
                return generator
            case ["object", index]:
                return _copy(self.arrays[index][()])
            case [kind, column]:
                return _COLLECTIONS[kind](self._items(column))
        return packed

    def _column(self, items: list[Any]) -> list[Any]:
        """Many items of one shape are packed together, which is far quicker than one by one."""
        kinds = set(map(type, items))
        if kinds in ({bool}, {float}) or (kinds == {int} and max(map(abs, items)) < 2**63):
            return ["numbers", self._keep(np.array(items))]
        if kinds in ({tuple}, {list}) and len(set(map(len, items))) == 1 and 0 < len(items[0]) < 9:
            columns = [[item[k] for item in items] for k in range(len(items[0]))]
            return ["rows", type(items[0]).__name__, *map(self._column, columns)]
        return ["each", *map(self.pack, items)]

    def _items(self, column: list[Any]) -> list[Any]:
        match column:
            case ["numbers", index]:
                return list(self.arrays[index].tolist())
            case ["rows", kind, *columns]:
                return list(map(_COLLECTIONS[kind], zip(*map(self._items, columns), strict=True)))
        return [self.unpack(item) for item in column[1:]]

    def _keep(self, array: NDArray[Any]) -> int:
        self.arrays.append(array)
        return len(self.arrays) - 1


def _copy(value: object) -> object:
    """What cannot be copied, such as an open file, is shared."""
    try:
        return deepcopy(value)
    except Exception:
        return value
