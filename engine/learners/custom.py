"""Loading a student's own learner from FILE.py:Class."""

import sys
import types
from pathlib import Path

from engine.errors import LearnerError, SettingError
from engine.learners.base import Learner
from engine.learners.surroundings import Neighbours, Surroundings, blaming_the_learner

MODULE = "qmaze_learner_"  # how the name of a loaded file's module begins


def load_class(spec: str) -> tuple[type[Learner], Neighbours]:
    """Run the file and return the class. Only something that the user typed may get here."""
    file, _, name = spec.rpartition(":")
    learners, neighbours = learners_in(file)
    if name not in learners:
        hint = f"It has {', '.join(learners)}." if learners else f"Write class {name}(Learner)."
        raise SettingError("algo", f"{file!r} has no subclass of engine.Learner {name!r}. {hint}")
    return learners[name], neighbours


def own_learners(file: str) -> tuple[list[type[Learner]], Neighbours]:
    """Run the file, and return those that it has a name for and that are not qmaze's."""
    found, neighbours = learners_in(file)
    own = [x for x in dict.fromkeys(found.values()) if not x.__module__.startswith("engine.")]
    if not own:
        raise LearnerError(f"{file} defines no learner. Write class Mine(Learner).")
    return own, neighbours


def learners_in(file: str) -> tuple[dict[str, type[Learner]], Neighbours]:
    """Run the file, and return every learner that it then has a name for."""
    try:
        code = compile(Path(file).read_bytes(), file, "exec")
    except OSError as error:
        raise SettingError("algo", f"cannot read {file!r}: {error.strerror}.") from None
    except SyntaxError as error:
        line = (error.text or "").strip()
        raise LearnerError(f"{file}:{error.lineno}: SyntaxError: {error.msg}\n    {line}") from None
    except ValueError:
        raise SettingError("algo", f"{file!r} is not Python source.") from None

    module = types.ModuleType(MODULE + Path(file).stem)
    module.__file__ = file
    sys.modules[module.__name__] = module
    neighbours = Neighbours(Path(file).resolve().parent)
    with blaming_the_learner(Surroundings(0, (), neighbours)):
        exec(code, vars(module))

    learners = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Learner) and value is not Learner
    }
    return learners, neighbours
