"""`qmaze play` without a screen, a teacher's own levels, and the file of stars."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from engine.game import campaign
from tui.cli.main import main
from tui.state.scores import Best, Scores

MINE = """\
title = "[bold]Mine"
kind = "tune"
brief = "Make it wait."
map = "A.S.....G"
tiles.A = { kind = "trap", reward = 1 }

[settings]
goal-reward = 10
step-reward = 0
gamma = 0.4
epsilon-decay = 1
episodes = 300

[knobs]
gamma = [0.2, 0.4, 0.9]

[goal]
say = "take the shortest route"
claim = [{ measure = "found-shortest", about = 1 }]
"""
RULE = MINE.replace('"tune"', '"rule"\nstarter = "theirs.py"\npatience = 1').replace(
    "[knobs]\ngamma = [0.2, 0.4, 0.9]\n", ""
)
STARTER = campaign.load("know-thyself").starter.read_text()


@pytest.fixture
def play(capfd):
    return lambda *words: (main(["play", *words]), *capfd.readouterr())


def verdict(play, *words):
    status, out, err = play(*words, "--json")
    assert status == 0, err
    return json.loads(out)


def test_the_list_has_each_level_with_the_players_stars(play):
    Scores().record("quitter", Best(2, 5, "trap-reward=-30"))
    first, second, *_ = verdict(play, "--list")["levels"]
    assert (first["name"], first["kind"], first["title"]) == ("carrot", "pay", "The carrot")
    assert (first["stars"], second["stars"]) == (0, 2)


def test_an_answer_is_judged_however_it_is_typed(play):
    start = verdict(play, "quitter", "--answer", "")
    assert (start["stars"], start["passes"]) == (0, 0) and "trap" in start["why"]
    won = verdict(play, "1-2", "--solution")
    assert (won["stars"], won["passes"], won["why"]) == (3, 20, "")
    shared = f"qmaze play quitter --answer '{won['answer']}'"
    for text in shared, won["answer"].upper().replace("=", " = ").replace("P-R", "P_R"):
        assert verdict(play, "quitter", "--answer", text) == won
    assert not Scores().best


def test_the_seed_picks_the_judges(play):
    whys = {verdict(play, "edge", "--answer", "", "--seed", seed)["why"] for seed in ("0", "50")}
    assert len(whys) == 2


@pytest.mark.parametrize(
    ("name", "answer", "rule"),
    [
        ("edge", "epsilon=0", "is not allowed in this level. It takes algo="),
        ("edge", "algo=mine.py:Mine", "algo is one of q-learning"),
        ("carrot", "goal-reward=7", "one of -10, -1, 0, 1, 10"),
        ("carrot", "goal-reward=1 goal-reward=10", "Keep one"),
        ("carrot", "file=mine.py", "takes no file"),
        ("railing", "wall=3,0", "Only plain floor"),
        ("railing", "wall=99,0", "Only plain floor"),
        ("railing", "wall=2", "a place is ROW,COL"),
        ("railing", "wall=0,5 wall=1,5 wall=2,5", "shut off a goal"),
        ("railing", " ".join(f"wall=0,{col}" for col in range(5)), "only 4"),
        ("relay", "walk=" + "R" * 29, "only 25 moves"),
        ("relay", "walk=RX", "U, D, L and R"),
        ("casino", "file=nothing.py", "no file"),
        ("carot", "", "Did you mean"),
    ],
)
def test_an_answer_that_breaks_a_rule_is_refused_with_the_rule(play, name, answer, rule):
    status, out, err = play(name, "--answer", answer)
    assert (status, out) == (2, "") and rule in err


def test_homework_needs_no_solution(play):
    Path("mine.toml").write_text(MINE.replace("\n", "\r\n"), "utf-8-sig")
    assert verdict(play, "mine.toml", "--answer", "")["stars"] == 0
    assert play("mine.toml", "--answer", "gamma=0.9")[1].startswith("[bold]Mine  ★★★")
    assert "no stored solution" in play("mine.toml", "--solution")[2]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"tune"', '"tuna"', "mine.toml:2:"),
        ("0.2, 0.4, 0.9", "0.2, 0.9", "mine.toml:15:"),
        ("0.2, 0.4, 0.9", "0.2, 0.4, 7", "mine.toml:15:"),
        ("episodes = 300", "epsodes = 300", "mine.toml:12:"),
        ("episodes = 300", 'algo = "evil.py:Evil"', "never loads code"),
        ("gamma = [0.2, 0.4, 0.9]", 'algo = ["q-learning", "evil.py:Evil"]', "never loads code"),
        ('"found-shortest"', '"greedy-value"', "cannot judge them"),
        ('"found-shortest"', '"shortst"', "mine.toml:19:"),
        ("map =", 'solution = "gamma=0.5"\nmap =', "mine.toml:4:"),
        ("map =", "walk = 5\nmap =", "a tune level has none"),
    ],
)
def test_a_mistake_in_a_level_is_reported_with_its_place(play, old, new, told):
    Path("evil.py").write_text("open('ran', 'w')")
    Path("mine.toml").write_text(MINE.replace(old, new))
    status, _, err = play("mine.toml", "--answer", "")
    assert status == 2 and told in err
    assert not Path("ran").exists()


def test_someone_elses_python_runs_only_when_trusted(play):
    Path("mine.toml").write_text(RULE)
    Path("theirs.py").write_text(f"{STARTER}\nopen('ran', 'w')")
    status, _, err = play("mine.toml", "--answer", "")
    assert status == 2 and "theirs.py" in err and not Path("ran").exists()
    assert not verdict(play, "mine.toml", "--answer", "", "--trust")["error"]
    assert Path("ran").exists()


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("future = 1 / 0", "ZeroDivisionError"),
        ("future = = 1", "SyntaxError"),
        ("while True: pass", "endless loop"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_a_fault_in_a_rule_shows_its_line(play, line, told):
    Path("mine.toml").write_text(RULE)
    Path("theirs.py").write_text(STARTER)
    Path("hw.py").write_text(text := STARTER.replace("future = max(q)", line))
    found = verdict(play, "mine.toml", "--answer", "file=hw.py")
    assert found["error"] and found["stars"] == 0 and told in found["why"]
    assert f"hw.py:{text[: text.index(line)].count(chr(10)) + 1}" in found["why"]


def test_a_rule_that_only_inherits_the_answer_does_not_pass(play):
    Path("hw.py").write_text("import engine\nclass Mine(engine.ExpectedSarsa): ...\nprint('hi')")
    assert "yourself" in verdict(play, "know-thyself", "--answer", "file=hw.py")["why"]


def test_sessions_at_once_lose_no_stars():
    sessions = [Scores() for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: sessions[n].record(f"level {n}", Best(1, n, "")), range(8)))
    sessions[0].record("level 3", Best(3, 9, "better"))
    sessions[1].record("level 3", Best(2, 1, "worse"))
    assert len(Scores().best) == 8 and Scores().of("level 3").answer == "better"


@pytest.mark.parametrize(
    "damage", ["", "[1]", '{"format": "qmaze-progress", "version": 1, "levels": {"a": 3}}']
)
def test_a_damaged_file_is_set_aside_with_a_message(play, damage):
    (path := Scores().path).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(damage)
    assert "set aside" in play("--list")[2]
    assert [each.read_text() for each in path.parent.glob("progress*")] == [damage]


def test_a_later_versions_file_is_left_alone():
    (path := Scores().path).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(later := '{"format": "qmaze-progress", "version": 2}')
    (scores := Scores()).record("carrot", Best(3, 1, ""))
    assert path.read_text() == later and "later qmaze" in scores.problem
