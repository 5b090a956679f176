"""Every built-in level fails as it starts, and is won by its solution."""

import datetime
import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest

from engine.errors import QmazeError
from engine.game import campaign, rules
from engine.game.answer import Answer
from engine.game.judge import Result, marks
from engine.game.search import is_sure

NAMES = [each.name for each in campaign.contents()]


def judged(level, answer, first=0):
    return Result(level, list(marks(level, answer, range(first, first + 20))), level.cost(answer))


def test_there_are_enough_levels_of_every_kind():
    kinds = Counter(each.kind for each in campaign.contents())
    assert set(kinds) == {"tune", "pay", "build", "show", "fog", "rule"}
    assert min(kinds.values()) >= 2
    assert len(set(NAMES)) == len(NAMES) >= 24


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_level_fails_as_it_starts_and_its_solution_has_three_stars(name):
    level = campaign.load(name)
    assert len(level.brief) <= 2 * 76 and len(level.hints) >= 2
    assert level.idea and level.moral and level.book and level.better

    start = judged(level, Answer())
    assert start.passes <= 4 and not start.error
    assert start.why.endswith(".")
    assert judged(level, level.solution).stars == 3
    assert is_sure(level, level.solution, range(900, 920), wins=True, slips=1)
    if not level.starter:
        shared = rules.line_to_share(level, level.solution)
        assert rules.read_answer(level, shared) == level.solution
    for note in level.notes:
        assert not judged(level, note.when).stars, note


@pytest.mark.slow
@pytest.mark.parametrize(("before", "name"), list(pairwise(NAMES)))
def test_as_much_as_is_allowed_of_the_answer_before_fails(before, name):
    level, words = campaign.load(name), []
    for word in re.split(r" (?=\S+=)", rules.written(campaign.load(before).solution)):
        with suppress(QmazeError):
            rules.read_answer(level, " ".join([*words, word]))
            words.append(word)
    assert judged(level, rules.read_answer(level, " ".join(words))).stars == 0


@pytest.mark.parametrize(
    ("name", "old", "new", "why"),
    [
        ("stubborn", "q.index(max(q))", "self.random.below(4)", "not under 20"),
        ("know-thyself", "future = max(q)", "future, self.epsilon = max(q), 0", "Leave ε"),
        (
            "casino",
            "    def learn",
            "    def choose(self, s): return 1\n    def learn",
            "Leave out",
        ),
        (
            "casino",
            "else max(self.table.q[next_state])",
            "else min(1, max(self.table.q[next_state]))",
            "",
        ),
        ("casino", "class Mine", "# caf\udce9\nclass Mine", ""),
    ],
)
def test_a_trick_wins_no_rule_level(name, old, new, why):
    level = campaign.load(name)
    trick = level.starter.read_text().replace(old, new)
    Path("trick.py").write_text(trick, errors="surrogateescape")
    result = judged(level, Answer(file="trick.py"))
    assert new in trick and not result.stars and why in result.why


def test_a_semicolon_saves_no_line():
    level = campaign.load("afterlife")
    Path("mine.py").write_text(level.starter.read_text() + "a = 1; b = (\n2)  # and a comment\n")
    assert level.cost(Answer(file="mine.py")) == 2


@pytest.mark.slow
@pytest.mark.parametrize("days", range(3))
def test_a_daily_puzzle_fails_and_can_be_won_on_seeds_that_did_not_choose_it(days):
    name = f"daily-{datetime.date(2030, 2, 27) + datetime.timedelta(days)}"
    level = campaign.load(name)
    assert judged(level, Answer(), 900).stars == 0
    assert judged(level, level.solution, 900).stars == 3
    if not days:
        assert campaign.load(name).source == level.source


@pytest.mark.parametrize(
    ("name", "answer", "why"),
    [
        ("carrot", "", "every move is worth the same"),
        ("carrot", "goal-reward=-1", "You made G hurt"),
        ("quitter", "trap-reward=-7", "really is best to jump into the trap at (0,0)"),
        ("coin", "", "really is best to go round and round"),
        ("lawn", "", "That way steps on v."),
        ("patience", "gamma=0.6", "really is best to stop at A"),
        ("first-love", "", "takes 8 moves to the goal, but"),
        ("greed", f"walk={'L' * 60}", "yours 60"),
        ("edge", "", "where −20.7 can be had"),
        ("blindfold", "walk=RRRR", "yours 0"),
    ],
)
def test_a_failed_try_says_why(name, answer, why):
    level = campaign.load(name)
    assert why in judged(level, rules.read_answer(level, answer)).why


def test_the_second_and_third_stars_are_each_earned_apart():
    level = campaign.load("patience")
    assert judged(level, Answer({"gamma": 0.7})).earned == (True, False, True)
    level = campaign.load("quitter")
    assert judged(level, Answer({"trap-reward": -30})).earned == (True, True, False)
