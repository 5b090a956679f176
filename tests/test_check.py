"""Marking: every right way passes, the classic wrong ways fail by name, and mishaps stay put."""

import csv
import json
import os
import re
from pathlib import Path

import pytest

import engine
from engine.analysis.checking import REFERENCES
from engine.analysis.checking.feedback import MISTAKES
from tui.cli.main import main

TEMPLATE = """
import math, random
import numpy as np
from engine import *

class Rule(Learner):
    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.first, self.seen, self.z, self.t = self.epsilon, {{}}, {{}}, 0
        self.two, self.path = np.zeros((2, len(table.q), 4)), []

    def learn(self, s, a, r, s2, a2, terminated):
        q, gamma, alpha, e = self.table.q, self.gamma, self.alpha, self.epsilon
        live, best, write = not terminated, max(q[s2]), self.table.update
        def toward(future): write(s, a, r + live * gamma * future, alpha)
{}

    def end_episode(self):
        q, write = self.table.q, self.table.update
{}
"""
DOUBLE = """
i = {coin}
pick, judge = self.two[{pick}, s2], self.two[{judge}, s2]
self.two[i, s, a] += alpha * (r + live * gamma * judge[pick.argmax()] - self.two[i, s, a])
write(s, a, {shown}, 1)"""
TRACES = """
delta, greedy = r + live * gamma * {future} - q[s][a], q[s2][a2] == best
self.z[s, a] = {trace}
for (x, y), z in self.z.items():
    write(x, y, q[x][y] + alpha * delta * z, 1)
    self.z[x, y] *= {fade}"""
DYNA = """
toward(best)
self.t += 1
self.seen{keep}
for _ in range(self.planning):
    (s, a), (r, s2, live, when) = {pick}
    write(s, a, r + {bonus} + live * gamma * max(q[s2]), alpha)"""
RETURNS = """
total, moves = 0, [each[:2] for each in self.path]
for t, (s, a, r) in reversed(list(enumerate(self.path))):
    total = r + self.gamma * total
    if {visit}:
        self.seen.setdefault((s, a), []).append(total)
        write(s, a, np.mean(self.seen[s, a]), 1)
self.path = []"""
N_STEP = """
def update(n):
    rewards = sum(gamma**k * each[2] for k, each in enumerate(self.path))
    write(*self.path.pop(0)[:2], rewards + gamma**n * live * q[s2][a2], alpha)
self.path.append((s, a, r))
self.flush = update
if len(self.path) == {n}: update({n})"""
FLUSH = "while self.path: self.flush(len(self.path))"
ACTOR = """
v = self.two[0, :, 0]
delta, pi = r + live * gamma * v[s2] - v[s], np.exp(q[s]) / np.exp(q[s]).sum()
v[s] += alpha * delta
for b in range(4): write(s, b, q[s][b] + 0.1 * {scale} * delta * ((a == b) - pi[b]), 1)
self.t += 1"""


def double(coin="random.random() < 0.5", pick="i", judge="1 - i", shown="self.two[:, s, a].mean()"):
    return DOUBLE.format(coin=f"int({coin})", pick=pick, judge=judge, shown=shown)


def traces(future="q[s2][a2]", trace="1", fade="gamma * self.lambda_", end="self.z = {}"):
    return TRACES.format(future=future, trace=trace, fade=fade), end


def dyna(keep="[s, a] = r, s2, live, self.t", pick="random.choice([*self.seen.items()])", bonus=0):
    return DYNA.format(keep=keep, pick=pick, bonus=bonus)


def returns(visit):
    return "self.path.append((s, a, r))", RETURNS.format(visit=visit)


def source(learn, end="pass"):
    parts = learn if isinstance(learn, tuple) else (learn, end)
    return TEMPLATE.format(*("\n".join(" " * 8 + x for x in part.splitlines()) for part in parts))


def rule(learn):
    namespace = {"__name__": "homework"}
    exec(source(learn), namespace)
    return namespace["Rule"]


