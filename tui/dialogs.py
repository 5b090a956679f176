"""What opens over a screen: a page to read, a list to pick from, a form to fill in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tui.lines import GAP, RULE, Card, Line, Span, line, muted, spelt, strong, wrapped
from tui.look import Ink


class Dialog:
    """Its owner closes it on `esc`, and whenever it sets `done`."""

    width = 80
    types_text = False  # if not, `q` quits here as it does anywhere

    def __init__(self, title: str, hint: str) -> None:
        self.title, self.hint = title, hint
        self.done = False
        self._top = 0

    def body(self, width: int, height: int) -> Sequence[Line]:
        raise NotImplementedError

    def press(self, key: str) -> None:
        raise NotImplementedError

    def card(self, width: int, height: int) -> list[Line]:
        def edge(left: str, words: Span, right: str) -> Line:
            return line(
                Span(left, Ink.ACCENT),
                words,
                RULE._replace(ink=Ink.ACCENT),
                Span(right, Ink.ACCENT),
            )

        body = self.body(width - 4, height - 2)[: height - 2]
        side = Span("│", Ink.ACCENT)
        return [
            edge("╭─", strong(f" {self.title} "), "╮"),
            *(line(side, " ", *_filled(each, width - 4), " ", side) for each in body),
            edge("╰─", Span(f" {self.hint} ", Ink.MUTED, click="escape"), "╯"),
        ]

    def _window(self, rows: Sequence[Line], height: int, focus: int) -> Sequence[Line]:
        """The rows that fit, scrolled just enough to show the one in focus."""
        self._top = max(0, min(max(self._top, focus - height + 1), focus, len(rows) - height))
        return rows[self._top : self._top + max(0, height)]


def _filled(row: Line, width: int) -> Line:
    """Cut or stretched to the width, so that the right-hand border stays in place."""
    spans, room = [], width
    for span in row:
        text = span.text if span.text[:1] == "\t" else spelt(span.text)[: max(0, room)]
        room -= len(text) if span.text[:1] != "\t" else 1
        spans.append(span._replace(text=text))
    stretches = any(span.text[:1] == "\t" for span in spans)
    return (*spans, *([] if stretches or room <= 0 else [GAP]))


def _moved(index: int, key: str, count: int) -> int:
    steps = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "pageup": -10, "pagedown": 10}
    if key in ("home", "end"):
        return 0 if key == "home" else max(0, count - 1)
    return max(0, min(count - 1, index + steps.get(key, 0)))


def _typed(text: str, key: str) -> str:
    if key in ("backspace", "ctrl+u"):
        return text[:-1] if key == "backspace" else ""
    return text + (" " if key == "space" else key if len(key) == 1 else "")


class Page(Dialog):
    def __init__(self, title: str, content: Card) -> None:
        super().__init__(title, "esc closes")
        self._content, self._room = content, 0

    def body(self, width: int, height: int) -> Sequence[Line]:
        rows = self._content(width, height)
        self._room = max(0, len(rows) - height)
        self._top = min(self._top, self._room)
        self.hint = "↑↓ more   " * bool(self._room) + "esc closes"
        return rows[self._top : self._top + height]

    def press(self, key: str) -> None:
        self._top = _moved(self._top, "pagedown" if key == "space" else key, self._room + 1)
        self.done = key in ("enter", "?", "f1")


@dataclass(frozen=True)
class Choice:
    name: str
    about: str
    pick: Callable[[], object]
    tag: str = ""


class Picker(Dialog):
    """Typing narrows the list."""

    types_text = True

    def __init__(self, title: str, choices: Sequence[Choice], index: int = 0) -> None:
        super().__init__(title, "type to search   ↑↓ move   enter picks   esc closes")
        self._choices, self._index, self._search = choices, index, ""

    @property
    def _matches(self) -> list[Choice]:
        words = self._search.lower().split()

        def rank(choice: Choice) -> int:
            name = choice.name.lower()
            places = name, f"{name} {choice.about.lower()}"
            hits = (all(word in text for word in words) for text in places)
            return (
                sum(hits) + (name.startswith(self._search.lower())) + (name == self._search.lower())
            )

        return sorted(filter(rank, self._choices), key=lambda each: -rank(each))

    def body(self, width: int, height: int) -> Sequence[Line]:
        matches, column = self._matches, max(len(spelt(each.name)) for each in self._choices)
        rows = []
        for index, each in enumerate(matches):
            room = width - column - 6 - len(each.tag)
            about = spelt(each.about)
            about = about if len(about) <= room else about[: room - 3].rstrip() + "..."
            name = Span(f" {spelt(each.name):<{column}} ", click=f"pick {index}")
            if index == self._index:
                name = name._replace(ink=Ink.PAPER, bold=True, paper=Ink.ACCENT)
            rows.append(
                line(
                    name,
                    Span(f" {about}", Ink.MUTED, click=name.click),
                    GAP,
                    strong(each.tag, Ink.ACCENT),
                )
            )
        size = min(len(self._choices), height - 4)
        listed = [*self._window(rows or [line(muted(" Nothing matches."))], size, self._index)]
        told = wrapped(matches[self._index].about if matches else "", width)
        search = line(
            strong("› ", Ink.ACCENT),
            self._search[-width + 4 :],
            Span(" ", Ink.PAPER, paper=Ink.MUTED),
        )
        return [search, *listed, *[()] * (size - len(listed)), line(RULE), *[*told, ()][:2]]

    def press(self, key: str) -> None:
        matches = self._matches
        if key.startswith("pick "):
            self._index, key = int(key[5:]), "enter"
        if key == "enter" and self._index < len(matches):
            self.done = True
            matches[self._index].pick()
        elif (search := _typed(self._search, key)) != self._search:
            self._search, self._index = search, 0
        else:
            self._index = _moved(self._index, key, len(matches))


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
        self, title: str, fields: Sequence[Field], submit: Callable[["Form"], None]
    ) -> None:
        moves = "↑↓←→ move   " * (len(fields) > 1)
        super().__init__(title, f"{moves}type a value   enter applies   esc cancels")
        self.fields, self._submit = fields, submit
        self.error = ""
        self._index, self._typing = 0, False
        self._rows = len(fields) if len(fields) < 12 else (len(fields) + 1) // 2

    @property
    def changes(self) -> dict[str, str]:
        return {each.name: each.text.strip() for each in self.fields if each.edited}

    def refuse(self, reason: str, name: str = "") -> None:
        names = [each.name for each in self.fields]
        self._index = names.index(name) if name in names else self._index
        self.error, self._typing = reason, False

    def body(self, width: int, height: int) -> Sequence[Line]:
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
        note = f" {'' if each.edited else each.note}".ljust(8 * any(x.note for x in self.fields))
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

    def press(self, key: str) -> None:
        focus = self.fields[self._index]
        if key in ("backspace", "ctrl+u", "space") or len(key) == 1:
            focus.text = _typed(focus.text if self._typing or key == "backspace" else "", key)[
                :1000
            ]
            focus.edited, self._typing, self.error = True, True, ""
            return
        try:
            if focus.edited:
                focus.check(focus.text.strip())
        except ValueError as error:
            self.refuse(getattr(error, "problem", str(error)))
            return
        self._typing, count = False, len(self.fields)
        if key == "enter":
            self._submit(self)
        elif key.startswith("pick "):
            self._index = int(key[5:])
        elif key in ("left", "right"):
            across = self._index + (self._rows if key == "right" else -self._rows)
            self._index = across if 0 <= across < count else self._index
        else:
            self._index = _moved(self._index, key, count)


class Question(Dialog):
    def __init__(self, title: str, text: str, yes: Callable[[], object]) -> None:
        super().__init__(title, "y yes   n no")
        self._text, self._yes = text, yes

    def body(self, width: int, height: int) -> Sequence[Line]:
        answers = [
            Span(f" {word} ", Ink.PAPER, True, Ink.ACCENT, word[0]) for word in ("yes", "no")
        ]
        return [*wrapped(self._text, width)[: height - 2], (), line(answers[0], "  ", answers[1])]

    def press(self, key: str) -> None:
        self.done = key.lower() in ("y", "n", "enter")
        if key.lower() == "y":
            self._yes()
