"""What is kept of a learner besides Q. A built-in one says what; a user's is searched for it."""

from numbers import Real
from typing import Any

from engine.saving.packing import Packer
from engine.settings import Settings
from engine.support.native import attributes
from engine.training.run import Run

_OF_EVERY_LEARNER = "alpha", "epsilon", "gamma", "random"


def pack_learner(run: Run, packer: Packer) -> tuple[dict[str, Any], dict[str, str]]:
    """The facts, and what each attribute holds that no file can."""
    learner, rule = run.learner, run.learner.exploration_rule
    state = {name: getattr(learner, name) for name in _OF_EVERY_LEARNER}
    if run.algorithm.own:
        state |= _found_in(run)
    else:
        state |= {name: getattr(learner, name) for name in run.algorithm.rule.saves}
    packed, unfit = {}, {}
    for name, value in state.items():
        first = len(packer.arrays)
        packed[name] = packer.pack_whole(value)
        for boxed in (each for each in packer.arrays[first:] if each.dtype.hasobject):
            unfit[name] = "object array" if boxed.ndim else type(boxed[()]).__name__
    facts = {
        "learner": packed,
        "schedule": [rule.since, rule.start],
        "exploration": {
            name: packer.pack(getattr(each, name))
            for each in (rule, learner.chooser)
            for name in type(each).saves
        },
    }
    if run.surroundings:
        facts["generators"] = packer.pack(run.surroundings.states)
    return facts, unfit


def unpack_learner(run: Run, facts: dict[str, Any], packer: Packer) -> None:
    learner, rule = run.learner, run.learner.exploration_rule
    rule.since, rule.start = facts["schedule"][0], float(facts["schedule"][1])
    rule.begin_episode(run.episodes)
    for each in rule, learner.chooser:
        for name in facts.get("exploration", {}).keys() & type(each).saves:
            _set_alike(each, name, packer.unpack(facts["exploration"][name]))
    if run.surroundings and "generators" in facts:
        run.surroundings.states |= packer.unpack(facts["generators"])
    if run.algorithm.own:
        for name, packed in facts["learner"].items():
            setattr(learner, name, packer.unpack(packed, getattr(learner, name, None)))
    else:
        for name in *_OF_EVERY_LEARNER, *run.algorithm.rule.saves:
            _set_alike(learner, name, packer.unpack(facts["learner"][name]))


def _found_in(run: Run) -> dict[str, object]:
    """Whatever a learner's `__init__` takes from its arguments, it will take again."""
    learner, table = run.learner, run.learner.table
    remade: list[object] = [table, table.q, table.rows, learner.chooser, learner.exploration_rule]
    if run.surroundings:
        remade += run.surroundings.generators.values()
    return {
        name: value
        for name, value in attributes(learner).items()
        if name != "times_taken"
        and not (callable(value) or isinstance(value, Settings) or any(value is x for x in remade))
    }


def _set_alike(owner: object, name: str, value: object) -> None:
    """Set an attribute to a value of the type that it has, if it has one yet."""
    made = getattr(owner, name)
    if made is not None and type(value) is not type(made):
        if not (isinstance(made, int | float) and isinstance(value, Real)):
            raise TypeError(f"{name} is of the wrong type")
        value = type(made)(float(value))  # as after `run.learner.alpha = 1`
    setattr(owner, name, value)