OWN_Q = """
own = self.two[0]
own[s, a] += alpha * (r + live * gamma * own[s2, a2] - own[s, a])
write(s, a, own[s, a], 1)"""
SHARED = "toward(sum((e / 4 + (1 - e) * (v == best) / {}) * v for v in q[s2]))"
RIGHT = [
    ("q-learning", "toward(best)"),
    ("q-learning", "write(s, a, (1 - alpha) * q[s][a] + alpha * (r + live * gamma * best), 1)"),
    ("q-learning", "write(s, a, np.float32(r + live * gamma * best), np.float32(alpha))"),
    ("sarsa", "write(s, a, r if a2 == -1 else r + gamma * q[s2][a2], alpha)"),
    ("sarsa", OWN_Q),
    ("expected-sarsa", SHARED.format("q[s2].count(best)")),
    ("expected-sarsa", "toward(np.dot(self.policy(s2), q[s2]))"),
    ("double-q", double()),
    ("double-q", double("np.random.randint(2)", shown="self.two[:, s, a].sum()")),
    ("double-q", double("self.random.below(2)", shown="self.two[0, s, a]")),
    ("dyna-q", dyna()),
    ("dyna-q-plus", dyna(bonus="0.001 * math.sqrt(self.t - when)")),
    ("dyna-q-plus", dyna(bonus="0.001 * math.sqrt(self.t - when + 1)")),
    ("sarsa-lambda", traces()),
    ("sarsa-lambda", traces(trace="self.z.get((s, a), 0) + 1")),
    ("q-lambda", traces("best", fade="gamma * self.lambda_ * greedy")),
    ("monte-carlo", returns("(s, a) not in moves[:t]")),
    ("n-step-sarsa", (N_STEP.format(n=4), FLUSH)),
    ("actor-critic", (ACTOR.format(scale=1), "pass")),
    ("actor-critic", (ACTOR.format(scale="gamma**self.t"), "self.t = 0")),
]
WRONG = [
    ("q-learning", "write(s, a, r + gamma * best, alpha)", "bootstraps-past-end"),
    ("q-learning", "write(s, a, r + (r != 100) * gamma * best, alpha)", "end-by-reward"),
    ("q-learning", "write(s, a, r + live * best, alpha)", "no-gamma"),
    ("q-learning", "write(s, a, r + live * gamma * best, 1)", "no-alpha"),
    ("q-learning", "write(s, a, r + live * 0.9 * best, alpha)", "own-gamma"),
    ("q-learning", "toward(max(0, best))", "max-from-zero"),
    ("q-learning", "write(s2, a, r + live * gamma * best, alpha)", "wrong-cell"),
    ("q-learning", "q[s][a] += alpha * (r + live * gamma * best - q[s][a])", "direct-write"),
    ("q-learning", "write(s, a, q[s][a] + r + live * gamma * best, alpha)", "no-old-value"),
    ("sarsa", "toward(best)", "max-in-sarsa"),
    ("sarsa", "toward(q[s2][a])", "uses-same-action"),
    ("sarsa", "toward(q[s2][self.choose(s2)])", "picks-again"),
    ("sarsa", "write(s, a, r + gamma * q[s2][a2], alpha)", "bootstraps-past-end"),
    ("sarsa", "toward(q[s2][a2] if a2 else 0)", "action-zero"),
    ("sarsa-lambda", traces(trace="self.z.get((s, a), 0) + 1", end="pass"), "traces-not-cleared"),
    ("dyna-q-plus", dyna(bonus="0.001 * (self.t - when)"), "no-root"),
    (
        "n-step-sarsa",
        (N_STEP.format(n=4).replace("gamma**n", "gamma"), FLUSH),
        "gamma-not-to-the-n",
    ),
    ("sarsa", "pass", "no-update"),
    ("sarsa", "nonsense", "raised"),
    ("expected-sarsa", SHARED.format(1), "ties-counted-twice"),
    (
        "expected-sarsa",
        "toward(self.first * np.mean(q[s2]) + (1 - self.first) * best)",
        "stale-epsilon",
    ),
    ("double-q", double(judge="i"), "judges-own-pick"),
    ("double-q", double(pick="1 - i"), "max-of-other"),
    ("double-q", double("random.random() < 0.8"), "unfair-coin"),
    ("double-q", "self.t += 1" + double("self.t % 2"), "unfair-coin"),
    ("dyna-q", dyna(pick="(s, a), self.seen[s, a]"), "replays-one-move"),
    ("dyna-q", dyna(pick="[*self.seen.items()][0]"), "replays-one-move"),
    ("dyna-q", dyna(keep=".setdefault((s, a), (r, s2, live, 0))"), "stale-model"),
    ("dyna-q-plus", dyna(), "no-bonus"),
    ("sarsa-lambda", traces(end="pass"), "traces-not-cleared"),
    ("sarsa-lambda", traces(fade="self.lambda_"), "trace-decay"),
    ("q-lambda", traces("best"), "never-cuts"),
    ("monte-carlo", returns("True"), "every-visit"),
    ("monte-carlo", returns("(s, a) not in moves[t + 1 :]"), "last-visit"),
    ("n-step-sarsa", (N_STEP.format(n=3), FLUSH), "wrong-n"),
]
SEEDS = range(int(os.environ.get("CHECK_SEEDS", 2)))


@pytest.mark.parametrize(("reference", "learn"), RIGHT, ids=[each[0] for each in RIGHT])
def test_any_right_way_passes(reference, learn):
    for seed in SEEDS:
        assert (marks := engine.check(rule(learn), reference, seed)), (seed, marks)


