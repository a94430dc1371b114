"""Fitting the head: out-of-fold n-gram regressions, JAST's and the lexicon's signals, length and author."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spacy_authorsent.jast.coding import encode_authors, number_authors
from spacy_authorsent.jast.posterior import sum_by_doc
from spacy_authorsent.rating.calibration import fit_coefficients, fit_link
from spacy_authorsent.rating.cues import Cues
from spacy_authorsent.rating.effects import Effects
from spacy_authorsent.rating.head import N_LENGTH_TERMS, SIGNALS, Head, Scalars, length_terms
from spacy_authorsent.rating.ngram_models import RECIPES, Design, NgramFit, fit_ngram_models
from spacy_authorsent.rating.ordinal import Link
from spacy_authorsent.rating.settings import RaterSettings
from spacy_authorsent.rating.texts import Texts

COLUMNS = ("ngrams",) * len(RECIPES) + SIGNALS + ("length",) * N_LENGTH_TERMS + ("author",)
# Logits per standard deviation that each column is expected to be worth, before any review is seen.
EXPECTED = {"ngrams": 0.6, "lexicon": 0.2, "jast": 0.2, "length": 0.0, "author": 0.3}


class Evidence(NamedTuple):
    """All training reviews."""

    texts: Texts
    cues: Cues
    authors: Sequence[Hashable]
    folds: np.ndarray
    signals: np.ndarray  # (len(SIGNALS), n_docs), by models that did not see the review


class HeadFit(NamedTuple):
    head: Head
    residuals: np.ndarray  # (n_docs,) the rating, less what the words alone suggest; NaN if unrated
    probabilities: np.ndarray  # (len(sample), J), out of fold


def fit_head(
    settings: RaterSettings,
    evidence: Evidence,
    ratings: np.ndarray,
    values: np.ndarray,
    sample: np.ndarray,
    design: Design,
) -> HeadFit:
    """`sample` lists the rated reviews behind `design`. Other rated ones only inform their authors' effects."""
    targets, lengths = ratings[sample], evidence.texts.lengths[sample]
    authors = evidence.authors if "author" in settings.head_inputs else [None] * len(ratings)
    numbers = encode_authors(authors, number_authors(authors))
    fits = fit_ngram_models(design, targets, numbers[sample], lengths, evidence.folds[sample])
    extremes = np.maximum(np.quantile(lengths, [0.005, 0.995]), 1).tolist()
    features = np.column_stack(
        [*(fit.held_out for fit in fits), *evidence.signals[:, sample], *length_terms(lengths, *extremes), 0 * targets]
    )
    features *= np.isin(COLUMNS, settings.head_inputs)
    expected = np.array([EXPECTED[name] for name in COLUMNS])

    def author_column(residuals: np.ndarray) -> np.ndarray:
        return Effects.fit(authors, ratings, residuals).without_own(numbers[sample], residuals[sample])

    # The words' weights and the authors' effects each depend on the other, so fit them in turn.
    for _ in range(2):
        coefficients = fit_coefficients(features, targets, values, expected)
        logits = features @ coefficients
        coefficients *= _rating_per_logit(logits, targets)
        baseline = float(targets.mean() - (features @ coefficients).mean())
        text_scores = baseline + features[:, :-1] @ coefficients[:-1]
        link = fit_link(text_scores, targets, values)
        head = _assemble(design, fits, coefficients, Scalars(baseline, float(coefficients[-1]), *extremes), link)
        all_scores = _text_scores(head, evidence, np.setdiff1d(np.flatnonzero(~np.isnan(ratings)), sample))
        all_scores[sample] = text_scores
        residuals = ratings - link.expected(all_scores, values)
        features[:, -1] = author_column(residuals)

    scores = text_scores + head.scalars.author * features[:, -1]
    head = replace(head, links=(link, fit_link(scores, targets, values)))
    return HeadFit(head, residuals, head.probabilities(scores, numbers[sample] >= 0))


def _rating_per_logit(logits: np.ndarray, ratings: np.ndarray) -> float:
    """The regression slope, kept positive even where the logits explain nothing."""
    if not logits.std():
        return 0.0
    return max(np.corrcoef(logits, ratings)[0, 1], 0.1) * ratings.std() / logits.std()


def _assemble(design: Design, fits: list[NgramFit], coefficients: np.ndarray, scalars: Scalars, link: Link) -> Head:
    weights = np.zeros((len(design.keys) + 1, 2), np.float32)
    for recipe, fit, coefficient in zip(RECIPES, fits, coefficients, strict=False):
        weights[:-1, int(recipe.late)] += coefficient * fit.weights
        scalars = scalars._replace(baseline=float(scalars.baseline - coefficient * fit.offset))
    signal_weights, length_weights = np.split(coefficients[len(RECIPES) : -1], [len(SIGNALS)])
    return Head(design.keys, weights, signal_weights, length_weights, scalars, (link, link))


def _text_scores(head: Head, evidence: Evidence, docs: np.ndarray) -> np.ndarray:
    """(n_docs,) scores without the author's part, of which only those of `docs` are complete."""
    scores = head.scalars.baseline + head.signal_contributions(evidence.signals)
    for chunk_docs, chunk in evidence.texts.chunks(docs):
        contributions, _ = head.ngram_contributions(chunk, evidence.cues.mark(chunk))
        scores[chunk_docs] += sum_by_doc(contributions, chunk.starts)
    return scores + head.length_contributions(evidence.texts.lengths)
