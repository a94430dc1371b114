"""The bundled rater on domains that it has not seen: `python -m benchmarks.rating.bundle DATA`.

The bundle uses every corpus that may ship, so each domain is scored by the same recipe without it.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import typer
from spacy.language import Language
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.common import bootstrap, markdown_table, publish, read_corpus
from scripts.bundle_rater import DOMAINS, hotel_stars, train_bundle


def correlations(nlp: Language, rows: Sequence[dict[str, Any]]) -> list[str]:
    """Ours with its interval, and VADER's."""
    texts, stars = [row["text"] for row in rows], np.array([row["rating"] for row in rows])
    ours = np.array([doc._.expected_rating or 3 for doc in nlp.pipe(texts)])
    vader = SentimentIntensityAnalyzer().polarity_scores
    low, high = bootstrap(lambda picked: np.corrcoef(ours[picked], stars[picked])[0, 1], len(rows))
    peer = np.corrcoef([vader(text)["compound"] for text in texts], stars)[0, 1]
    return [f"{np.corrcoef(ours, stars)[0, 1]:.2f} ({low:.2f} to {high:.2f})", f"{peer:.2f}"]


def main(data: Path, bundle: str = "spacy_authorsent") -> None:
    tests = {
        "products": read_corpus(data, "ratings/amazon.test"),
        "film": read_corpus(data, "ratings/scale.test"),
        "hospitality": list(hotel_stars(read_corpus(data, "holders/opener.test"))),
    }
    shipped, rows = spacy.load(bundle), []
    for domain, test in tests.items():
        without = train_bundle(data, [other for other in DOMAINS if other != domain])
        rows.append([domain, correlations(shipped, test)[0], *correlations(without, test)])
    rows.append(["wine", "-", *correlations(shipped, read_corpus(data, "ratings/wine.test"))])
    publish("ratings_bundle", markdown_table(["Domain", "Correlation, seen", "Unseen", "VADER"], rows))


if __name__ == "__main__":
    typer.run(main)
