"""Holding a learner against the exact answer, and explaining what it did."""
