"""Timings and success rates. `make bench` runs them all and prints the tables in the docs."""
