"""Benchmarks of `jast_rater` and JAST. Each module takes the folder of prepared corpora."""
