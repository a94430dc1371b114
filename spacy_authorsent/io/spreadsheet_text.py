"""Keeping text in a CSV file from opening as a formula, reversibly."""

import re

# Text that already looks guarded gets one more apostrophe, so that reading gives it back unchanged.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
NEGATIVE_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")


def guard(text: str) -> str:
    return "'" + text if FORMULA.match(text) and not NEGATIVE_NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
