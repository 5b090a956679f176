"""Variants, seeds, measures and claims. Sweeps and lessons both run on this."""
