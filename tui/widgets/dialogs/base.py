"""What every dialog has: a frame with a title and a hint, and a way to answer."""

from textual.containers import VerticalGroup
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from tui.dialogs import Dialog
from tui.keys import Action
from tui.style.text import spelt


class Answered(Message):
    def __init__(self, action: Action | None = None, *, closes: bool = True) -> None:
        super().__init__()
        self.action, self.closes = action, closes


class DialogView[Kind: Dialog](VerticalGroup):
    """Each is mounted once and shown on demand, since Textual leaks a little at each mounting."""

    dialog: Kind | None = None

    async def show(self, dialog: Kind) -> None:
        """Called after each key, for as long as the dialog is open."""
        if dialog is not self.dialog:
            self.dialog, self.display = dialog, True
            self.border_title = plain(dialog.title)
            self.screen.set_focus(await self.load(dialog))

    async def load(self, dialog: Kind) -> Widget:
        """Fill in the controls, and return the one that is to have the focus."""
        raise NotImplementedError

    def hide(self) -> None:
        self.dialog, self.display = None, False

    def hint(self, *keys: str) -> None:
        self.border_subtitle = plain("   ".join(keys))


def plain(text: str) -> Content:
    """Never read as markup."""
    return Content(spelt(text))
