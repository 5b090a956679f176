"""From what a student's rule did to a verdict that a teacher can defend."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from engine import learners
from engine.analysis.checking import feedback
from engine.analysis.checking.recording import Recording, Seen, record
from engine.analysis.checking.sequences import sequences
from engine.analysis.checking.ways import REFERENCES, Clues, Way
from engine.errors import QmazeError
from engine.learners import Algorithm
from engine.learners.base import Learner
from engine.learners.q_learning import QLearning
from engine.settings import CORE, Options
from engine.settings import check as check_settings
from engine.support.wording import did_you_mean

_VAGUE = "wrong-cell", "wrong-value"  # beside a named mistake, they are likely more of the same
_MOST_TOLD = 2000  # characters
OPTIONS = "every_visit", "constant_alpha"  # which Monte Carlo is wanted


class Check(NamedTuple):
    name: str
    passed: bool
    mistake: str = ""
    feedback: str = ""


@dataclass(frozen=True)
class Marks:
    """True if it passed every check."""

    learner: str
    reference: str
    checks: tuple[Check, ...]

    @classmethod
    def nil(cls, learner: str, reference: str, mistake: str, told: str) -> Marks:
        """For a rule that could not be tried."""
        return cls(
            learner,
            reference,
            tuple(
                Check(x, False, mistake, told[:_MOST_TOLD]) for x in REFERENCES[reference].themes
            ),
        )

    @property
    def passed(self) -> bool:
        return all(each.passed for each in self.checks)

    @property
    def score(self) -> int:
        return sum(each.passed for each in self.checks)

    @property
    def mistakes(self) -> dict[str, str]:
        """The name of each, and what is said where it first shows."""
        failed = [each for each in self.checks if not each.passed]
        failed = [each for each in failed if each.mistake not in _VAGUE] or failed
        return {
            x.mistake: next(y.feedback for y in failed if y.mistake == x.mistake) for x in failed
        }

    @property
    def feedback(self) -> str:
        """Fit to hand back."""
        told = "\n".join(f"{name}: {text}" for name, text in self.mistakes.items())
        return told or f"Right on all {len(self.checks)} checks."

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        title = learners.BUILT_IN[self.reference].title
        verdict = "passed" if self.passed else f"failed, with {self.score} of {len(self.checks)}"
        return f"{self.learner} as {title}: {verdict}\n{self.feedback}"


def reference_named(name: str) -> str:
    plain = learners.spelling(name)
    if plain in REFERENCES:
        return plain
    if plain in learners.BUILT_IN:
        raise QmazeError(f"{plain} cannot be checked: right versions of it differ in their order.")
    raise QmazeError(f"There is no rule {name!r} to check for. {did_you_mean(plain, REFERENCES)}")


def check(
    rule: type[Learner] | Algorithm | str,
    reference: str = "q-learning",
    seed: int = 0,
    **options: Any,
) -> Marks:
    """Is this a right way of writing the `reference`? If not, which mistake does it make?"""
    if not (
        isinstance(rule, Algorithm | str) or (isinstance(rule, type) and issubclass(rule, Learner))
    ):
        raise QmazeError(f"Give a subclass of engine.Learner, not {rule!r:.40}.")
    if isinstance(rule, type) and not rule.__module__.startswith("engine."):
        rule = Algorithm(rule, own=True)
    algorithm = rule if isinstance(rule, Algorithm) else learners.load(rule)
    reference, seed = reference_named(reference), int(CORE["seed"].parse(seed))
    parameters = {name: each.default for name, each in learners.PARAMETERS.items()}
    parameters |= check_settings(options, {name: learners.PARAMETERS[name] for name in OPTIONS})
    wanted, name = REFERENCES[reference], algorithm.rule.__name__
    recordings = [
        record(algorithm, each, parameters)
        for theme in wanted.themes
        for each in sequences(theme, seed, wanted.states, warmed=wanted.warmed)
    ]
    # Dyna is built on Q-learning, so it may call on that.
    allowed = {QLearning} if reference.startswith("dyna") else set()
    if algorithm.own and any(each.borrowed - allowed for each in recordings):
        return Marks.nil(name, reference, "not-own-work", feedback.MISTAKES["not-own-work"])
    examiner = _Examiner(reference, parameters, recordings)
    return Marks(name, reference, tuple(map(examiner.check, wanted.themes)))


class _Examiner:
    def __init__(
        self, reference: str, parameters: Options, recordings: Sequence[Recording]
    ) -> None:
        self.algo, self.parameters, self.recordings = reference, parameters, recordings
        self.reference = REFERENCES[reference]
        self.parting = cache(self._parting)

    @cached_property
    def right(self) -> Way:
        return self._likest([Way(follower=each) for each in self.reference.right])

    @cached_property
    def wrong(self) -> list[Way]:
        return [
            replace(x, follower=x.follower or self.right.follower) for x in self.reference.wrong
        ]

    def check(self, theme: str) -> Check:
        recordings = [each for each in self.recordings if each.sequence.theme == theme]
        if all(each.idle for each in recordings):
            return Check(theme, False, "no-update", feedback.MISTAKES["no-update"])
        for each in recordings:
            agreed, ours = self.parting(self.right, each)
            if ours is not None:
                mistake = self._named(each, agreed, ours)
                return Check(
                    theme,
                    False,
                    mistake,
                    feedback.on_a_step(mistake, each, agreed, ours, self.algo),
                )
            if each.error:
                return Check(theme, False, "raised", feedback.on_an_error(each)[:_MOST_TOLD])
        return Check(theme, True)

    def _named(self, recording: Recording, step: int, ours: Seen) -> str:
        """Of the wrong ways that get this step just as wrong, the one that is most like theirs."""
        if fitting := [each for each in self.wrong if self.parting(each, recording)[0] > step]:
            return self._likest(fitting).mistake
        return ours.mistake or feedback.plain_mistake(recording, step, ours)

    def _likest(self, ways: Sequence[Way]) -> Way:
        return max(
            ways, key=lambda way: sum(self.parting(way, each)[0] for each in self.recordings)
        )

    def _parting(self, way: Way, recording: Recording) -> tuple[int, Seen | None]:
        """For how many steps this way agrees with theirs, and what it has at the next."""
        assert way.follower is not None
        rule, sequence = learners.BUILT_IN[way.algo or self.algo].rule, recording.sequence
        follower = way.follower(rule, sequence, {**self.parameters, **way.parameters})
        for number, (step, theirs) in enumerate(zip(sequence.steps, recording.seen, strict=False)):
            before = recording.before(number)
            ours = follower.after(way.step(Clues(step, sequence.steps[0], before, theirs)), theirs)
            if ours.mistake or theirs.differences(ours.q).any():
                return number, ours
            if (theirs.q != before).any() and not theirs.writes:
                return number, ours._replace(mistake="direct-write")
        return len(recording.seen), None
