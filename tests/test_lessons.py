"""The course tells the truth and fits the screen, and a bad lesson file is refused helpfully."""

import math
import re
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

from engine import QmazeError
from engine.experiments.measures import MEASURES
from engine.experiments.trial import Monitoring, Trial
from tui import lessons

COURSE = lessons.built_in()
PARTS = {
    f"{lesson.name}-{number}": part
    for lesson in COURSE
    for number, part in enumerate(lesson.parts, start=1)
}
each_part = pytest.mark.parametrize("part", PARTS.values(), ids=PARTS)

MINE = """
title = "Mine"

[[part]]
text = "A corridor."
question = "What is the start worth?"
choices = ["79.1", "98"]
answer = 1
explanation = "The prize is discounted twice."
map = "S..G"
seeds = 3
measures = ["learned-value", "closed-form"]
settings = { episodes = 300 }
variant = [{ label = "near", gamma = 0.9 }, { label = "far", gamma = 1 }]
claim = [{ measure = "learned-value", about = "closed-form", within = 0.01 }]
"""


@pytest.fixture
def mine(tmp_path):
    """Write MINE with one piece of it replaced, and load its only part."""

    def load(old="", new=""):
        assert old in MINE
        path = tmp_path / "mine.toml"
        path.write_text(MINE.replace(old, new, 1), encoding="utf-8")
        return lessons.load(str(path)).parts[0]

    return load


def height(text):
    return sum(len(textwrap.wrap(line, 72)) or 1 for line in text.split("\n"))


# The course


@pytest.mark.slow
@each_part
def test_every_claim_is_true(part):
    assert part.claims
    assert lessons.refutations(part) == []


@each_part
def test_a_part_fits_80_by_24(part):
    assert height(f"{part.text}\n\n{part.question}\n") + len(part.choices) <= 16
    assert max(map(len, part.choices)) <= 66
    assert height(part.explanation) <= 8
    assert all(max(variant.task().maze.shape) <= 15 for variant in part.variants)

    table = next(lessons.over_seeds(part))
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    assert sum(widths) + 2 * (len(widths) - 1) <= 74


def test_the_course_is_in_order():
    names = "returns wave foresight exploring loops rewards traps wind planning frozen-lake"
    assert [lesson.name for lesson in COURSE] == names.split()


def test_no_position_gives_the_answer_away():
    answers = [part.answer for part in PARTS.values()]
    assert max(map(answers.count, answers)) < 0.45 * len(answers)


@pytest.mark.parametrize("name", ["frozen-lake", "Frozen_Lake", "10"])
def test_a_lesson_goes_by_name_or_number(name):
    assert lessons.load(name).title == "FrozenLake"


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("wav", "Did you mean wave?"),
        ("11", "from 1 to 10"),
        ("gone.toml", "gone.toml: cannot be read: No such"),
    ],
)
def test_an_unknown_lesson_gets_a_hint(name, hint):
    with pytest.raises(QmazeError, match=re.escape(hint)):
        lessons.load(name)


def test_the_docs_list_every_lesson():
    page = (Path(__file__).parents[1] / "docs" / "lessons.md").read_text("utf-8")
    for lesson in COURSE:
        assert f"| `{lesson.name}` | {lesson.summary} |" in page


# Results


def test_the_table_is_given_after_each_seed(mine):
    tables = list(lessons.over_seeds(mine()))
    assert [table.seeds for table in tables] == [1, 2, 3]
    assert tables[-1].header == ("", "learned V", "V(d)")
    assert tables[-1].rows == (("near", "79.1", "79.1"), ("far", "98", "98"))


def test_the_first_table_is_of_the_watched_run_and_the_rest_are_means(mine):
    part = mine('"learned-value", "closed-form"]', '"steps", "solved-at"]')
    runs = [part.variants[0].start(offset) for offset in (0, 1)]
    for run in runs:
        run.train()
    first, second, _ = (float(t.rows[0][1].replace(",", "")) for t in lessons.over_seeds(part))
    assert first == runs[0].steps != runs[1].steps
    assert second == pytest.approx((runs[0].steps + runs[1].steps) / 2, abs=0.5)


