"""The n-gram regressions that the head combines."""

from typing import NamedTuple

import numpy as np

from spacy_authorsent.jast.tables import offsets_of
from spacy_authorsent.rating.cues import Cues
from spacy_authorsent.rating.ngrams import KeyTable, find_ngrams
from spacy_authorsent.rating.ridge import WHOLE, Matrix, centre, fit_ridge, lane_means, training_masks
from spacy_authorsent.rating.texts import Texts

AUTHOR_SCALE = LENGTH_SCALE = 0.4
AUTHOR_SHRINKAGE = 6
FEW_REVIEWS = 200  # Below this, features seen only once are kept too.


class Recipe(NamedTuple):
    """A feature's prior variance is idf ** `rarity` times its correlation with the rating ** `relevance`."""

    rarity: float
    relevance: float
    damping: float  # Reviews' worth of doubt about that correlation.
    penalty: float
    late: bool  # Whether features count by their lateness.


RECIPES = (
    Recipe(rarity=1, relevance=0, damping=1, penalty=0.5, late=False),
    Recipe(rarity=0, relevance=2, damping=15, penalty=1.0, late=False),
    Recipe(rarity=0, relevance=1, damping=20, penalty=1.0, late=True),
)


class Design(NamedTuple):
    """Three matrices that differ only in their values."""

    keys: np.ndarray
    anywhere: Matrix
    late: Matrix
    present: Matrix

    @classmethod
    def of(cls, texts: Texts, docs: np.ndarray, cues: Cues, max_features: int) -> "Design":
        keys, anywhere, late, lengths = (list[np.ndarray]() for _ in range(4))
        for _, chunk in texts.chunks(docs):
            marks = cues.mark(chunk)
            ngrams, shares = find_ngrams(chunk, marks)
            keys.append(ngrams.keys.copy())
            lengths.append(np.diff(ngrams.starts))
            for values, amounts in ((anywhere, shares), (late, shares * marks.lateness)):
                values.append(np.bincount(ngrams.entries.ravel(), amounts.ravel()).astype(np.float32))
        distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
        common = np.flatnonzero(counts >= (1 if len(docs) < FEW_REVIEWS else 2))
        chosen = distinct[np.sort(common[np.argsort(-counts[common], kind="stable")[:max_features]])]

        table = KeyTable.of(chosen)
        for part, part_keys in enumerate(keys):
            columns = table.find(part_keys)
            kept = np.flatnonzero(columns < len(chosen))
            lengths[part] = np.diff(np.searchsorted(kept, offsets_of(lengths[part])))
            keys[part], anywhere[part], late[part] = (
                columns[kept],
                anywhere[part][kept],
                late[part][kept],
            )
        matrix = Matrix(
            offsets_of(np.concatenate(lengths)), np.concatenate(keys), np.concatenate(anywhere), len(chosen)
        )
        return cls(
            chosen,
            matrix,
            matrix._replace(values=np.concatenate(late)),
            matrix._replace(values=np.ones_like(matrix.values)),
        )


class NgramFit(NamedTuple):
    weights: np.ndarray  # (n_features,) from all the reviews
    offset: float  # The mean of its predictions, which is subtracted from them.
    held_out: np.ndarray  # (n_docs,) each review's prediction by the fit that left it out


def fit_ngram_models(
    design: Design, targets: np.ndarray, authors: np.ndarray, lengths: np.ndarray, folds: np.ndarray
) -> list[NgramFit]:
    """One fit for each of `RECIPES`. `folds` are below `N_FOLDS`; unknown authors are negative."""
    masks, nuisance = training_masks(folds), _nuisance(authors, lengths)
    frequencies = design.present.transposed_times(masks)
    covariances = np.abs(design.present.transposed_times(_beyond_author(targets, authors, masks)))
    rarity = np.log((masks.sum(axis=0) + 2) / (frequencies + 1))
    fits = []
    for recipe in RECIPES:
        matrix = design.late if recipe.late else design.anywhere
        variances = rarity**recipe.rarity * (covariances / (frequencies + recipe.damping)) ** recipe.relevance
        # On average a review gets a prior variance of 1, whatever the corpus.
        by_review = matrix._replace(values=matrix.values**2).times(variances)
        variances /= np.maximum(lane_means(by_review, masks), np.float32(1e-12))
        weights = fit_ridge(matrix, variances, nuisance, targets / (targets.std() or 1), masks, recipe.penalty)
        predictions = matrix.times(weights)
        offsets = lane_means(predictions, masks)
        held_out = predictions[np.arange(len(folds)), folds] - offsets[folds]
        fits.append(NgramFit(weights[:, WHOLE].copy(), float(offsets[WHOLE]), held_out.astype(np.float64)))
    return fits


def _nuisance(authors: np.ndarray, lengths: np.ndarray) -> Matrix:
    """Column 0 is the length and the others are authors."""
    log_lengths = np.log(lengths + 1)
    columns = np.column_stack([np.zeros_like(authors), authors + 1]).astype(np.uint32)
    values = np.column_stack([LENGTH_SCALE * (log_lengths - log_lengths.mean()), AUTHOR_SCALE * (authors >= 0)])
    return Matrix(
        2 * np.arange(len(authors) + 1), columns.ravel(), values.astype(np.float32).ravel(), int(authors.max()) + 2
    )


def _beyond_author(targets: np.ndarray, authors: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """(n_docs, WIDTH) standardised targets, less their authors' shrunken means."""
    centred = centre((targets / (targets.std() or 1)).astype(np.float32)[:, None], masks)
    known = (authors >= 0).astype(np.float32)
    by_author = Matrix(np.arange(len(authors) + 1), (authors + 1).astype(np.uint32), known, int(authors.max()) + 2)
    means = by_author.transposed_times(centred) / (by_author.transposed_times(masks) + AUTHOR_SHRINKAGE)
    return centre(centred - by_author.times(means), masks)
