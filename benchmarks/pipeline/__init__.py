"""Benchmarks of the bundled pipeline and the command line."""
