"""What every learner has in common."""

from collections.abc import Callable
from typing import Any, ClassVar

from engine.learners.exploration import EXPLORATIONS, EpsilonGreedy, Exploration, draw
from engine.learners.own_choice import NO_ROLL, OwnChoice
from engine.learners.parameters import declared_by
from engine.learners.table import Table
from engine.settings import Settings
from engine.streams import LEARNER, SIDES, Stream
from engine.support.native import Action, State, attributes, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class Learner:
    """Subclass this and define `learn`. Define `choose` or `policy` to explore in your own way.

    A learner sees only its own experience: never the maze, the model or the exact answer.
    """

    # Its traits, which a subclass inherits.
    title: ClassVar[str] = ""
    summary: ClassVar[str] = ""
    on_policy: ClassVar[bool] = False  # it learns the value of its own exploring policy, not Q*
    learns_q: ClassVar[bool] = True  # if not, `table` ranks the actions, and `critic` holds V
    queues: ClassVar[bool] = False  # a step is only queued, and learned from in its turn
    update_note: ClassVar[str] = ""  # said under each explained update
    effort: ClassVar[float] = 1.0  # how many times the usual episodes it needs
    defaults: ClassVar[dict[str, Any]] = {}  # settings that suit it better than the usual ones
    saves: ClassVar[tuple[str, ...]] = ()  # a built-in learner's state, besides Q

    # Slots stay quick to read after a snapshot has looked at the instance; a dict does not.
    __slots__ = (
        "alpha",
        "chooser",
        "exploration_rule",
        "gamma",
        "lambda_",
        "planning",
        "random",
        "table",
        "times_taken",
    )

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table = table
        self.alpha: float = settings.alpha
        self.gamma: float = settings.gamma
        self.lambda_: float = 0.0  # any learner may read these two, so they live here
        self.planning: int = 0
        self.random = Stream(settings.seed, LEARNER)  # its own, so it disturbs no choice or wind
        self.times_taken: Callable[[int, int], float] | None = None  # n, where α is to be 1/n
        # The loop asks `chooser` for actions. That is the `--explore` rule, unless you choose.
        self.exploration_rule: Exploration = EXPLORATIONS[settings.explore](table)
        self.chooser: Exploration = self.exploration_rule
        if _defines(self, "choose") or _defines(self, "policy"):
            policy = self.policy if _defines(self, "policy") else None
            self.chooser = OwnChoice(table, self.choose, policy)
        configure(self, settings, 0)

    def choose(self, state: State) -> Action:
        """An action: drawn from `policy` if you define that, and otherwise as `--explore` says."""
        own = self.chooser if isinstance(self.chooser, OwnChoice) else None
        roll = own.take_roll() if own else NO_ROLL
        if roll == NO_ROLL:  # this choice is the learner's own idea, as in planning
            roll = self.random.below(SIDES)
        if own and own.own_policy is not None:
            return draw(own.policy(state), roll)
        return self.exploration_rule.choose(state, roll)

    def policy(self, state: State) -> Any:
        """The chance of each action, as a list. It must change nothing."""
        return self.exploration_rule.policy(state)

    def learn(
        self,
        state: State,
        action: Action,
        reward: float,
        next_state: State,
        next_action: Action,
        terminated: bool,
    ) -> None:
        """Learn from one step. If it `terminated` the episode, nothing comes next."""
        raise NotImplementedError(f"{type(self).__name__} must define learn()")

    def end_episode(self) -> None:
        """Called after an episode's last step, whether it terminated or was cut off."""

    def needs_next_action(self) -> bool:
        """Whether the next action is chosen before the update. If not, `learn` is given −1."""
        return True

    def note_on_step(self, updated: bool) -> str:
        """A few words for the app to say under the step that was just taken."""
        return self.update_note if updated else ""

    def alpha_for(self, state: State, action: Action, later: int = 0) -> float:
        """α for this move, which is 1/n under `sample_average`.

        The move may have been made `later` times since the one that is being learned from.
        """
        if self.times_taken is None:
            return self.alpha
        return 1 / max(1.0, self.times_taken(state, action) - later)

    def tables(self) -> list[Table]:
        return [each for each in attributes(self).values() if isinstance(each, Table)]

    @property
    def epsilon(self) -> float:
        """ε as it is now; 0 under any rule but ε-greedy."""
        rule = self.exploration_rule
        return rule.level if isinstance(rule, EpsilonGreedy) else 0.0

    @epsilon.setter
    def epsilon(self, epsilon: float) -> None:
        if isinstance(self.exploration_rule, EpsilonGreedy):
            self.exploration_rule.set_level(epsilon)


def configure(
    learner: Learner, settings: Settings, episode: int, before: Settings | None = None
) -> None:
    """Hand a learner its settings: at the start, and mid-run those that differ from `before`."""
    learner.gamma = settings.gamma
    values = {
        "lambda_": settings.parameters.get("lambda", 0.0),
        "planning": settings.parameters.get("planning", 0),
    }
    for attribute, declared in declared_by(type(learner)).items():
        values[attribute] = settings.parameters.get(declared.name, declared.default)
    if before is None:  # a compiled class reads its own, even where a subclass hides them
        learner.lambda_, learner.planning = values["lambda_"], values["planning"]
    for attribute, value in values.items():
        if before is None or value != getattr(before, attribute, None):
            setattr(learner, attribute, value)

    wanted = EXPLORATIONS[settings.explore]
    if type(learner.exploration_rule) is not wanted:
        learner.exploration_rule = wanted(learner.table)
        if not isinstance(learner.chooser, OwnChoice):
            learner.chooser = learner.exploration_rule
    learner.exploration_rule.follow(settings, episode)


def _defines(learner: Learner, method: str) -> bool:
    own = getattr(type(learner), method)
    return callable(own) and own is not getattr(Learner, method)
