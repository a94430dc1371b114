"""Word lists for each language, as data."""
