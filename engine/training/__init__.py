"""A learner in a world, over time. The learning loop is in `loop`."""
