"""Scoring predicted ratings against the references."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.training import Example

from spacy_authorsent.pipeline.rater_inputs import as_name, gold_rating
from spacy_authorsent.rating.scores import rating_scores


def score_ratings(examples: Iterable[Example], **settings: Any) -> dict[str, float | None]:
    rows, lost_authors = [], 0
    for example in examples:
        predicted, gold = example.predicted._, gold_rating(example.reference)
        if not np.isnan(gold):
            rows.append((gold, predicted.rating, predicted.expected_rating))
            lost_authors += bool(as_name(example.reference._.author)) and not as_name(predicted.author)
    if lost_authors:
        warnings.warn(
            f"{lost_authors} texts were rated without their authors, whom spaCy's own corpus reader drops, so no "
            "rating scores are given. Use `authorsent evaluate`, or the reader authorsent.Corpus.v1",
            stacklevel=2,
        )
        rows = []
    return rating_scores(*np.array(rows, np.float64).reshape(-1, 3).T)
