"""What the engine raises. Each message is fit to show a person as it stands."""

import linecache
import traceback


class QmazeError(ValueError):
    """Bad input. The message names the cause and, where it can, what would work."""


class SettingError(QmazeError):
    """A bad value for one setting, kept apart so that a form or a file can point at it."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(name, problem)
        self.name = name
        self.problem = problem

    def __str__(self) -> str:
        return f"--{self.name.replace('_', '-')}: {self.problem}"


class TileError(QmazeError):
    """A bad tile, kept apart so that a file can point at it."""

    def __init__(self, symbol: str, key: str, problem: str) -> None:
        super().__init__(symbol, key, problem)
        self.symbol, self.key, self.problem = symbol, key, problem

    def __str__(self) -> str:
        return f"{'.'.join(filter(None, ('tiles', self.symbol, self.key)))}: {self.problem}"


class ChangeError(QmazeError):
    """A bad change of map, kept apart so that a file can point at it."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.problem = key, problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}"


class Stuck(BaseException):
    """Thrown into a learner that does not return. Its own `except Exception` lets this through."""

    def __str__(self) -> str:
        return "it has not returned for seconds. Is this an endless loop?"


MISHAPS = Exception, SystemExit, Stuck  # whatever a user's code may end with
_OURS = "engine", "contextlib"


class LearnerError(QmazeError):
    """A learner's own code raised."""

    @classmethod
    def blame(cls, error: BaseException) -> LearnerError:
        """Point at the deepest line that is in the learner's own file."""
        frames = [
            (frame.f_code.co_filename, line, frame.f_globals.get("__name__", ""))
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        theirs = [frame for frame in frames if frame[2].partition(".")[0] not in _OURS]
        theirs = [frame for frame in theirs if frame[0] == theirs[0][0]]
        what = f"{type(error).__name__}: {error}"
        if not theirs:
            return cls(what)
        file, line, _ = theirs[-1]
        linecache.checkcache(file)  # it may have been edited since its last error
        return cls(f"{file}:{line}: {what}\n    {traceback.FrameSummary(file, line, '').line}")
