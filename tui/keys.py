"""A key is described where it is bound. The footer, help, palette and docs are built from that."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from inspect import isawaitable

Action = Callable[[], object]  # it may be async
_SHOWN = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→", "f1": "F1"}
_SHOWN |= {"pageup": "PgUp", "pagedown": "PgDn"}


class Group(StrEnum):
    """The headings in help, in order."""

    HERE = "here"
    TRAIN = "training"
    LOOK = "looking"
    MODES = "other things to do"
    CHANGE = "changing things"
    KEEP = "keeping a run"
    APP = "the app"


@dataclass(frozen=True)
class Key:
    names: tuple[str, ...]  # a printable character, or Textual's name for the key
    label: str
    help: str
    group: Group = Group.HERE
    method: str = ""
    takes_key: bool = False

    @property
    def shown(self) -> str:
        return " ".join(_SHOWN.get(name, name) for name in self.names)

    @property
    def brief(self) -> str:
        """Where the keys are only other ways to say the same, the first of them."""
        names = self.shown.split()
        return ("/" if names[0] == "+" else "").join(names) if self.takes_key else names[0]


def key[Method: Callable[..., object]](
    names: str, label: str, help: str, group: Group = Group.HERE
) -> Callable[[Method], Method]:
    """Bind a method to some keys. If it takes an argument, that is the key that was pressed."""

    def bind(method: Method) -> Method:
        takes_key = method.__code__.co_argcount > 1
        vars(method)["key"] = Key(
            tuple(names.split()), label, help, group, method.__name__, takes_key
        )
        return method

    return bind


async def perform(action: Action) -> None:
    if isawaitable(result := action()):
        await result


@cache
def keys_of(cls: type) -> tuple[Key, ...]:
    """A class's own keys, and then those that it inherits and has not rebound."""
    found: list[Key] = []
    for ancestor in cls.__mro__:
        taken = {name for each in found for name in each.names}
        bound = (getattr(member, "key", None) for member in vars(ancestor).values())
        found += [each for each in bound if isinstance(each, Key) and each.names[0] not in taken]
    return tuple(found)
