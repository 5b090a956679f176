"""Tabular reinforcement learning in mazes, beside the exact answer.

>>> import engine
>>> run = engine.train(engine.generate(15, 15, braid=0.3), algo="sarsa")
>>> run.q.shape
(225, 4)
"""

from engine.api import assess, make_task, solve, start, train
from engine.errors import LearnerError, QmazeError, SettingError
from engine.exact.dynamic_programming import (
    Solution,
    closed_form,
    evaluate,
    optimum,
    policy_iteration,
    value_iteration,
)
from engine.exact.reward_process import solve_reward_process
from engine.learners.actor_critic import ActorCritic
from engine.learners.base import Learner
from engine.learners.double_q import DoubleQ
from engine.learners.dyna_q import DynaQ
from engine.learners.dyna_q_plus import DynaQPlus
from engine.learners.expected_sarsa import ExpectedSarsa
from engine.learners.monte_carlo import MonteCarlo
from engine.learners.n_step_sarsa import NStepSarsa
from engine.learners.parameters import parameter
from engine.learners.prioritized_sweeping import PrioritizedSweeping
from engine.learners.q_lambda import QLambda
from engine.learners.q_learning import QLearning
from engine.learners.sarsa import Sarsa
from engine.learners.sarsa_lambda import SarsaLambda
from engine.learners.table import Table
from engine.mdp import MDP, Event, Route
from engine.mdp.policies import best_of, epsilon_greedy, uniform
from engine.saving import snapshot as _  # noqa: F401 (it lets a Run be pickled)
from engine.settings import Settings
from engine.support.interrupts import interrupted
from engine.training.episode import Step
from engine.training.run import Run
from engine.training.task import Task
from engine.worlds.generation import generate
from engine.worlds.maze import Maze
from engine.worlds.moves import ACTIONS
from engine.worlds.tiles import Tile
from engine.worlds.world import Change, World
lazy from engine.analysis.checking import check
lazy from engine.analysis.diagnosis import diagnose
lazy from engine.experiments.sweeps import sweep
lazy from engine.loading import load_world
lazy from engine.saving.storage import load, save

__all__ = [
    "ACTIONS",
    "MDP",
    "ActorCritic",
    "Change",
    "DoubleQ",
    "DynaQ",
    "DynaQPlus",
    "Event",
    "ExpectedSarsa",
    "Learner",
    "LearnerError",
    "Maze",
    "MonteCarlo",
    "NStepSarsa",
    "PrioritizedSweeping",
    "QLambda",
    "QLearning",
    "QmazeError",
    "Route",
    "Run",
    "Sarsa",
    "SarsaLambda",
    "SettingError",
    "Settings",
    "Solution",
    "Step",
    "Table",
    "Task",
    "Tile",
    "World",
    "assess",
    "best_of",
    "check",
    "closed_form",
    "diagnose",
    "epsilon_greedy",
    "evaluate",
    "generate",
    "interrupted",
    "load",
    "load_world",
    "make_task",
    "optimum",
    "parameter",
    "policy_iteration",
    "save",
    "solve",
    "solve_reward_process",
    "start",
    "sweep",
    "train",
    "uniform",
    "value_iteration",
]
