"""Dialogs that are only read, or answered with one key."""

from rich.console import Group
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Static

from tui.dialogs import Page, Question
from tui.widgets.dialogs.base import Answered, DialogView, plain


class PageView(DialogView[Page]):
    BINDINGS = [  # noqa: RUF012
        Binding("enter,question_mark,f1", "close"),
        Binding("space", "turn"),
    ]

    def compose(self) -> ComposeResult:
        yield VerticalScroll(Static())

    async def load(self, dialog: Page) -> Widget:
        self.hint("↑↓ scroll", "esc closes")
        self.query_one(Static).update(Group(*dialog.content))
        page = self.query_one(VerticalScroll)
        page.scroll_home(animate=False, immediate=True)
        return page

    def action_close(self) -> None:
        self.post_message(Answered())

    def action_turn(self) -> None:
        self.query_one(VerticalScroll).action_page_down()


class QuestionView(DialogView[Question]):
    BINDINGS = [  # noqa: RUF012
        Binding("y,Y", "answer(True)"),
        Binding("n,N", "answer(False)"),
        Binding("left,right,tab,shift+tab", "app.focus_next"),
    ]

    def compose(self) -> ComposeResult:
        yield Static(id="question")
        yield HorizontalGroup(*(Button(word, id=word, compact=True) for word in ("yes", "no")))

    async def load(self, dialog: Question) -> Widget:
        self.hint("y yes", "n no")
        self.query_one("#question", Static).update(plain(dialog.text))
        for button in self.query(Button):
            button.active_effect_duration = 0  # while that lasts, it ignores enter
        return self.query_one("#no")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_answer(event.button.id == "yes")

    def action_answer(self, yes: bool) -> None:
        self.post_message(Answered(self.dialog.yes if yes and self.dialog else None))
