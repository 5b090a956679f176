"""Maze and world files: every form, however it was saved, and a message for every mistake."""

import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine import Maze, QmazeError
from engine.loading import load_world, save_world
from engine.worlds.built_in import BUILT_IN_WORLDS
from tests.test_run import RULES

QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)
OPEN = ("S####", "..#..", "#...G")
RISKY = ("S.T", "...", "T.G")
WALLED = ("#####", "#S..#", "###.#", "#G..#", "#####")
DRAWING = "+--+--+\n|S    |\n+--+  +\n|G    |\n+--+--+\n"
MAP = 'map = """\nS.#\n..G\n"""\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mazes")


@pytest.fixture(scope="module")
def read(folder):
    def read(text, legend=None, name="mine.txt"):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_world(folder / name, legend)

    return read


def written(lines, symbols, ours="#.SG"):
    return "\n".join(lines).translate(str.maketrans(ours, symbols)) + "\n"


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


GRIDS = {
    "qmaze symbols": (written(OPEN, "#.SG"), OPEN),
    "mazelib": (written(WALLED, "# SE"), WALLED),
    "A-to-B": (written(OPEN, "# AB"), OPEN),
    "Pac-Man": (written(WALLED, "% P."), WALLED),
    "FrozenLake": (written(RISKY, "FH", ".T"), RISKY),
    "MushroomRL": (written(RISKY, "*", "T"), RISKY),
    "0/1 matrix": (written(OPEN, "10SF"), OPEN),
    "first open cell": (written(OPEN, "1000"), OPEN),
}
FORMS = {**GRIDS, "room to room": (DRAWING, WALLED)}
SAVINGS = {
    "clean": str,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "no last newline": lambda text: text[:-1],
    "blank lines": lambda text: f"\n\n{text}\n \n",
    "lower case": str.lower,
    "trimmed": each_line(str.rstrip),
    "tab indent": each_line(lambda line: "\t" + line),
    "title": lambda text: "My maze, week 3\n=======\n\n" + text,
    "title as wide as the grid": lambda text: "Maze1\n" + text,
    "markdown": lambda text: f"```text\n{text}```\n",
}
SEPARATINGS = {
    **{repr(between): each_line(between.join) for between in (" ", ",", ", ", ";", "\t")},
    "quoted": each_line(lambda line: ",".join(f'"{each}"' for each in line)),
    "spare column": each_line(lambda line: ";".join(line) + ";"),
    "sheet": lambda text: "sep=,\nHomework,,\n,,\n" + each_line(",".join)(text) + ",,\n",
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_the_same_however_it_is_saved(read, form, saving):
    text, lines = FORMS[form]
    world = read(SAVINGS[saving](text))
    assert world.maze.lines == lines
    assert form in world.note


@pytest.mark.parametrize("separating", SEPARATINGS)
@pytest.mark.parametrize("form", GRIDS)
def test_a_form_reads_the_same_whatever_is_between_its_cells(read, form, separating):
    text, lines = GRIDS[form]
    assert read(SEPARATINGS[separating](text)).maze.lines == lines


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("  #B \nA ## \n     \n", ("..#G.", "S.##.", ".....")),
        ("A# \n\n #B\n", ("S#.", "...", ".#G")),
        ("S.#\n   \n#.G\n", ("S.#", "...", "#.G")),
        ("  S.# \n  ..G  \n", ("S.#", "..G")),
        ("S.#\n\n...\n\n#.G\n", ("S.#", "...", "#.G")),
        ("  ##### \n  #S G# \n  ##### \n", ("#####", "#S.G#", "#####")),
        ("[[0, 1],\n [0, 0]]\n", ("S#", ".G")),
        ("0.000e+00 1.000e+00\n0.000e+00 0.000e+00\n", ("S#", ".G")),
        ("o---o---o\n| S     |\n|       |\no---o   o\n| G     |\no---o---o\n", WALLED),
        ("+  +--+\n|     |\n+--+  +\n", ("#S###", "#...#", "###G#")),
        ("+-+-+\n|   |\n+-+-+\n", ("#####", "#S.G#", "#####")),
    ],
)
def test_layouts(read, text, lines):
    assert read(text).maze.lines == lines


