"""`qmaze check`"""

from argparse import Namespace

from engine import learners
from engine.analysis import checking
from engine.support.wording import count, number
from tui.cli import options
from tui.cli.output import Output
from tui.style.theme import Ink


def add_arguments(parser: options.Parser) -> None:
    parser.add_argument("learner", metavar="FILE.py:Class", help="Your subclass of engine.Learner.")
    parser.add_argument(
        "--as",
        dest="reference",
        type=str.lower,
        choices=checking.REFERENCES,
        default="q-learning",
        help="What it is meant to be. [q-learning]",
    )


def run(args: Namespace, out: Output) -> int:
    algorithm, reference = learners.load(args.learner), learners.BUILT_IN[args.reference]
    out.heading(f"{algorithm.title}, checked as {reference.title}")
    rules = checking.SETTINGS
    out.say(f"α {rules.alpha}  γ {rules.gamma}  ε {rules.epsilon}. Before each transition:")
    for state, row in enumerate(checking.Q):
        out.say(f"  Q({state}, ·) = {', '.join(map(number, row))}")

    with algorithm.neighbours.importable():
        results = checking.check(algorithm.rule, args.reference)
    for result in results:
        step = result.transition
        mark = out.styled("FAIL", Ink.BAD) if result.mistake else out.styled("ok  ", Ink.GOOD)
        then = "terminated" if step.terminated else f"A′ {step.next_action}"
        move = f"S {step.state}, A {step.action}, R {number(step.reward)}, S′ {step.next_state}"
        out.write(f"\n{mark} {out.text(f'{step.title}: {move}, {then}')}")
        out.say(f"     {result.message}")
    wrong = sum(bool(result.mistake) for result in results)
    total = count(len(results), "transition")
    out.say(f"\n{wrong} of {total} went wrong." if wrong else f"\nRight on all {total}.")
    return 1 if wrong else 0
