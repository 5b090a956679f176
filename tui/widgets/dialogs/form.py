"""A form to fill in. Typing replaces the value in focus."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import Input, Label, Static

from tui.dialogs import Field, Form
from tui.widgets.dialogs.base import Answered, DialogView, plain


class FieldRow(HorizontalGroup):
    def __init__(self) -> None:
        self.label, self.note = Label(classes="name"), Label(classes="note")
        self.input = Input(compact=True, max_length=1000)
        self.input.cursor_blink = False  # so that nothing is sent while nothing happens
        super().__init__(self.label, self.input, self.note)

    def load(self, field: Field, name_width: int) -> None:
        self.label.update(plain(field.name.replace("_", "-").ljust(name_width)))
        self.note.update(plain(field.note))
        self.note.display = bool(field.note)
        with self.prevent(Input.Changed):
            self.input.value = field.text
        self.input.set_class(field.edited, "edited")


class FormView(DialogView[Form]):
    BINDINGS = [  # noqa: RUF012
        Binding("up,shift+tab", "move(-1)", priority=True),
        Binding("down,tab", "move(1)", priority=True),
        Binding("pageup", "move(-10)", priority=True),
        Binding("pagedown", "move(10)", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[FieldRow] = []
        self._list, self._about = VerticalScroll(can_focus=False), Static(classes="about")
        self._refused = ""

    def compose(self) -> ComposeResult:
        yield from (self._list, self._about)

    async def load(self, dialog: Form) -> Widget:
        fields = dialog.fields
        moves = ["↑↓ move"] if len(fields) > 1 else []
        self.hint(*moves, "enter applies", "esc cancels")
        if more := [FieldRow() for _ in fields[len(self._rows) :]]:
            self._rows += more
            await self._list.mount_all(more)
        for index, row in enumerate(self._rows):
            row.display = index < len(fields)
        for row, field in zip(self._rows, fields, strict=False):
            row.load(field, max(len(each.name) for each in fields))
        self._list.scroll_home(animate=False, immediate=True)
        return self._rows[dialog.index].input

    async def show(self, dialog: Form) -> None:
        await super().show(dialog)
        focus = self._rows[dialog.index].input
        self.screen.set_focus(focus)
        if dialog.error and dialog.error is not self._refused:
            focus.select_all()
        self._refused = dialog.error
        told = plain(dialog.error).stylize("$bad") or plain(dialog.fields[dialog.index].help)
        self._about.update(told, layout=False)

    def action_move(self, by: int) -> None:
        if (form := self.dialog) and form.check():
            form.index, form.error = max(0, min(len(form.fields) - 1, form.index + by)), ""

    def on_resize(self) -> None:
        if self.dialog and self._rows:
            self._list.scroll_to_widget(self._rows[self.dialog.index], animate=False)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if self.dialog and event.widget.has_focus and isinstance(event.widget.parent, FieldRow):
            self.dialog.index = self._rows.index(event.widget.parent)

    def on_input_changed(self, event: Input.Changed) -> None:
        if (form := self.dialog) and isinstance(event.input.parent, FieldRow):
            field = form.fields[self._rows.index(event.input.parent)]
            field.text, field.edited, form.error = event.value, True, ""
            event.input.add_class("edited")
            self.on_resize()

    def on_input_submitted(self) -> None:
        if (form := self.dialog) and form.check():
            self.post_message(Answered(partial(form.submit, form), closes=False))
