"""Corpora in their makers' own formats, as rows that `train` and `evaluate` read. One module a format."""
