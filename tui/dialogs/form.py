"""A form to fill in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tui.dialogs.base import Dialog, moved, typed
from tui.keys import Action
from tui.style.lines import RULE, Line, Span, line, muted, spelt, wrapped
from tui.style.theme import Ink


@dataclass
class Field:
    name: str
    text: str
    help: str = ""
    note: str = ""
    check: Callable[[str], object] = str  # raises ValueError, with the reason, for a bad value
    edited: bool = False


class Form(Dialog):
    """Typing replaces the value in focus. A bad value is refused where it stands."""

    types_text = True

    def __init__(
        self, title: str, fields: Sequence[Field], submit: Callable[["Form"], object]
    ) -> None:
        moves = "↑↓←→ move   " if len(fields) > 1 else ""
        super().__init__(title, f"{moves}type a value   enter applies   esc cancels")
        self.fields, self._submit = fields, submit
        self.error = ""
        self._index, self._typing = 0, False
        self._rows = len(fields)

    @property
    def changes(self) -> dict[str, str]:
        return {each.name: each.text.strip() for each in self.fields if each.edited}

    def refuse(self, reason: str, name: str = "") -> None:
        names = [each.name for each in self.fields]
        self._index = names.index(name) if name in names else self._index
        self.error, self._typing = reason, False

    def body(self, width: int, height: int) -> Sequence[Line]:
        two_columns = len(self.fields) >= 12 and width >= 72
        self._rows = (len(self.fields) + 1) // 2 if two_columns else len(self.fields)
        columns = -(-len(self.fields) // self._rows)
        rows = [
            tuple(
                span
                for index in range(row, len(self.fields), self._rows)
                for span in self._field(index, width // columns)
            )
            for row in range(self._rows)
        ]
        told = (
            wrapped(self.error, width, Ink.BAD)
            if self.error
            else wrapped(self.fields[self._index].help, width)
        )
        return [
            *self._window(rows, height - 4, self._index % self._rows),
            line(RULE),
            *[*told, (), ()][:3],
        ]

    def _field(self, index: int, width: int) -> list[Span]:
        each, click = self.fields[index], f"pick {index}"
        label = each.name.replace("_", "-").ljust(max(len(x.name) for x in self.fields) + 1)
        note = f" {'' if each.edited else each.note}".ljust(
            8 if any(x.note for x in self.fields) else 0
        )
        room = max(1, width - len(label) - len(note) - 2)
        value = Span(
            f" {spelt(each.text)[-room:]:<{room}} ",
            Ink.WARN if each.edited else Ink.TEXT,
            each.edited,
            click=click,
        )
        if index == self._index:
            value = value._replace(
                ink=Ink.PAPER, bold=True, paper=Ink.BAD if self.error else Ink.ACCENT
            )
        return [Span(label, Ink.MUTED, click=click), value, muted(note)]

    def press(self, key: str) -> Action | None:
        focus = self.fields[self._index]
        if key in ("backspace", "ctrl+u", "space") or len(key) == 1:
            focus.text = typed(focus.text if self._typing or key == "backspace" else "", key)[:1000]
            focus.edited, self._typing, self.error = True, True, ""
            return None
        try:
            if focus.edited:
                focus.check(focus.text.strip())
        except ValueError as error:
            self.refuse(getattr(error, "problem", str(error)))
            return None
        self._typing, count = False, len(self.fields)
        if key == "enter":
            return lambda: self._submit(self)
        if key.startswith("pick "):
            self._index = int(key[5:])
        elif key in ("left", "right"):
            across = self._index + (self._rows if key == "right" else -self._rows)
            self._index = across if 0 <= across < count else self._index
        else:
            self._index = moved(self._index, key, count)
        return None