@pytest.mark.slow
@pytest.mark.parametrize(("reference", "learn", "name"), WRONG, ids=[each[2] for each in WRONG])
def test_a_classic_wrong_way_fails_by_name(reference, learn, name):
    for seed in SEEDS:
        marks = engine.check(rule(learn), reference, seed)
        assert not marks and [*marks.mistakes][:1] == [name], (seed, marks)


@pytest.mark.slow
@pytest.mark.parametrize("reference", REFERENCES)
def test_a_built_in_rule_passes_but_not_as_anyone_elses_work(reference):
    ours = engine.learners.BUILT_IN[reference].rule

    class Calling(ours):
        def learn(self, *step):
            super().learn(*step)

    assert engine.check(ours, reference).passed
    assert not engine.check("sarsa" if reference == "q-learning" else "q-learning", reference)
    for copy in type("Heir", (ours,), {"__module__": "homework"}), Calling:
        assert [*engine.check(copy, reference).mistakes] == ["not-own-work"]
    assert {each.mistake for each in REFERENCES[reference].wrong} <= MISTAKES.keys()


def test_the_feedback_has_the_transition_their_number_and_the_right_one():
    marks = engine.check(rule("write(s, a, r + gamma * best, alpha)"))
    assert marks.score == 6
    numbers = re.findall(r"-?[\d.]*\d", marks.feedback.replace("−", "-").partition("At S")[2])
    _, _, reward, _, _, alpha, gamma, _, *row, _, _, old, theirs = map(float, numbers[:16])
    assert theirs == pytest.approx(old + alpha * (reward + gamma * max(row) - old), abs=1e-3)
    assert float(numbers[-1]) == pytest.approx(old + alpha * (reward - old), abs=1e-3)


def test_which_monte_carlo_is_wanted_can_be_said():
    assert engine.check(rule(returns("True")), "monte-carlo", every_visit=True)


SARSA = source("toward(q[s2][a2])")
CLASS = {
    "ada": (f"import helper\nassert helper.NAME == 'ada'\nprint('noise')\n{SARSA}", []),
    "bo": (f"import helper\nassert helper.NAME == 'bo'\n{SARSA}class Other(Learner): pass", []),
    "=cy": (source("toward(best)"), ["max-in-sarsa"]),
    "syntax": ("def (", ["does-not-load"]),
    "import": ("from engine import Sarsa", ["does-not-load"]),
    "asks": ("input()", ["does-not-load"]),
    "loop": (source("while True: pass"), ["timed-out"]),
    "exit": (source("raise SystemExit(0)"), ["raised"]),
    "dies": ("import os\nos._exit(0)", ["crashed"]),
    "copies": ("import sys\nsys.path.insert(0, '../=cy')\nfrom hw import Rule", ["not-own-work"]),
    "absent": (None, ["does-not-load"]),
}


def test_a_class_is_marked_in_order_and_each_mishap_costs_only_its_student(capfd):
    for name, (text, _) in CLASS.items():
        if text:
            Path(name).mkdir()
            Path(name, "helper.py").write_text(f"NAME = {name!r}")
            Path(name, "hw.py").write_text(text)
    files = [f"{name}/hw.py" for name in CLASS]
    flags = "--as SARSA --timeout 4 --json --csv marks.csv --gradescope results.json"
    assert main(["check", *files, *flags.split()]) == 1
    out, err = capfd.readouterr()
    results = json.loads(out)["results"]
    assert "no sandbox" in err and "noise" not in err
    assert [(x["file"], x["mistakes"], x["passed"]) for x in results] == [
        (file, mistakes, not mistakes)
        for file, (_, mistakes) in zip(files, CLASS.values(), strict=True)
    ]
    assert "hw.py:16: it took over 4 s" in results[6]["feedback"]
    rows = list(csv.DictReader(Path("marks.csv").read_text().splitlines(keepends=True)))
    assert [(x["file"], x["score"]) for x in rows[1:3]] == [("bo/hw.py", "7"), ("'=cy/hw.py", "0")]
    sheet = json.loads(Path("results.json").read_text())
    assert sheet["score"] == sum(each["score"] for each in sheet["tests"]) == 14


def test_one_file_gets_its_feedback_and_its_prints(capfd):
    Path("rule.py").write_text(f"print('hello')\n{SARSA}")
    assert main(["check", "rule.py:Rule", "--as", "sarsa"]) == 0
    assert "hello" in capfd.readouterr().err
    assert main(["check", "rule.py"]) == 1
    assert "uses Q(S′, A′)" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("*/hw.py", "no file */hw.py"),
        ("rule.py --as sarsas", "Did you mean sarsa?"),
        ("rule.py --as prioritized-sweeping", "cannot be checked"),
        ("rule.py --timeout 0", "--timeout"),
        ("rule.py --csv rule.py", "would be lost"),
    ],
)
def test_bad_input(qmaze, words, told):
    Path("rule.py").write_text(SARSA)
    status, _, err = qmaze("check", words)
    assert status == 2 and told in err
