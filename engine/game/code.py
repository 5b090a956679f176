"""A rule level's Python: reading it, counting what was changed, and finding its learner."""

import ast
import difflib
from pathlib import Path
from typing import NoReturn

from engine import learners
from engine.errors import QmazeError
from engine.learners.base import Learner
from engine.learners.custom import own_learners

_NOT_YOURS = "In this level you write only how it learns, and the game picks its moves."


def text_of(file: str | Path) -> str:
    try:
        return Path(file).read_text("utf-8-sig", "replace")
    except OSError as error:
        raise QmazeError(f"Cannot read {file}: {error.strerror}.") from None


def edits(starter: Path, file: str) -> list[tuple[list[str], list[str]]]:
    """Lines of the starter, each with what is in their place. Comments and layout are free."""
    old, new = _statements(starter), _statements(file)
    found = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(old[a:b], new[c:d]) for what, a, b, c, d in found if what != "equal"]


def _statements(file: str | Path) -> list[str]:
    try:
        text = ast.unparse(ast.parse(text_of(file)))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        text = ""  # running it will say why
    return [line for line in text.splitlines() if line]


def rule_in(file: str | Path, starter: Path) -> type[Learner]:
    """This runs the file. Its learner must be its own work, and choose only if the starter does."""
    rule = own_learners(str(file))[0][-1]
    for parent in (each.rule for each in learners.BUILT_IN.values()):
        if issubclass(rule, parent):
            raise QmazeError(
                f"Write the rule yourself: inherit from Learner, not {parent.__name__}."
            )
    if any(f"def {each}(" in text_of(starter) for each in ("choose", "policy")):
        return rule
    if rule.choose is not Learner.choose or rule.policy is not Learner.policy:
        raise QmazeError(f"{_NOT_YOURS} Leave out choose and policy.")
    rule.epsilon = property(Learner.epsilon.__get__, _refuse)  # type: ignore[assignment, method-assign]
    return rule


def _refuse(learner: Learner, epsilon: float) -> NoReturn:
    raise PermissionError(f"{_NOT_YOURS} Leave ε as it is.")