@pytest.mark.parametrize(
    "settings",
    [
        "episodes = 1, max-steps = 1",
        "episodes = 5, wind = 1, epsilon = 0",
        "episodes = 5, epsilon-decay = 0, random-starts = true",
        "episodes = 5, epsilon-min = 0, algo = 'monte-carlo'",
    ],
)
def test_every_measure_copes_with_an_odd_run(mine, settings):
    for variant in mine("episodes = 300", settings).variants:
        gauges = {gauge for each in MEASURES.values() for gauge in each.gauges}
        trial = Trial(variant.start(), Monitoring(gauges, counts_updates=True))
        for measure in (each for each in MEASURES.values() if each.kind != "word"):
            assert not re.search("nan|inf", measure.text(measure.average([measure.read(trial)])))


def test_runs_that_never_solve_are_counted():
    solved_at = MEASURES["solved-at"]
    assert solved_at.average([10, 20, math.inf]) == 20
    assert solved_at.text(solved_at.average([10, math.inf, math.inf])) == "never"


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("of = 'near', about = 79, within = 0.2", True),
        ("of = 'near', about = 79", False),
        ("above = 79", True),
        ("above = 79, within = 1", False),
        ("below = 90", False),
        ("below = 'shortest'", False),
        ("trend = 'rising', within = 18", True),
        ("trend = 'rising', within = 19", False),
        ("trend = 'falling'", False),
        ("trend = 'falling', of = ['far', 'near']", True),
        ("trend = 'level', within = 19", True),
        ("trend = 'level'", False),
    ],
)
def test_a_false_claim_is_refuted(mine, claim, holds):
    part = replace(mine('about = "closed-form", within = 0.01', claim), seeds=1)
    assert (lessons.refutations(part) == []) == holds


# An instructor's file


def test_paragraphs_are_joined_and_formulas_are_kept(mine):
    part = mine('"A corridor."', '"""\nOne\ntwo\nthree:\n    a = b\n    c = d\n\nFour\nfive.\n"""')
    assert part.text == "One two three:\n    a = b\n    c = d\n\nFour five."


def test_a_world_file_is_found_beside_the_lesson(mine, tmp_path):
    (tmp_path / "bend.toml").write_text('map = """\nS#\n.G\n"""\nalpha = 0.5\nseed = 4\n')
    run = mine('map = "S..G"', 'world = "bend.toml"').variants[0].start(2)
    assert run.task.maze.lines == ("S#", ".G")
    assert (run.settings.alpha, run.settings.seed) == (0.5, 6)


