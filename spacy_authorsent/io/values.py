"""Cell values as people write them. Each parser raises ValueError with the cause."""

import json
import math
import re
import unicodedata
from decimal import Decimal
from typing import Any

MAX_TEXT_CHARACTERS = 1_000_000
NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?"
RATING = re.compile(
    rf"(?P<value>{NUMBER})\s*(?P<half>½)?\s*(?:stars?\s*)?(?:(?:/|out of|of)\s*(?P<top>{NUMBER}))?"
    r"\s*-?(?:stars?|points?|pts\.?|[★⭐*%])?"
)
STARS = re.compile(r"(?P<full>[★⭐*]+)(?P<half>½)?☆*")
PLAIN_SIGNS = str.maketrans("−．，／", "-.,/", "\ufe0f")
NO_RATING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\\n"})
SURROGATE = re.compile("[\ud800-\udfff]")
OFFSET_LISTS = ("expression", "statement", "target")
POLARITIES = {"positive": "positive", "negative": "negative", "neutral": "neutral", "both": "neutral"}


def is_missing(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float) and math.isnan(value))


def parse_text(value: Any) -> str:
    if isinstance(value, (list, dict, bytes)):
        raise ValueError(f"the text is a {type(value).__name__} value, not a string")
    text = value if isinstance(value, str) else "" if is_missing(value) else str(value)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT_CHARACTERS:,}")
    # Half of an emoji, left by an export that cut the text, cannot be encoded. Offsets stay as they are.
    return SURROGATE.sub("\ufffd", text)


def parse_name(value: Any) -> str | None:
    """An id or a label as written; None if empty."""
    if is_missing(value):
        return None
    # Spreadsheets and data frames turn the id 7 into 7.0.
    whole = isinstance(value, float) and value.is_integer()
    name = SURROGATE.sub("\ufffd", str(int(value) if whole else value))
    # Spellings that look the same, such as a no-break space or a split accent, are one name.
    return unicodedata.normalize("NFC", " ".join(name.split()))


def parse_rating(value: Any) -> tuple[float | None, float | None]:
    """The rating, and the top of its scale where it is written ("4/5")."""
    if is_missing(value):
        return None, None
    rating, top = (float(value), None) if isinstance(value, (int, float, Decimal)) else _written_rating(str(value))
    if rating is not None and not math.isfinite(rating):
        raise ValueError(f"the rating {value!r} is not a finite number")
    if rating is not None and top is not None and rating > top:
        raise ValueError(f"the rating {value!r} is above its own scale")
    return rating, top


def _written_rating(written: str) -> tuple[float | None, float | None]:
    text = written.translate(PLAIN_SIGNS).strip().lower()
    if text in NO_RATING:
        return None, None
    if match := STARS.fullmatch(text):
        return len(match["full"]) + 0.5 * bool(match["half"]), None
    if match := RATING.fullmatch(text):
        top = parse_number(match["top"]) if match["top"] else None
        return parse_number(match["value"]) + 0.5 * bool(match["half"]), top
    raise ValueError(f"the rating {written[:80]!r} is not a number such as 4, 4.5, 4/5 or '4 stars'")


def parse_number(written: str) -> float:
    return float(written.translate(PLAIN_SIGNS).replace(",", "."))


def parse_flag(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "false", "1", "0", "yes", "no"):
        raise ValueError(f"{value!r} is neither true nor false")
    return word in ("true", "1", "yes")


def parse_opinions(value: Any, length: int) -> list[dict[str, Any]] | None:
    """Opinion records whose offsets lie in a text of this length; None if the row is not annotated."""
    if is_missing(value):
        return None
    try:
        records = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the opinions are not valid JSON ({error})") from error
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise ValueError('the opinions must be a list of records such as [{"holder": [0, 5]}]')
    return [_checked_opinion(record, length) for record in records]


def parse_annotations(value: Any, length: int) -> dict[str, Any] | None:
    """Several annotators' opinion records, by annotator. Any other value is a column of the user's own."""
    if not isinstance(value, dict) or not all(isinstance(records, list) for records in value.values()):
        return None
    return {annotator: parse_opinions(records, length) for annotator, records in value.items()}


def _checked_opinion(record: dict[str, Any], length: int) -> dict[str, Any]:
    holder = record.get("holder")
    if isinstance(holder, list):
        _check_range("holder", holder, length)
    elif holder not in ("author", "implicit"):
        raise ValueError(f'the holder {holder!r} is not [start, end], "author" or "implicit"')
    for field in OFFSET_LISTS:
        ranges = record.get(field) or []
        for offsets in ranges if isinstance(ranges, list) else [ranges]:
            _check_range(field, offsets, length, may_be_empty=True)
    if record.get("sentence") is not None:
        _check_range("sentence", record["sentence"], length)
    if is_missing(record.get("polarity")):
        return {**record, "polarity": None}
    polarity = POLARITIES.get(str(record["polarity"]).strip().lower().removeprefix("uncertain-"))
    if polarity is None:
        raise ValueError(f"the polarity {record['polarity']!r} is not positive, negative or neutral")
    return {**record, "polarity": polarity}


def _check_range(field: str, offsets: Any, length: int, *, may_be_empty: bool = False) -> None:
    if not (isinstance(offsets, list) and len(offsets) == 2 and all(type(n) is int for n in offsets)):
        raise ValueError(f"the {field} has {offsets!r} where [start, end] offsets belong")
    start, end = offsets
    if not 0 <= start <= end <= length:
        raise ValueError(f"the {field} offsets {offsets} lie outside the text, which has {length} characters")
    if start == end and not may_be_empty:
        raise ValueError(f"the {field} offsets {offsets} cover nothing")
