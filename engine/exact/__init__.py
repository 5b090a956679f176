"""Exact answers, worked out from the model. Sutton & Barto, chapter 4."""
