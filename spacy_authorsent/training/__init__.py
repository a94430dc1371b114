"""Rows to trained pipelines, through spaCy's own loop."""