@pytest.mark.parametrize(
    ("text", "legend", "lines"),
    [
        ("a-w\nW-g\n", "wall=w,floor=-,start=a,goal=g", ("S.#", "#.G")),
        ("S. \nX.G\n", "wall=X, trap=space", ("S.T", "#.G")),
        ("10\n11\n", "wall=0,floor=1", ("S#", ".G")),
        ("S,█\nF,G\n", "floor=comma,floor=F,wall=█", ("S.#", "..G")),
    ],
)
def test_legends(read, text, legend, lines):
    world = read(text, legend)
    assert (world.maze.lines, world.flags) == (lines, ("--legend", legend))


@pytest.mark.parametrize("legend", ["", "wal=x", "wall", "wall=x,floor=x", "wall=x,y"])
def test_bad_legends(read, legend):
    with pytest.raises(QmazeError, match=r"^--legend: "):
        read("S.G", legend)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ": there is no grid"),
        ("..G", ": there is no start"),
        ("S..", ": there is no goal"),
        ("Title here\nS..\n.SG", ":3:2: second start (the first is at 2:1)"),
        ("%P..%", ":1:4: second goal"),
        ("S, 1, F", ":1:7: the goal cannot be reached"),
        ("STG", ":1:3: the goal cannot be reached"),
        ("..?\nS.G", ":1:3: unknown symbol '?'"),
        ("S.F\n#.G", ":1:3: unknown symbol 'F'"),
        ("S\x1b[2JG", r":1:2: unknown symbol '\x1b'"),
        ("NaN,0,1\n0,0,0\n0,0,0", ":1:1: unknown symbol 'NaN'"),
        ("0,,0\n0,0,0", ":1:3: an empty cell"),
        ("S..\n..\n..G", ":2:3: this row's length is 2"),
        ("00\n00\n\n00", ":3: a blank line splits"),
        ("A #  \n# # #\n    B", ": every second column is blank"),
        ("0 0 0 1 1 1\n0 1 0 1 0 1\n0 2 1 0 0 1\n0 3 1 0 0 1\n0 4 1 1 1 0", ":1: this is no grid"),
        ("+--+--+\n|S| G |\n+--+--+", ":2:2: 'S|' is neither"),
        (b"\x89PNG\0\0", ": this is a picture"),
        ("S.G".encode("utf-16"), ": this is a binary file, or text in UTF-16"),
        ("Café\nS.G".encode("latin-1"), ":1: this is a binary file, or text that is not UTF-8"),
        pytest.param("SG" + "." * 500, ": the maze is 1×502, which is past the limit", id="wide"),
        pytest.param(".\n" * 10**6, ": there are over 4,008 lines", id="tall"),
        pytest.param("." * 3 * 10**6, ": this is past the limit of 2 MB", id="heavy"),
    ],
)
def test_mistakes_are_named_and_placed(read, text, message):
    with pytest.raises(QmazeError) as refusal:
        read(text)
    assert "mine.txt" + message in str(refusal.value)


def test_the_largest_maze_is_read(read):
    lines = ("S" + "." * 500, *["." * 501] * 499, "." * 500 + "G")
    assert read("\n".join(lines)).maze.lines == lines


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes and /dev/zero")
def test_things_that_are_not_files(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for source, message in [
        (tmp_path, "is a folder"),
        (tmp_path / "pipe", "no grid"),
        ("/dev/zero", "limit of 2 MB"),
        ("\x1b[31m", r"^\\x1b\[31m: no such file"),
    ]:
        with pytest.raises(QmazeError, match=message):
            load_world(source)


@QUICK
@given(st.text('SG#.  01,;\t\n\n\n+-|o["=map', max_size=40))
def test_any_text_gives_a_playable_maze_or_a_message(read, text):
    with suppress(QmazeError):
        assert engine.make_task(read(text)).mdp.shortest > 0


def test_a_world_file(read):
    text = MAP + 'title = "Mine"\nstep_reward = -2\nMAX-STEPS = 9\npush = [0, -1, 0]\n'
    world = read("\ufeff" + text.replace("\n", "\r\n"), name="mine.toml")
    assert (world.title, world.maze) == ("Mine", Maze(("S.#", "..G"), (0, -1, 0)))
    assert world.settings == {"step_reward": -2.0, "max_steps": 9}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAP + "gama = 1", ":5:1: unknown key 'gama'. Did you mean gamma?"),
        (MAP + '"\\u001b" = 1', r": unknown key '\x1b'"),
        (MAP + "gamma = 2", ":5:1: gamma: 2 is past the limit"),
        (MAP + "gamma = ,", ":5:9: this is not valid TOML"),
        (MAP + "q-init = 1\nq_init = 2", ":6:1: q-init: this is set twice"),
        (MAP + "rows = 5", ":5:1: rows: this shapes a generated maze"),
        (MAP + 'algo = "x.py:Mine"', ":5:1: algo: a world file cannot load code"),
        (MAP + "wind = 0.1\nslip = 0.1", ":5:1: wind: cannot be used together"),
        (MAP + "[learning]\ngamma = 1", ":5:2: 'learning' is a section"),
        (MAP + "push = [0.5, 0, 0]", ":5:1: push: give a whole number"),
        (MAP + "push = [1]", ": push has 1 numbers, and the map has 3 columns"),
        ("gamma = 1\n" + MAP.replace("..G", ".?G"), ":4:2: unknown symbol '?'"),
        ('map = [\n  "S..",\n  ".SG",\n]', ":3:5: second start"),
        ("gamma = 1", ": there is no map"),
    ],
)
def test_mistakes_in_a_world_file(read, text, message):
    with pytest.raises(QmazeError) as refusal:
        read(text, name="mine.toml")
    assert "mine.toml" + message in str(refusal.value)


