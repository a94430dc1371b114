"""Benchmarks of the two opinion components."""
