"""From whatever arrays an MDP is given to sound ones, or to a message that says what is wrong."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import QmazeError
from engine.support.arrays import Codes, Flags, Floats, Ints

_MOST_REWARD = 1e100


@dataclass
class Arrays:
    """An MDP's fields, while they are being put right."""

    prob: Floats
    next_state: Ints
    reward: Floats
    event: Codes
    start: Floats
    live: Flags
    noise: Floats | None

    @classmethod
    def of(
        cls,
        prob: ArrayLike,
        next_state: ArrayLike,
        reward: ArrayLike,
        event: ArrayLike | None,
        start: ArrayLike,
        live: ArrayLike | None,
        noise: ArrayLike | None,
    ) -> Arrays:
        chances = _array("prob", prob, float)
        if chances.ndim != 3 or not chances.size:
            raise QmazeError(f"prob must be indexed [state, action, outcome], not {chances.shape}.")
        shape, states = chances.shape, len(chances)
        if not _array("start", start, float).ndim:
            start = np.arange(states) == start
        return cls(
            prob=chances,
            next_state=_array("next_state", next_state, np.int64, shape),
            reward=_array("reward", reward, float, shape),
            event=_array("event", 0 if event is None else event, np.uint8, shape),
            start=_array("start", start, float, (states,)),
            live=_array("live", True if live is None else live, bool, (states,)),
            noise=None if noise is None else _array("noise", noise, float, shape),
        )

    def flags(self, name: str, given: ArrayLike) -> Flags:
        return _array(name, given, bool, self.prob.shape)

    def restrict(self, allowed: ArrayLike) -> None:
        if allowed is not True:
            may = _array("allowed", allowed, bool, self.prob.shape[:2])
            self.prob = np.where(may[:, :, None], self.prob, 0.0)

    def check(self, events: int) -> None:
        states, sums = len(self.prob), self.prob @ np.ones(self.prob.shape[2])
        _require("prob", self.prob >= 0, "is no chance from 0 to 1")
        _require("prob", (abs(sums - 1) < 1e-5) | (sums == 0), "does not sum to 1")
        known = (self.next_state >= 0) & (self.next_state < states)
        _require("next_state", known, f"is not one of the states, 0 to {states - 1}")
        finite = (self.reward > -_MOST_REWARD) & (self.reward < _MOST_REWARD)
        _require("reward", finite, "is not a finite number")
        _require("event", self.event < events, "is no Event")
        if self.noise is not None:
            sound = (self.noise >= 0) & (self.noise < _MOST_REWARD)
            _require("noise", sound, "is no standard deviation")
        if (abs(sums - 1)[sums > 0] > 1e-12).any():  # as float32 and 0.33333 leave them
            self.prob = self.prob / np.where(sums > 0, sums, 1)[:, :, None]
        self.live = self.live & (sums > 0).any(axis=1)
        if not ((self.start >= 0).all() and abs(self.start.sum() - 1) < 1e-5):
            raise QmazeError(f"start must be a state below {states}, or chances that sum to 1.")
        _require("start", self.live | (self.start == 0), "is a state with no action to take")

    def likeliest_first(self) -> None:
        """With none intended, the likeliest stands in. Those that never happen are dropped."""
        most = max(1, np.count_nonzero(self.prob, axis=2).max())
        order = np.argsort(-self.prob, axis=2, kind="stable")[:, :, :most]
        for name in "prob", "next_state", "reward", "event", "noise":
            if (array := getattr(self, name)) is not None:
                setattr(self, name, np.take_along_axis(array, order, axis=2))

    def settle(self, stays: int, ends: int, *, everywhere: bool) -> None:
        """An action that is not allowed goes nowhere, and a state with none is an ending."""
        if not everywhere and self.prob[:, :, 0].all():
            return
        over, idle = ~self.live[:, None, None], ~self.prob.any(axis=2, keepdims=True)
        if not (everywhere or idle.any()):
            return
        arrives = ~self.live[self.next_state] & np.isin(self.event, (0, stays))
        self.event = np.select([over, idle, arrives], [ends, stays, ends], self.event).astype(
            np.uint8
        )
        self.prob = np.where(over, np.arange(self.prob.shape[2]) == 0, self.prob)
        self.reward = np.where(over | idle, 0.0, self.reward)
        here = np.arange(len(self.prob))[:, None, None]
        self.next_state = np.where(over | idle, here, self.next_state)


def _array(name: str, given: ArrayLike, kind: type, shape: tuple[int, ...] = ()) -> NDArray[Any]:
    try:
        plain = np.asarray(given)
        with np.errstate(invalid="ignore"):
            array: NDArray[Any] = plain.astype(kind, copy=False)
        if kind is not float and array is not plain and (array != plain).any():
            raise ValueError
    except TypeError, ValueError:
        what = {"float": "numbers", "bool": "True and False"}.get(kind.__name__, "whole numbers")
        raise QmazeError(f"{name} must be an array of {what}, with rows of one length.") from None
    if len(shape) == 3 and array.ndim == 2:
        array = array[:, :, None]  # by state and action, whatever the outcome
    try:
        return np.broadcast_to(array, shape) if shape and array.shape != shape else array
    except ValueError:
        raise QmazeError(f"{name} has the shape {plain.shape}, and needs {shape}.") from None


def _require(name: str, sound: Flags, problem: str) -> None:
    if not sound.all():
        place = ", ".join(map(str, np.unravel_index(sound.argmin(), sound.shape)))
        raise QmazeError(f"{name}[{place}] {problem}.")
