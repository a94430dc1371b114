"""A row for each author: what the rater learned, and what the analysed documents show."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from spacy_authorsent.analysis.findings import Finding

LISTED_ASPECTS = 3
AUTHOR_COLUMNS = {"author": "", "documents": 0}


@dataclass(slots=True)
class _Totals:
    counts: Counter[str] = field(default_factory=Counter)
    rating_sum: float = 0.0
    aspect_weights: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))


class AuthorTally:
    """Documents with no author are left out: they are not one shared author."""

    def __init__(self) -> None:
        self._n_documents = 0
        self._totals: defaultdict[str, _Totals] = defaultdict(_Totals)

    def add(self, finding: Finding) -> None:
        self._n_documents += 1
        if finding.author is None:
            return
        totals = self._totals[finding.author]
        totals.counts["documents"] += 1
        if finding.expected_rating is not None:
            totals.counts["rated"] += 1
            totals.rating_sum += finding.expected_rating
        for aspect in finding.aspects or ():
            totals.aspect_weights[aspect["name"]] += aspect["weight"]
        if finding.opinions is not None:
            own = sum(opinion["holder"] == "author" for opinion in finding.opinions)
            totals.counts.update(own_opinions=own, quoted_opinions=len(finding.opinions) - own)

    def rows(self, rater: Any = None) -> list[dict[str, Any]]:
        """Most prolific first. With no documents, the authors are those that the rater was trained on."""
        learned = {} if rater is None else {row["author"]: _flat(row) for row in rater.author_table()}
        if not self._n_documents:
            return sorted(learned.values(), key=lambda row: (-row["training_reviews"], row["author"]))
        rows = [{**_observed(author, totals), **learned.get(author, {})} for author, totals in self._totals.items()]
        return sorted(rows, key=lambda row: (-row["documents"], row["author"]))


def _observed(author: str, totals: _Totals) -> dict[str, Any]:
    counts, weights = totals.counts, totals.aspect_weights
    row: dict[str, Any] = {"author": author, "documents": counts["documents"]}
    if counts["rated"]:
        row["mean_expected_rating"] = totals.rating_sum / counts["rated"]
        row["writes_about"] = "; ".join(sorted(weights, key=weights.__getitem__, reverse=True)[:LISTED_ASPECTS])
    return row | {name: counts[name] for name in ("own_opinions", "quoted_opinions") if name in counts}


def _flat(learned: dict[str, Any]) -> dict[str, Any]:
    copied = ("mean_rating", "harshness", "harshness_low", "harshness_high", "too_few_reviews")
    return {
        "author": learned["author"],
        "training_reviews": learned["n_reviews"],
        **{name: learned[name] for name in copied},
        "aspect_weights": "; ".join(f"{name} ×{ratio:.1f}" for name, ratio in learned["aspects"].items()),
    }
