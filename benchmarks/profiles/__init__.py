"""Benchmarks of `pdw_profiler`. Each module takes the folder of prepared corpora."""
