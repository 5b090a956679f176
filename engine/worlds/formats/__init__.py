"""Mazes and worlds as text.

A file becomes lines (`source`), lines become rows of symbols (`layouts`, `drawing`), and a legend
gives each symbol a meaning (`legends`, `margins`, `maze_file`). `world_file` adds settings.
"""
