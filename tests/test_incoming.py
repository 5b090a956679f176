"""What terminals send: a reply is never a key, however it is split."""

import subprocess
import time
from itertools import combinations

import pytest
from textual import events

from tests.support.terminal import ESCAPE, QMAZE, count, launch
from tui.style.theme import ANSI, MONO, PALETTE, Theme
from tui.terminal.incoming import Incoming
from tui.terminal.keyboard import messages_of

REPLIES = [
    "\x1b[24;80R",
    "\x1b]11;rgb:0c0c/0c0c/0c0c\x1b\\",
    "\x1b]10;rgb:ffff/ffff/ffff\x07",
    "\x1b[?62;22c",
    "\x1b[>0;10;1c",
    "\x1b[?64;1;2;6;9;15;16;17;18;21;22;28;29c",
    "\x1bP>|tmux 3.4\x1b\\",
    "\x1b[?2026;2$y",
    "\x1b[57441;2u",
    "\x1b[99999999999u",
]


def keys(pieces, gap, owed=False):
    """The keys that are heard, when the pieces come this many seconds apart."""
    incoming, sent = Incoming(), []
    for number, piece in enumerate([*pieces, *[""] * int(10 / gap)]):
        for tick in range(3):
            now = (number + tick / 3) * gap
            sent += incoming.feed("" if tick else piece, now, reply_owed=owed)
    heard = (message for each in sent for message in messages_of(each))
    return [each.key for each in heard if isinstance(each, events.Key)]


@pytest.mark.parametrize("sent", ["\x1b[P", "\x1b[Q", "\x1b[S", "\x1bOd", "\x1bOk", "\x1bOm"])
def test_a_rare_key_is_never_heard_as_several(sent):
    assert len(keys([sent], 1)) == 1


@pytest.mark.parametrize("reply", REPLIES)
def test_a_reply_is_never_a_key(reply):
    for first, second in combinations(range(1, len(reply) + 1), 2):
        pieces = "s" + reply[:first], reply[first:second], reply[second:] + "q"
        assert keys(pieces, 0.3, owed=True) == ["s", "q"]
        # An ESC that comes alone and unasked for can only be taken for the key; its rest is not.
        assert keys(pieces, 0.3) == ["s", *["escape"] * (first == 1), "q"]


@pytest.mark.parametrize(
    ("pieces", "heard"),
    [
        (["\x1b"], "escape"),
        (["\x1b\x1b[A\x1bOB"], "escape up down"),
        (["\x1br"], "escape r"),
        (["\x1b", "[", "["], "escape left_square_bracket left_square_bracket"),
        (["\x1b", "]"], "escape right_square_bracket"),
        (["\x1b]11;r", "\x1b[5;5R", "gb:0/0/0\x07s"], "s"),
        (["\x1b[1089;5u"], "ctrl+c"),
        (["\x1b]11;rgb:0c", "\x03"], "ctrl+c"),
        (["\x1b[200~q\x1b[A", "q\x1b[201~s"], "s"),
    ],
)
def test_keys_are_still_keys(pieces, heard):
    assert keys(pieces, 0.3) == heard.split()


@pytest.mark.slow
def test_the_real_app_sits_still_through_replies_and_a_resize_with_no_pixels(tmp_path):
    with launch(tmp_path) as app:
        app.send("ss")
        for reply in *REPLIES, "\x1b[48;24;80;0;0t", "\x1b[<35;10;10M", "\x1b[?2048;2$y":
            app.send(reply[:4])
            time.sleep(0.15)
            app.send(reply[4:])
        app.send("s")
        app.wait_for("step 3")
        assert "seed 0" in app.text() and count(app, "step") == 3
        app.send("\x13my\x1b[57441;2u_run.qmaze\r")
        app.wait_for("--resume my_run.qmaze")
        app.send("\x1b[1089;5u")
        assert app.wait_exit(10) == 0
        assert not any(mode in app.raw() for mode in (b"?1016h", b"?2048h", b"\x1b[>"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key", "shows"), [("?", "Train, or pause"), ("w", "A generated maze"), ("o", "max-steps")]
)
def test_a_dialog_shows_every_time_that_it_is_opened(tmp_path, key, shows):
    with launch(tmp_path) as app:
        for _ in range(3):
            app.send(key)
            app.wait_for(shows)
            app.send(ESCAPE)
            app.wait_for("Watch it learn")


@pytest.mark.parametrize(
    ("term", "depth"),
    [
        ("vte-256color", PALETTE),
        ("wezterm", PALETTE),
        ("foot", PALETTE),
        ("xterm", ANSI),
        ("vt100", MONO),
    ],
)
def test_colours_follow_the_terminal(monkeypatch, term, depth):
    monkeypatch.setenv("TERM", term)
    for name in "COLORTERM", "NO_COLOR":
        monkeypatch.delenv(name, raising=False)
    assert Theme.detect().depth == depth


@pytest.mark.parametrize(
    ("env", "ascii"),
    [
        ({"LANG": "C.UTF-8", "PYTHONIOENCODING": "cp1250"}, True),
        ({"LC_CTYPE": "UTF-8"}, False),
        ({"LANG": "C"}, True),
        ({"LANG": "xx_XX.UTF-8"}, False),
    ],
)
def test_characters_follow_the_stream(tmp_path, env, ascii):
    done = subprocess.run([QMAZE, "solve"], env=env, capture_output=True, check=True)
    assert done.stdout.isascii() == ascii
    with launch(tmp_path, env={"LANG": None, **env}) as app:
        assert app.raw().isascii() == ascii


def test_escape_is_not_held_up_while_answers_keep_coming():
    incoming = Incoming()
    sent = ["\x1b", *["\x1b[1;1R", ""] * 3]
    heard = [x for k, text in enumerate(sent) for x in incoming.feed(text, k / 30, reply_owed=True)]
    assert heard.count("\x1b") == 1
