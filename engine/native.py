"""What the optional compiled build needs, at no cost to the plain one."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr as mypyc_attr
else:

    def mypyc_attr(**_: bool) -> object:
        """A note to the compiler, which reads it from the source."""
        return lambda cls: cls


def attributes(instance: object) -> dict[str, object]:
    """Like `vars`, but it also sees a compiled class's attributes, which are in no dict."""
    names = [*getattr(instance, "__mypyc_attrs__", ()), *getattr(instance, "__dict__", ())]
    return {name: getattr(instance, name) for name in names if not name.startswith("__")}
