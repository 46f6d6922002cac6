"""What the tests and the benchmarks share, and the test command itself."""
