"""Our own learners, taking each step beside the student's. Some are set to differ from ours."""

import math
from collections import Counter
from typing import Any

from engine.analysis.checking.recording import Seen, feed, settings_for
from engine.analysis.checking.sequences import Experience, Transition
from engine.learners.base import Learner
from engine.learners.table import Table, Update
from engine.settings import Options


class Follower:
    """As it stands, it is the built-in rule."""

    def __init__(self, rule: type[Learner], sequence: Experience, parameters: Options) -> None:
        self.learner: Any = rule(Table(sequence.q), settings_for(sequence, parameters))
        self.table: Table = self.learner.table
        self.steps = 0  # of this episode

    def after(self, step: Transition, theirs: Seen) -> Seen:
        self.table.log = writes = list[Update]()
        self.learner.gamma, self.learner.lambda_ = step.gamma, step.lambda_
        mistake = self.learn(step, theirs) or ""
        self.steps = 0 if step.last else self.steps + 1
        if step.last:
            self.end_episode(step)
        return Seen(self.table.array(), writes, mistake)

    def learn(self, step: Transition, theirs: Seen) -> str | None:
        """It may name a mistake of theirs."""
        feed(self.learner, step)
        return None

    def end_episode(self, step: Transition) -> None:
        self.learner.end_episode()


class ForgettingOldValue(Follower):
    def learn(self, step: Transition, theirs: Seen) -> None:
        old = self.table.q[step.state][step.action]
        super().learn(step, theirs)
        new = self.table.q[step.state][step.action]
        self.table.update(step.state, step.action, new + step.alpha * old, 1.0)


class DiscountingOnce(Follower):
    """n-step SARSA with γ where it should have γⁿ."""

    def learn(self, step: Transition, theirs: Seen) -> None:
        learner = self.learner
        learner.waiting.append((step.state, step.action, step.reward))
        future = 0.0 if step.terminated else self.table.q[step.next_state][step.next_action]
        while len(learner.waiting) >= (1 if step.last else learner.n):
            learner.rest = future / step.gamma ** (len(learner.waiting) - 1)
            learner.update_earliest()


class Accumulating(Follower):
    """Traces that add up, e ← e + 1, where ours are replaced."""

    def learn(self, step: Transition, theirs: Seen) -> None:
        move, row = (step.state, step.action), self.table.q[step.state]
        trace, old = self.learner.traces.get(move, 0.0), row[step.action]
        super().learn(step, theirs)
        self.table.update(*move, 2 * row[step.action] - old, trace)
        if move in self.learner.traces:
            self.learner.traces[move] *= 1 + trace


class ClearingOtherActions(Follower):
    """Replacing traces, as Singh and Sutton first had them."""

    def learn(self, step: Transition, theirs: Seen) -> None:
        for action in self.table.actions:
            self.learner.traces.pop((step.state, action), None)
        super().learn(step, theirs)


class DroppingAtCutOffs(Follower):
    def end_episode(self, step: Transition) -> None:
        if not step.terminated:
            self.learner.waiting.clear()
        super().end_episode(step)


class EndingAtCutOffs(Follower):
    def end_episode(self, step: Transition) -> None:
        self.learner.rest = 0.0
        super().end_episode(step)


class LastVisit(Follower):
    def end_episode(self, step: Transition) -> None:
        moves = [each[:2] for each in self.learner.episode]
        self.learner.episode = [
            (*each[:3], each[:2] not in moves[later:])
            for later, each in enumerate(self.learner.episode, 1)
        ]
        super().end_episode(step)


class DiscountingTheActor(Follower):
    """By γᵗ, as the book's box does."""

    def learn(self, step: Transition, theirs: Seen) -> None:
        whole = self.learner.actor_alpha
        self.learner.actor_alpha *= step.gamma**self.steps
        super().learn(step, theirs)
        self.learner.actor_alpha = whole


class Replaying(Follower):
    """Dyna, replaying whichever moves the student's did."""

    def __init__(self, rule: type[Learner], sequence: Experience, parameters: Options) -> None:
        super().__init__(rule, sequence, parameters)
        self.planning, self.learner.planning = self.learner.planning, 0
        self.replays = Counter[tuple[int, int] | None]()  # None is the move just made

    def learn(self, step: Transition, theirs: Seen) -> str | None:
        self.remember(step, theirs)
        replays = theirs.writes[1:]
        for write in replays:
            if (move := (write.state, write.action)) not in self.learner.model:
                return "replays-the-untried"
            reward, next_state, terminated = self.learner.model[move]
            self.learner.back_up(*move, reward + self.bonus(write), next_state, terminated)
            self.replays[None if move == (step.state, step.action) else move] += 1
        if (total := self.replays.total()) > 400 and max(self.replays.values()) > 0.8 * total:
            return "replays-one-move"
        return "" if len(replays) == self.planning else "replay-count"

    def remember(self, step: Transition, theirs: Seen) -> None:
        super().learn(step, theirs)

    def bonus(self, write: Update) -> float:
        return 0.0


class StaleModel(Replaying):
    def remember(self, step: Transition, theirs: Seen) -> None:
        before = dict(self.learner.model)
        super().remember(step, theirs)
        self.learner.model.update(before)


class ModelWithoutEndings(Replaying):
    def remember(self, step: Transition, theirs: Seen) -> None:
        super().remember(step, theirs)
        self.learner.model[step.state, step.action] = step.reward, step.next_state, False


class ReplayingWithBonus(Replaying):
    def __init__(self, rule: type[Learner], sequence: Experience, parameters: Options) -> None:
        super().__init__(rule, sequence, parameters)
        self.first_seen: dict[int, int] = {}

    def bonus(self, write: Update) -> float:
        """The book leaves open just when τ begins, so this is the reading nearest to theirs."""
        learner, move = self.learner, (write.state, write.action)
        reward, next_state, terminated = learner.model[move]
        plain = reward + (0 if terminated else learner.gamma * max(self.table.q[next_state]))
        theirs = (write.new - write.old) / learner.alpha + write.old - plain
        made = learner.last_made[move]
        begins = [made] if made else [0, self.first_seen[write.state]]
        taus = (max(0, learner.time - each + slack) for each in begins for slack in (0, 1, -1))
        return float(
            min((learner.kappa * math.sqrt(x) for x in taus), key=lambda x: abs(x - theirs))
        )

    def remember(self, step: Transition, theirs: Seen) -> None:
        super().remember(step, theirs)
        self.first_seen.setdefault(step.state, self.learner.time)


class WithoutRoot(Replaying):
    def bonus(self, write: Update) -> float:
        tau = self.learner.time - self.learner.last_made[write.state, write.action]
        return float(self.learner.kappa * tau)
