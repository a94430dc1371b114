"""Measurements against peers and the papers."""
