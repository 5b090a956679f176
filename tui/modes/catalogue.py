"""Every mode. To add one, write its file and name it here; its `entrance` does the rest."""

from tui.modes.bellman import BellmanMode
from tui.modes.book import BookMode
from tui.modes.challenge import Challenge
from tui.modes.drive import Drive
from tui.modes.edit import Edit
from tui.modes.home import Home
from tui.modes.lesson import LessonMode
from tui.modes.play.chapters import PlayMode
from tui.modes.race import Race

MODES = Home, PlayMode, Race, LessonMode, Drive, Edit, BellmanMode, BookMode, Challenge