@st.composite
def mazes(draw):
    cols = draw(st.integers(1, 6))
    size = cols * draw(st.integers(2 if cols == 1 else 1, 5))
    rest = draw(st.text("...#GTC", min_size=size - 2, max_size=size - 2))
    text = "".join(draw(st.permutations("SG" + rest)))
    return Maze(tuple(text[at : at + cols] for at in range(0, size, cols)))


@QUICK
@given(mazes(), st.sampled_from(["saved.txt", "saved.toml"]))
def test_a_maze_reads_back_the_same_or_is_not_saved(folder, maze, name):
    task = engine.make_task(maze)
    if task.mdp.shortest is None:
        with pytest.raises(QmazeError, match="not saved: the goal cannot be reached"):
            save_world(task, folder / name)
    else:
        save_world(task, folder / name)
        assert load_world(folder / name).maze == maze


@pytest.mark.parametrize("name", [each for each in BUILT_IN_WORLDS if load_world(each).maze])
def test_a_saved_world_keeps_its_settings(tmp_path, name):
    task = engine.make_task(name, wind=0.125, alpha=1e-7, random_starts=True)
    save_world(task, tmp_path / "saved.toml")
    again = engine.make_task(tmp_path / "saved.toml")
    assert (again.maze, again.settings, again.auto) == (task.maze, task.settings, task.auto)


def test_only_chosen_settings_are_saved_and_never_code(tmp_path):
    save_world(engine.make_task(rows=5, gamma=0.5, algo=f"{RULES}:MyRule"), tmp_path / "saved.toml")
    assert load_world(tmp_path / "saved.toml").settings == {"gamma": 0.5}


def test_a_refused_save_leaves_the_old_file(tmp_path):
    (tmp_path / "old.txt").write_text("S.G")
    with pytest.raises(QmazeError, match=r"\.toml"):
        save_world(engine.make_task("windy"), tmp_path / "old.txt")
    assert (tmp_path / "old.txt").read_text() == "S.G"


def test_a_sheet_with_ones_for_walls_and_empty_cells_for_floor(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_text("S,,1,\n,,,\n1,1,,G\n")
    assert load_world(path).maze.lines == ("S.#.", "....", "##.G")


@pytest.mark.parametrize(
    ("rows", "moves"),
    [
        ("0000000 0101110 0101010 0101010 0111010 0000000", 13),
        ("0000000 0S01110 0101010 0101010 01110G0 0000000", 13),
        ("1110 0010 0011", 5),
        ("10111 11101 00001 11111", 9),
    ],
)
def test_where_zero_may_be_the_wall_it_asks(rows, moves):
    Path("maze.txt").write_text(rows.replace(" ", "\n"))
    with pytest.raises(engine.QmazeError, match="--legend wall=0,floor=1"):
        engine.load_world("maze.txt")
    assert engine.make_task(engine.load_world("maze.txt", "wall=0,floor=1")).mdp.shortest == moves


@pytest.mark.parametrize(
    "rows", ["11111 10001 10101 11111", "000000 011000 000000 000000", "01000 S111G 00000"]
)
def test_where_one_is_plainly_the_wall_it_does_not(rows):
    Path("maze.txt").write_text(rows.replace(" ", "\n"))
    assert "1 wall" in engine.load_world("maze.txt").note
