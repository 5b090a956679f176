"""What the tests and benchmarks drive the real app with."""
