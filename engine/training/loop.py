"""The only learning loop in qmaze. Sutton & Barto §6.4 and §6.5."""

from engine.learners.base import Learner
from engine.support.native import Whole
from engine.training.environment import Environment, Outcome
from engine.training.episode import NONE, Episode


def play(
    learner: Learner,
    environment: Environment,
    episode: Episode,
    rolls: list[int],
    first: Whole,
    last: Whole,
) -> Outcome:
    """Choose, step, learn: until the episode ends, the agent falls, or the turn is `last`.

    A turn is a step's place among the random numbers. Each choice takes that turn's roll.
    The `chooser` is the learner's way of exploring, or its own `choose`.
    """
    chooser = learner.chooser
    looks_ahead = learner.needs_next_action()
    gamma = learner.gamma
    state, action = episode.state, episode.action
    total, return_, discount = episode.reward, episode.return_, episode.discount
    turn, averages = first, learner.times_taken is not None
    try:
        if action == NONE:
            action = chooser.choose(state, rolls[turn])
        for next_turn in range(first + 1, last + 1):
            outcome = environment.step(state, action, turn)
            reward, next_state = outcome.reward, outcome.next_state

            if averages:
                learner.alpha = learner.alpha_for(state, action)
            if outcome.terminated:
                learner.learn(state, action, reward, next_state, NONE, True)
                action = NONE
            elif looks_ahead:  # SARSA chooses its next move, and learns from that choice
                next_action = chooser.choose(next_state, rolls[next_turn])
                learner.learn(state, action, reward, next_state, next_action, False)
                action = next_action
            else:  # Q-learning learns first, and then chooses
                learner.learn(state, action, reward, next_state, NONE, False)
                action = chooser.choose(next_state, rolls[next_turn])

            state, turn = next_state, next_turn
            total += reward
            return_ += discount * reward  # G = R₁ + γR₂ + γ²R₃ + …
            discount *= gamma
            if outcome.fell_or_ended:
                break
        return outcome
    finally:  # the steps that were taken count, even if a learner then raises
        episode.state, episode.action = state, action
        episode.reward, episode.return_, episode.discount = total, return_, discount
        episode.length += turn - first
