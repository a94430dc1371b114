"""The rater's word lists. A language without any still trains, from ratings alone."""

import tomllib
from importlib.resources import files
from typing import Any


def sentiment_lists(lang: str) -> dict[str, Any]:
    """`stop_words`, `negators`, `contrasts` and `concessions` as lists, and `aspects` as lists by name."""
    resource = files(__package__) / lang / "sentiment.toml"
    tables = tomllib.loads(resource.read_text(encoding="utf-8")) if resource.is_file() else {}
    lists = {name: tables.get(name, "").split() for name in ("stop_words", "negators", "contrasts", "concessions")}
    return lists | {"aspects": {name: words.split() for name, words in tables.get("aspects", {}).items()}}


def default_lexicon(lang: str) -> dict[str, float]:
    """For English, the lexicon of VADER (Hutto and Gilbert 2014; MIT licence)."""
    if lang != "en":
        return {}
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer().lexicon
