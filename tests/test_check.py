from pathlib import Path

import pytest

TEMPLATE = """
from engine import Learner

class Rule(Learner):
    def learn(self, s, a, r, s2, a2, terminated):
        q, gamma, alpha = self.table.q, self.gamma, self.alpha
        live = not terminated
        {}
"""


@pytest.mark.parametrize("algo", ["q-learning", "sarsa", "expected-sarsa"])
def test_the_built_in_rules_pass_as_themselves_only(qmaze, algo):
    for reference in "q-learning", "sarsa", "expected-sarsa":
        assert qmaze("check", algo, "--as", reference.upper())[0] == (algo != reference)


@pytest.mark.parametrize(
    ("line", "reference", "told"),
    [
        ("self.table.update(s, a, r + gamma * max(q[s2]), alpha)", "q-learning", "past the end"),
        ("self.table.update(s, a, r + live * max(q[s2]), alpha)", "q-learning", "no γ"),
        ("self.table.update(s, a, r + live * gamma * max(q[s2]), 1.0)", "q-learning", "no α"),
        ("self.table.update(s, a, r + live * gamma * max(q[s2]), alpha)", "sarsa", "uses max Q"),
        (
            "self.table.update(s2, a, r + live * gamma * max(q[s2]), alpha)",
            "q-learning",
            "wrong cell",
        ),
        (
            "q[s][a] += alpha * (r + live * gamma * max(q[s2]) - q[s][a])",
            "q-learning",
            "not into q",
        ),
        ("self.table.update(s, a, r + live * max(q[s2]), alpha)", "q-learning", "became 0.75, not"),
        ("pass", "sarsa", "Nothing was updated"),
        ("nonsense", "sarsa", "rule.py:8: NameError"),
    ],
)
def test_each_classic_mistake_is_named(qmaze, line, reference, told):
    Path("rule.py").write_text(TEMPLATE.format(line))
    status, out, _ = qmaze("check rule.py:Rule --as", reference)
    assert status == 1 and told in out


@pytest.mark.parametrize(
    ("source", "told"),
    [("def (", "rule.py:1: SyntaxError"), ("x = 1", "no subclass"), ("\n1/0", "rule.py:2: Zero")],
)
def test_a_file_that_does_not_load(qmaze, source, told):
    Path("rule.py").write_text(source)
    status, _, err = qmaze("check rule.py:Rule")
    assert status == 2 and told in err


def test_a_right_rule_passes_however_it_rounds(qmaze):
    line = (
        "best = max(q[s2]); e = self.epsilon; "
        "mean = sum((e / 4 + (1 - e) * (v == best)) * v for v in q[s2]); "
        "self.table.update(s, a, {}(r + live * gamma * mean), alpha)"
    )
    for rounding in "(lambda x: x - 1e-15)", "__import__('numpy').float32":
        Path("rule.py").write_text(TEMPLATE.format(line.format(rounding)))
        assert qmaze("check rule.py:Rule --as expected-sarsa")[0] == 0


def test_a_sarsa_that_does_not_ask_for_the_next_action_fails(qmaze):
    rule = TEMPLATE.format("self.table.update(s, a, r + live * gamma * q[s2][a2], alpha)")
    Path("rule.py").write_text(f"{rule}\n    def needs_next_action(self):\n        return False")
    status, out, _ = qmaze("check rule.py:Rule --as sarsa")
    assert status == 1 and "needs_next_action() is False" in out
