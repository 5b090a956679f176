"""What the optional compiled build needs, at no cost to the plain one."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_extensions import i64
    from mypy_extensions import mypyc_attr as mypyc_attr

    Whole = i64  # compiled, a plain `int` would refuse numpy's integers, such as an argmax
    State = i64
    Action = i64
else:
    Whole = State = Action = int

    def mypyc_attr(**_: bool) -> object:
        """A note to the compiler, which reads it from the source."""
        return lambda cls: cls


def attributes(instance: object) -> dict[str, object]:
    """Like `vars`, but it also sees slots, and a compiled class's attributes."""
    declared = (
        name
        for cls in type(instance).__mro__
        for kind in ("__slots__", "__mypyc_attrs__")
        for name in vars(cls).get(kind, ())
    )
    names = sorted({*declared, *getattr(instance, "__dict__", ())} - {"__dict__", "__weakref__"})
    return {name: getattr(instance, name) for name in names if hasattr(instance, name)}
