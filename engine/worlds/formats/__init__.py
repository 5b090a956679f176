"""Mazes and worlds as text.

A maze is cut into a grid of tokens (`tokens`, after `headers`; or `literals`, or `drawing`), and a
legend turns each token into a tile (`legends`, `margins`, `reading`). Where that fails, `maze_file`
looks for flags that would work. `world_file` adds settings.
"""
