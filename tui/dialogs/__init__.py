"""What opens over a screen: a page to read, a list to pick from, a form to fill in."""

from tui.dialogs.base import Dialog
from tui.dialogs.form import Field, Form
from tui.dialogs.page import Page, Question
from tui.dialogs.picker import Choice, Picker

__all__ = ["Choice", "Dialog", "Field", "Form", "Page", "Picker", "Question"]
