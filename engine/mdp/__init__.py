"""The model that learners sample and solvers sum over."""

from engine.mdp.model import MDP, Event, Route

__all__ = ["MDP", "Event", "Route"]
