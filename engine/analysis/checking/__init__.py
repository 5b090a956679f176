"""Marking a student's rule: feed it seeded sequences, and find the way of writing it that agrees.

`sequences` are what it is fed, and `trace` is what it then does. A `Follower` is one way of writing
a rule, and `ways` lists the right ones and the classic wrong ones. `marking` gives the verdict.
"""

from engine.analysis.checking.marking import Check, Marks, check
from engine.analysis.checking.sequences import THEMES
from engine.analysis.checking.ways import REFERENCES

__all__ = ["REFERENCES", "THEMES", "Check", "Marks", "check"]
