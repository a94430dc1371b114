"""The rater's word lists. A language without any still trains, from ratings alone."""

import tomllib
from importlib.resources import files
from typing import Any


def _tables(lang: str) -> dict[str, Any]:
    resource = files(__package__) / lang / "sentiment.toml"
    return tomllib.loads(resource.read_text(encoding="utf-8")) if resource.is_file() else {}


def word_lists(lang: str) -> dict[str, list[str]]:
    tables = _tables(lang)
    return {name: tables.get(name, "").split() for name in ("stop_words", "negators", "contrasts", "concessions")}


def aspect_domains(lang: str) -> dict[str, dict[str, list[str]]]:
    """Seed words, by domain and aspect."""
    return {
        domain: {name: words.split() for name, words in aspects.items()}
        for domain, aspects in _tables(lang).get("domains", {}).items()
    }


def default_lexicon(lang: str) -> dict[str, float]:
    """For English, the lexicon of VADER (Hutto and Gilbert 2014; MIT licence), with our amendments."""
    if lang != "en":
        return {}
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    amendments = {word: float(score) for score, words in _tables(lang)["lexicon"].items() for word in words.split()}
    return SentimentIntensityAnalyzer().lexicon | amendments
