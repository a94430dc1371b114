"""A row for each aspect: what the rater learned, and how the analysed documents speak of it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from spacy_authorsent.analysis.findings import Finding
from spacy_authorsent.rating.tables import by_influence
from spacy_authorsent.report.opinions import excerpt

CONTEXT_CHARACTERS = 120
SENTENCE_END = re.compile(r"[.!?]+(?=\s)|[。！？\n]")
LISTED_WORDS = 8
ASPECT_COLUMNS = {"topic": 0, "aspect": "", "mention_share": 0.0, "sentiment": 0.0}


@dataclass
class _Totals:
    name: str = ""
    documents: int = 0
    sentiment: float = 0.0
    contribution: float = 0.0
    best: tuple[float, str] = (0.0, "")
    worst: tuple[float, str] = (0.0, "")


class AspectTally:
    def __init__(self) -> None:
        self._n_documents = 0
        self._totals: defaultdict[int, _Totals] = defaultdict(_Totals)

    def add(self, finding: Finding) -> None:
        self._n_documents += 1
        for aspect in finding.aspects or ():
            totals = self._totals[aspect["topic"]]
            totals.name = aspect["name"]
            totals.documents += 1
            totals.sentiment += aspect["sentiment"]
            totals.contribution += aspect["contribution"]
            if aspect["evidence"] and not totals.worst[0] <= aspect["contribution"] <= totals.best[0]:
                example = (aspect["contribution"], _sentence_around(finding.text, *aspect["evidence"][0]))
                totals.best, totals.worst = max(totals.best, example), min(totals.worst, example)

    def rows(self, rater: Any = None) -> list[dict[str, Any]]:
        """Most influential first. With no documents, every column describes the rater's training reviews."""
        learned = {} if rater is None else {row["topic"]: row for row in rater.aspect_table()}
        if not self._n_documents:
            return list(map(_flat, learned.values()))
        rows = [
            {
                "topic": topic,
                "aspect": totals.name,
                **(_flat(learned[topic]) if learned else {}),
                "mention_share": totals.documents / self._n_documents,
                "sentiment": totals.sentiment / totals.documents,
                "positive_example": totals.best[1],
                "negative_example": totals.worst[1],
                "documents": totals.documents,
                "mean_contribution": totals.contribution / totals.documents,
            }
            for topic, totals in self._totals.items()
        ]
        unweighted = {"seeded": True, "effect_low": 1}
        return sorted(rows, key=lambda row: (by_influence(learned.get(row["topic"], unweighted) | row), row["topic"]))


def _flat(learned: dict[str, Any]) -> dict[str, Any]:
    return {
        "topic": learned["topic"],
        "aspect": learned["name"],
        **{name: learned[name] for name in ("mention_share", "sentiment", "effect", "effect_low", "effect_high")},
        **{name: ", ".join(learned[name][:LISTED_WORDS]) for name in ("words", "positive_words", "negative_words")},
        **{f"{side}_example": next(iter(learned[f"{side}_examples"]), "") for side in ("positive", "negative")},
    }


def _sentence_around(text: str, start: int, end: int) -> str:
    first, last = max(0, start - CONTEXT_CHARACTERS), min(len(text), end + CONTEXT_CHARACTERS)
    before = [match.end() for match in SENTENCE_END.finditer(text, first, start)]
    after = SENTENCE_END.search(text, end, last)
    sentence = excerpt(text, [before[-1] if before else first, after.end() if after else last])
    return "…" * (not before and first > 0) + sentence + "…" * (not after and last < len(text))
