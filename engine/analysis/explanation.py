"""Comparing one step's update with what the other algorithm would have made of it."""

from engine import learners
from engine.learners.table import Table
from engine.training.episode import NONE, Step
from engine.training.run import Run


def other_target(run: Run, step: Step, earlier: Step | None = None) -> tuple[str, float] | None:
    """The other algorithm's name, and its target for the move that `step` updated.

    That is `earlier`, the step before, when a person drives a learner that waits for them.
    The other learner's own rule is run on a copy of the row as it was, so no sum is redone.
    """
    move = earlier or step
    next_action = step.action if earlier else step.next_action
    other = learners.BUILT_IN["sarsa" if run.settings.algo == "q-learning" else "q-learning"]
    terminated = move.event.ends
    if next_action == NONE and not terminated and other.on_policy:
        return None

    table, first = run.learner.table, next(iter(step.updates), None)
    elsewhere = first is not None and (first.state, first.action) != (move.state, move.action)
    if elsewhere or not run.algorithm.rule.learns_q:
        return None  # there is no like target to compare
    row = list(table.q[move.next_state])
    for update in reversed(step.updates):
        if update.state == move.next_state and update.table == table.name:
            row[update.action] = update.old
    scratch = Table([row])
    scratch.log = []
    learner = other.rule(scratch, run.settings)
    learner.learn(0, 0, move.reward, 0, next_action, terminated)
    return other.title, scratch.log[0].target
