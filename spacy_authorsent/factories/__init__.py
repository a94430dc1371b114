"""Entry points. Every spaCy process imports these, so heavy imports stay inside the functions."""
