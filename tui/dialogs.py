"""What can open over a mode: a page to read, a question, a list to pick from, a form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.console import RenderableType

from tui.keys import Action


@dataclass(eq=False)
class Page:
    title: str
    content: Sequence[RenderableType]


@dataclass(eq=False)
class Question:
    title: str
    text: str
    yes: Action


@dataclass(frozen=True)
class Choice:
    name: str
    about: str
    pick: Action
    tag: str = ""


@dataclass(eq=False)
class Picker:
    title: str
    choices: Sequence[Choice]
    index: int = 0

    def matching(self, search: str) -> list[Choice]:
        """Those with all the words in them, and the best names first."""
        search = search.lower()

        def rank(choice: Choice) -> int:
            name = choice.name.lower()
            places = name, f"{name} {choice.about.lower()}"
            hits = sum(all(word in text for word in search.split()) for text in places)
            return hits + name.startswith(search) + (name == search)

        return sorted(filter(rank, self.choices), key=rank, reverse=True)


@dataclass
class Field:
    name: str
    text: str
    help: str = ""
    note: str = ""
    check: Callable[[str], object] = str  # raises ValueError, with the reason, for a bad value
    edited: bool = False


@dataclass(eq=False)
class Form:
    title: str
    fields: Sequence[Field]
    submit: Callable[[Form], object]
    index: int = 0
    error: str = ""

    @property
    def changes(self) -> dict[str, str]:
        return {each.name: each.text.strip() for each in self.fields if each.edited}

    def refuse(self, reason: str, name: str = "") -> None:
        names = [each.name for each in self.fields]
        self.index = names.index(name) if name in names else self.index
        self.error = reason

    def check(self) -> bool:
        """A bad value is refused where it stands."""
        for each in (each for each in self.fields if each.edited):
            try:
                each.check(each.text.strip())
            except ValueError as error:
                self.refuse(getattr(error, "problem", str(error)), each.name)
                return False
        return True


Dialog = Page | Question | Picker | Form
