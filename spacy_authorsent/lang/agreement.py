"""Whether the writer adopts what someone else is quoted as saying. The phrases are English and model-written."""

import re

# Characters read on each side of a statement.
REACH = 120

_AGREES = (
    r"\b(?:I|we)(?:['’]d| \w+ly| also| do| would| must| have to){0,2} (?:agreed?|concur)\b"
    r"|\bcould(?: not|n['’]t) agree more\b"
)
_CONFIRMS = (
    r"\b(?:they|s?he)(?: are| were| is| was|['’]re|['’]s)(?: \w+ly| so)? (?:right|correct)\s*(?:[.,!;]|$)"
    r"|\b(?:so do I|rightly so|same here)\b"
)
_CITES_AS_TRUE = r"(?:^|[.,!?;]|\b(?:and|but|just))\s*(?:as|like) [^.,!?;]*,?\s*$"
_BEFORE = re.compile(rf"(?:{_AGREES})[^.,!?;]*$|{_CITES_AS_TRUE}", re.IGNORECASE)
# In the rest of the statement's sentence, or in the next one.
_AFTER = re.compile(rf"(?:[^.!?]*[.!?]+)?[^.!?]*?(?:{_AGREES}|{_CONFIRMS})", re.IGNORECASE)


def is_adopted(before: str, after: str) -> bool:
    """From the writer's own words on each side of a statement: "As others have said," or "and I agree"."""
    return bool(_BEFORE.search(before[-REACH:]) or _AFTER.match(after[:REACH]))
