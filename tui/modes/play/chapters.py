"""The map of the chapters, and the way into a level."""

from functools import partial
from itertools import groupby

from engine.game import campaign
from engine.game.campaign import Entry
from engine.game.level import Level
from tui.controller import Controller
from tui.keys import key
from tui.mode import View
from tui.modes.base import BaseMode, Entrance
from tui.modes.play.building import Building
from tui.modes.play.fog import Fog
from tui.modes.play.level import LevelMode
from tui.modes.play.place import Place
from tui.modes.play.rule import Ruling
from tui.modes.play.showing import Showing
from tui.state.jobs import in_background
from tui.state.scores import Scores
from tui.style.theme import Ink
from tui.widgets.panels import chapters

PIECES: dict[str, type[LevelMode]] = {
    "tune": LevelMode,
    "pay": LevelMode,
    "build": Building,
    "show": Showing,
    "fog": Fog,
    "rule": Ruling,
}


class PlayMode(BaseMode):
    name = "the map of the levels"
    shows_a_run = False
    entrance = Entrance(
        "P", "Play", "Play the game, in which you are the trainer.", "Play the game"
    )

    def __init__(
        self, controller: Controller, entries: list[Entry], scores: Scores, seed: int
    ) -> None:
        super().__init__(controller)
        self._entries, self._scores, self._seed = entries, scores, seed
        self._chapters = [list(each) for _, each in groupby(entries, lambda entry: entry.chapter)]
        self._chosen = self._not_won(0) or entries[0]

    @classmethod
    async def begin(cls, controller: Controller) -> None:
        await cls.start(controller, None, 0)

    @classmethod
    async def start(cls, controller: Controller, level: Level | None, seed: int) -> None:
        with controller.notice("Reading the levels"):
            entries, scores = await in_background(lambda: (campaign.contents(), Scores()))
        controller.open(mode := cls(controller, entries, scores, seed))
        if level:
            mode._play(level)
        mode._tell_of_trouble()

    def _tell_of_trouble(self) -> None:
        if self._scores.problem:
            self.controller.say(self._scores.problem, Ink.WARN)
            self._scores.problem = ""

    def _not_won(self, first: int) -> Entry | None:
        ahead = self._entries[first:] + self._entries[:first]
        return next((each for each in ahead if not self._scores.of(each.name).stars), None)

    @property
    def title(self) -> str:
        return "Play"

    @property
    def footer(self) -> tuple[str, ...]:
        return "enter", "up", "d", "escape", "?"

    def view(self, eager: bool) -> View:
        stars = {each.name: self._scores.of(each.name).stars for each in self._entries}
        return View(
            [], partial(chapters.panel, self._chapters, stars, self._chosen), self._chosen.brief
        )

    def _play(self, level: Level) -> None:
        entry = next((x for x in self._entries if level.source.ours and x.name == level.name), None)
        self._chosen = entry or self._chosen
        go_on = self._go_on if entry else self._show
        place = Place(self._scores, self._seed, entry.number if entry else "", self._show, go_on)
        piece = Building if level.paint else PIECES[level.kind]
        self.controller.open(piece(self.controller, level, place))

    def _show(self) -> None:
        self._scores.sync()
        self.controller.open(self)
        self._tell_of_trouble()

    async def _go_on(self) -> None:
        if following := self._not_won(self._entries.index(self._chosen) + 1):
            await self._load(following.name)
        else:
            self._show()
            self.controller.say("Every level is won. d has a new puzzle each day.", Ink.GOOD)

    async def _load(self, name: str) -> None:
        with self.controller.notice("Setting up"):
            level = await in_background(partial(campaign.load, name))
        self._play(level)

    @key("enter space", "Play", "Play this level. None is locked.")
    async def play(self) -> None:
        await self._load(self._chosen.name)

    @key("up down left right", "Choose", "Move over the map.")
    def choose(self, pressed: str) -> None:
        if pressed in ("left", "right"):
            place = self._entries.index(self._chosen) + (1 if pressed == "right" else -1)
            self._chosen = self._entries[place % len(self._entries)]
            return
        row = next(number for number, each in enumerate(self._chapters) if self._chosen in each)
        chapter = self._chapters[(row + (1 if pressed == "down" else -1)) % len(self._chapters)]
        self._chosen = chapter[min(self._chapters[row].index(self._chosen), len(chapter) - 1)]

    @key("d", "Daily puzzle", "Play today's puzzle, which is the same for everyone.")
    async def daily(self) -> None:
        await self._load("daily")
