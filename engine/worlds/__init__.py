"""Places to learn in: their maps, tiles and moves, and the files that hold them."""