def test_a_variant_beats_its_part(mine):
    near, far = mine("gamma = 0.9", "episodes = 7, world = 'cliff'").variants
    assert (near.task().settings.episodes, near.task().maze.shape) == (7, (4, 12))
    assert (far.task().settings.episodes, far.task().maze.shape) == (300, (1, 4))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"Mine"', "Mine", "2:9: this is not valid TOML. Invalid value"),
        ('"Mine"', "[" * 5000, "too big"),
        ('title = "Mine"', "", "title is missing"),
        ('"Mine"', '"\\u001b[2J"', "title holds the control character"),
        ("[[part]]", "[part]", "[[double brackets]]"),
        ("question", "qestion", "part 1: unknown key 'qestion'. Did you mean question?"),
        ('"A corridor."', '" "', "part 1: text is empty"),
        ("answer = 1", 'answer = "79.1"', "part 1: answer must be a whole number"),
        ("answer = 1", "answer = true", "part 1: answer must be a whole number"),
        ("answer = 1", "answer = 0", "part 1: answer is out of range. Use a number from 1 to 2"),
        ('["79.1", "98"]', '["79.1"]', "part 1: choices: there must be 2 to 6, not 1"),
        ('["79.1", "98"]', "[79.1, 98]", "part 1: choices must be text"),
        ("seeds = 3", 'view = "valeu"', "part 1: unknown view 'valeu'. Did you mean value?"),
        ('["learned-value"', '["lerned-value"', "part 1: unknown measure 'lerned-value'. Did"),
        ("episodes = 300", "episods = 300", "part 1: episods: no such setting. Did you mean"),
        ("episodes = 300", "episodes = [1, 2]", "part 1: 'episodes' must be one value"),
        ("gamma = 1", "gamma = 2", "part 1: variant 2: gamma: 2 is past the limit"),
        ("gamma = 1", "wind = 0.1, slip = 0.1", "part 1: variant 2: wind: cannot be used"),
        ("gamma = 1", "gamma = 1, step-reward = 1", "variant 2: The value is unbounded"),
        ('"far"', '"near"', "variant 2: there is already a variant called 'near'"),
        ('"far"', '"far too long to be a label"', "variant 2: label has 26 characters"),
        ('{ label = "far", gamma = 1 }', "1", "part 1: each variant must be a table"),
        ('"S..G"', '"S.?G"', "part 1: map:1:3"),
        ('map = "S..G"', 'world = "clif"', "clif: no such file or world"),
        ("seeds = 3", 'world = "cliff"', "part 1: it has both a world and a map"),
        ('map = "S..G"', 'world = "gym:os:Taxi-v4"', "never loads code"),
        ("within = 0.01", "of = 'nera'", "claim 1: unknown variant 'nera'. Did you mean near?"),
        ("within = 0.01", "above = 1", "claim 1: give exactly one of"),
        ("within = 0.01", "within = nan", "claim 1: within must be a finite number"),
        ('about = "closed-form"', "trend = 'rising', of = 'far'", "claim 1: a trend needs two"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named_with_its_place(mine, old, new, complaint):
    with pytest.raises(QmazeError, match=r"mine\.toml[:\d]*: ") as caught:
        mine(old, new)
    assert complaint in str(caught.value)


def test_a_lesson_never_loads_code(mine, tmp_path):
    rule, ran = tmp_path / "rule.py", tmp_path / "ran"
    rule.write_text(f"open({str(ran)!r}, 'w')")
    with pytest.raises(QmazeError, match="variant 2: algo: this file never loads code"):
        mine("gamma = 1", f"algo = '{rule}:Rule'")
    assert not ran.exists()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"\x89PNG\r\n", "binary file"), (b"a\0b", "binary file"), (b"#" * (2**21 + 1), "2 MB")],
    ids=["picture", "nulls", "huge"],
)
def test_a_file_that_is_no_lesson_is_refused(tmp_path, content, complaint):
    (tmp_path / "odd.toml").write_bytes(content)
    with pytest.raises(QmazeError, match=rf"odd\.toml.*{complaint}"):
        lessons.load(str(tmp_path / "odd.toml"))


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(QmazeError, match="this is a folder"):
        lessons.load(str(tmp_path))


@pytest.mark.parametrize("stage", ['map = "S#\\n#G"', 'world = "corner.txt"'])
def test_a_map_is_read_with_the_moves_that_are_used_on_it(tmp_path, stage):
    (tmp_path / "corner.txt").write_text("S#\n#G")
    path, text = tmp_path / "mine.toml", MINE.replace('map = "S..G"', stage)
    path.write_text(text.replace("episodes = 300", 'moves = "king"'))
    assert lessons.load(str(path)).parts[0].variants[0].task().mdp.shortest == 1
    path.write_text(text)
    with pytest.raises(QmazeError, match="cannot be reached"):
        lessons.load(str(path))


def test_a_mistake_is_given_its_line(mine):
    with pytest.raises(QmazeError, match=r"mine.toml:11:1: part 1: seeds"):
        mine("seeds = 3", "seeds = 0")


def test_a_lessons_map_is_offered_no_flags(mine):
    with pytest.raises(QmazeError, match=r"toml:10:1: .*no goal. Mark it with G.$"):
        mine("S..G", "S...")
