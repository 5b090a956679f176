"""Loading a student's own learner from FILE.py:Class."""

import os
import sys
import types
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import MISHAPS, LearnerError, SettingError
from engine.learners.base import Learner


def load_class(spec: str) -> type[Learner]:
    """Run the file and return the class. Only something that the user typed may get here."""
    file, _, name = spec.rpartition(":")
    try:
        code = compile(Path(file).read_bytes(), file, "exec")
    except OSError as error:
        raise SettingError("algo", f"cannot read {file!r}: {error.strerror}.") from None
    except SyntaxError as error:
        line = (error.text or "").strip()
        raise LearnerError(f"{file}:{error.lineno}: SyntaxError: {error.msg}\n    {line}") from None
    except ValueError:
        raise SettingError("algo", f"{file!r} is not Python source.") from None

    module = types.ModuleType(f"qmaze_learner_{Path(file).stem}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    try:
        with _beside(Path(file).resolve().parent):
            exec(code, vars(module))
    except MISHAPS as error:
        raise LearnerError.blame(error) from error

    learners = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Learner) and value is not Learner
    }
    if name not in learners:
        hint = f"It has {', '.join(learners)}." if learners else f"Write class {name}(Learner)."
        raise SettingError("algo", f"{file!r} has no subclass of engine.Learner {name!r}. {hint}")
    return learners[name]


def own_namespaces(rule: type[Learner]) -> list[dict[str, Any]]:
    """The globals of each file of the user's that the learner's methods were written in."""
    methods = (each for cls in rule.__mro__ for each in vars(cls).values())
    found = (each.__globals__ for each in methods if isinstance(each, types.FunctionType))
    theirs = (each for each in found if not each.get("__name__", "").startswith("engine."))
    return list({id(each): each for each in theirs}.values())


@contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """Let the file import its neighbours, and then forget them: another's may share their names."""
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # for imports inside its methods; last, to shadow nothing
        for name in set(sys.modules) - before:
            top, source = name.partition(".")[0], getattr(sys.modules[name], "__file__", None) or ""
            if top not in before and source.startswith(
                (f"{folder / top}.", f"{folder / top}{os.sep}")
            ):
                del sys.modules[name]
