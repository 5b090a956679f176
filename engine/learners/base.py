"""What every learner has in common."""

from engine.learners.table import Table
from engine.settings import Settings
from engine.streams import PLANNING, Stream
from engine.support.native import Action, State, attributes, mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class Learner:
    """Subclass this and define `learn`.

    A learner sees only its own experience: never the maze, the model or the exact answer.
    The run chooses the actions, ε-greedily from `table`, and keeps α, γ and ε up to date.
    """

    # Slots stay quick to read after a snapshot has looked at the instance; a dict does not.
    __slots__ = ("alpha", "epsilon", "gamma", "lambda_", "planning", "random", "table")

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table = table
        self.alpha: float = settings.alpha
        self.gamma: float = settings.gamma
        self.epsilon: float = settings.epsilon
        self.lambda_: float = settings.lambda_
        self.planning: int = settings.planning
        self.random = Stream(settings.seed, PLANNING)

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

    def tables(self) -> list[Table]:
        return [each for each in attributes(self).values() if isinstance(each, Table)]
