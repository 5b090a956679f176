"""The game: the map of its chapters, what all levels share, and a piece for each kind of level."""
