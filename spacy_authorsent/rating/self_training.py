"""A head from a lexicon alone, for reviews with no ratings.

Two scorers teach each other. N-gram weights are learned from the lexicon's verdicts; then each
lexicon word is reweighted by how well it agrees with the n-grams' verdicts. Left to iterate freely,
self-training drifts from sentiment to subject (horror is "bad"). Three things hold it in place: a
lexicon word never changes sign, words that repeat within a review count for little, and what the
author, the length and the main subjects explain is removed from every verdict. A third round drifts
all the same, so there are two.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import orth
from sklearn.utils.extmath import randomized_svd

from spacy_authorsent.jast.coding import encode_authors, number_authors
from spacy_authorsent.rating.head import N_LENGTH_TERMS, SIGNALS, Head, Scalars
from spacy_authorsent.rating.head_training import Evidence
from spacy_authorsent.rating.ngram_models import Design
from spacy_authorsent.rating.ngrams import WORD, KeyTable, find_ngrams
from spacy_authorsent.rating.ordinal import Link
from spacy_authorsent.rating.ridge import WHOLE, centre, training_masks

N_SUBJECTS, REVIEWS_PER_SUBJECT, SUBJECT_BURST = 20, 40, 1.3
EARLY_WEIGHT = 0.3  # Of a lexicon word, beside its lateness.
NGRAM_DAMPING, LEXICON_DAMPING, AUTHOR_DAMPING = 40, 20, 30
TRUST_IN_LEXICON = 0.03  # The agreement that a lexicon word is assumed to have at first.
# Each scorer's share of the head, in standard deviations.
FIRST_ROUND_SHARE, SIGNAL_SHARES = 0.5, {"lexicon": 0.05, "jast": 0.08}
LOGITS_PER_DEVIATION = 2.5


class Scorer(NamedTuple):
    weights: np.ndarray  # (n_features, 2) as in `Head`, from all the reviews
    held_out: np.ndarray  # (n_docs,) standardised
    offset: float


class SelfTrainer:
    def __init__(self, evidence: Evidence, sample: np.ndarray, design: Design) -> None:
        self.design, self.folds = design, evidence.folds[sample]
        self.masks = training_masks(self.folds)
        self.frequencies = design.present.transposed_times(self.masks)
        table, (occurrences, sentiments) = KeyTable.of(design.keys), np.zeros((2, len(design.keys) + 1))
        for _, chunk in evidence.texts.chunks(sample):
            marks = evidence.cues.mark(chunk)
            ngrams, _ = find_ngrams(chunk, marks)
            columns = table.find(ngrams.keys)[ngrams.entries]
            occurrences += np.bincount(columns.ravel(), minlength=len(occurrences))
            sentiments += np.bincount(columns[WORD], marks.sentiment, len(sentiments))
        by_chance = -len(sample) * np.expm1(-occurrences[:-1] / len(sample))
        self.bursts = np.maximum(by_chance / self.frequencies[:, WHOLE], 1).astype(np.float32)[:, None]
        self.lexicon = (sentiments / np.maximum(occurrences, 1))[:-1, None].astype(np.float32) / self.bursts**3
        log_lengths = np.log(evidence.texts.lengths[sample] + 1)
        self.nuisance = orth(np.column_stack([np.ones(len(sample)), log_lengths, self._find_subjects()]))
        self.authors = encode_authors(evidence.authors, number_authors(evidence.authors))[sample] + 1

    def score_by_lexicon(self, verdicts: np.ndarray | None) -> Scorer:
        agreement = np.float32(TRUST_IN_LEXICON) + np.zeros_like(self.frequencies)
        if verdicts is not None:
            agreement += np.sign(self.lexicon) * self._sums(verdicts) / (self.frequencies + LEXICON_DAMPING)
        return self._scorer(self.lexicon * np.maximum(agreement, 0), EARLY_WEIGHT, 1)

    def score_by_ngrams(self, verdicts: np.ndarray) -> Scorer:
        sums = self._sums(verdicts)
        beyond_chance = np.maximum(np.abs(sums) - 0.4 * np.sqrt(self.frequencies), 0)
        weights = np.sign(sums) * (beyond_chance / (self.frequencies + NGRAM_DAMPING)) ** 1.5
        return self._scorer(weights / self.bursts**5, 1, 0)

    def _sums(self, verdicts: np.ndarray) -> np.ndarray:
        """(n_features, WIDTH) soft labels, summed over the reviews that have each feature."""
        by_author = np.bincount(self.authors, verdicts) / (np.bincount(self.authors) + AUTHOR_DAMPING)
        rest = verdicts - by_author[self.authors]
        rest -= self.nuisance @ (self.nuisance.T @ rest)
        return self.design.present.transposed_times(
            centre(np.tanh(1.5 * rest / (rest.std() or 1))[:, None], self.masks)
        )

    def _scorer(self, weights: np.ndarray, anywhere: float, late: float) -> Scorer:
        scores = anywhere * self.design.anywhere.times(weights) + late * self.design.late.times(weights)
        held_out = scores[np.arange(len(scores)), self.folds].astype(np.float64)
        unit = 1 / held_out.std() if held_out.std() else 0.0
        offset = unit * held_out.mean()
        return Scorer(np.outer(unit * weights[:, WHOLE], [anywhere, late]), unit * held_out - offset, offset)

    def _find_subjects(self) -> np.ndarray:
        """(n_docs, at most N_SUBJECTS): how reviews differ in their bursty words."""
        matrix, n_docs = self.design.anywhere, len(self.folds)
        bursty = np.flatnonzero((self.bursts > SUBJECT_BURST) & (self.lexicon == 0))
        n_subjects = min(N_SUBJECTS, n_docs // REVIEWS_PER_SUBJECT, len(bursty))
        if not n_subjects:
            return np.zeros((n_docs, 0))
        uses = sparse.csr_array((matrix.values, matrix.columns, matrix.starts), (n_docs, matrix.n_columns))[:, bursty]
        return randomized_svd(uses * np.log(n_docs / self.frequencies[bursty, WHOLE]), n_subjects, random_state=0)[0]


def fit_unsupervised_head(
    evidence: Evidence, values: np.ndarray, sample: np.ndarray, design: Design, inputs: Sequence[str]
) -> tuple[Head, np.ndarray]:
    """The head, and its scores for `sample`. Ratings are relative: each value gets an equal share of reviews."""
    trainer = SelfTrainer(evidence, sample, design)
    listed = trainer.score_by_lexicon(None)
    first = trainer.score_by_ngrams(listed.held_out)
    reweighted = trainer.score_by_lexicon(first.held_out + 0.6 * listed.held_out)
    second = trainer.score_by_ngrams(reweighted.held_out)

    signals = evidence.signals[:, sample]
    signal_weights = np.array([SIGNAL_SHARES[name] * (name in inputs) for name in SIGNALS])
    signal_weights = np.divide(
        signal_weights, signals.std(axis=1), out=0 * signal_weights, where=signals.std(axis=1) > 0
    )
    mixture = [
        (first, FIRST_ROUND_SHARE * ("ngrams" in inputs)),
        (second, float("ngrams" in inputs)),
        (reweighted, float("lexicon" in inputs)),
    ]
    weights = sum(share * scorer.weights for scorer, share in mixture)
    offset = sum(share * scorer.offset for scorer, share in mixture)
    scores = signal_weights @ signals + sum(share * scorer.held_out for scorer, share in mixture)
    unit = values.std() / (scores.std() or 1)
    shift = values.mean() - unit * scores.mean()
    scores, slope = unit * scores + shift, LOGITS_PER_DEVIATION / values.std()
    thresholds = np.quantile(scores, np.arange(1, len(values)) / len(values))
    link = Link(np.full(len(thresholds), slope), -slope * thresholds)
    weights = np.pad(unit * weights, ((0, 1), (0, 0))).astype(np.float32)
    scalars = Scalars(float(shift - unit * offset), 0.0, 1.0, 1.0)
    return Head(design.keys, weights, unit * signal_weights, np.zeros(N_LENGTH_TERMS), scalars, (link, link)), scores
