"""One step in two halves, for when the next action is not known yet, as while a person drives."""

from engine.learners.base import Learner
from engine.training.environment import Environment, Outcome
from engine.training.episode import NONE, Episode


def take_action(learner: Learner, environment: Environment, episode: Episode, turn: int) -> Outcome:
    """Take the action that is settled on. An update that needs the next one is left waiting."""
    state, action = episode.state, episode.action
    outcome = environment.step(state, action, turn)
    if learner.needs_next_action() and not outcome.terminated:
        episode.waiting = state, action, outcome.reward
    else:
        learner.alpha = learner.alpha_for(state, action)
        learner.learn(state, action, outcome.reward, outcome.next_state, NONE, outcome.terminated)
    episode.add(outcome, learner.gamma)
    return outcome


def settle_on(action: int, learner: Learner, episode: Episode) -> None:
    """This is to be the next action, so a waiting update can now be made."""
    episode.action = action
    if episode.waiting is not None:
        last_state, last_action, reward = episode.waiting
        learner.alpha = learner.alpha_for(last_state, last_action)
        learner.learn(last_state, last_action, reward, episode.state, action, False)
        episode.waiting = None
