"""A list to pick from. Typing narrows it."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from tui.dialogs import Choice, Picker
from tui.widgets.dialogs.base import Answered, DialogView, plain


class PickerView(DialogView[Picker]):
    BINDINGS = [  # noqa: RUF012
        Binding("up,shift+tab", "list('cursor_up')"),
        Binding("down,tab", "list('cursor_down')"),
        Binding("pageup", "list('page_up')", priority=True),
        Binding("pagedown", "list('page_down')", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._search = Input(placeholder="Type to search", compact=True, max_length=200)
        self._list, self._about = OptionList(compact=True), Static(classes="about")
        self._search.cursor_blink = self._list.can_focus = False
        self._matches: list[Choice] = []

    def compose(self) -> ComposeResult:
        yield from (self._search, self._list, self._about)

    async def load(self, dialog: Picker) -> Widget:
        self.hint("↑↓ move", "enter picks", "esc closes")
        with self.prevent(Input.Changed):
            self._search.clear()
        self._list.styles.height = min(len(dialog.choices), 16)
        self._offer(dialog, dialog.index)
        return self._search

    def hide(self) -> None:
        super().hide()
        self._matches = []

    def _offer(self, picker: Picker, index: int) -> None:
        self._matches = picker.matching(self._search.value)
        names = max(plain(each.name).cell_length for each in picker.choices)
        tags = max(plain(each.tag).cell_length for each in picker.choices)
        self._list.set_options(
            Content.assemble(
                " ",
                plain(each.name).truncate(names + 2, pad=True),
                plain(each.tag).truncate(tags + 2 if tags else 0, pad=True).stylize("$accent"),
                plain(each.about).stylize("$muted not bold"),
            )
            for each in self._matches
        )
        self._list.highlighted = index if self._matches else None
        if not self._matches:
            self._about.update("Nothing matches.", layout=False)

    def on_input_changed(self) -> None:
        if self.dialog:
            self._offer(self.dialog, 0)

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        for choice in self._matches[event.option_index : event.option_index + 1]:
            self._about.update(plain(choice.about), layout=False)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.post_message(Answered(self._matches[event.option_index].pick))

    async def action_list(self, action: str) -> None:
        await self._list.run_action(action)
