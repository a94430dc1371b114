"""Ratings for reviews that have none, from a lexicon."""

import numpy as np

from spacy_authorsent.rating.head_training import Evidence
from spacy_authorsent.rating.ngram_models import Design


def guess_ratings(evidence: Evidence, sample: np.ndarray, design: Design, values: np.ndarray) -> np.ndarray:
    scores = evidence.signals[:3, sample].sum(axis=0)
    ranks = scores.argsort(kind="stable").argsort()
    return values[ranks * len(values) // len(ranks)]
