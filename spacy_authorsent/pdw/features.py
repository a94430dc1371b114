"""A trait's training documents as the classifier sees them, in the PDW or the BOW representation.

Weights are fitted once for every pair of held-out folds. A document's features come only from fits that
left its own fold out, and when a fold is used to validate, everyone's come from fits that left that one out too.
"""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy.sparse import block_diag, csr_array, diags_array, hstack

from spacy_authorsent.pdw.corpus import Corpus, Gold, Shard, stack_rows
from spacy_authorsent.pdw.model import Projection
from spacy_authorsent.pdw.ridge import Columns, fit_ridge, prior_variances, split_by_view
from spacy_authorsent.pdw.settings import Settings
from spacy_authorsent.pdw.weights import FoldStatistics, bow_factors, sum_statistics, weigh_terms

Pair = tuple[int, int]
Matrix = Any  # dense for PDW, sparse for BOW


class DocumentWeights:
    """PDW, equation 5: a feature for each view, term weight and group, and the first-order scores."""

    def __init__(self, corpus: Corpus, trait: str, gold: Gold, settings: Settings) -> None:
        self._folds = gold.folds
        statistics = _sum_views(corpus, trait, gold, settings.n_folds)
        pairs = list(combinations(range(settings.n_folds), 2))
        first_order = _first_order(corpus, trait, statistics, pairs, settings) if settings.first_order else {}
        sums: list[Any] = [0] * len(statistics)
        for pair in pairs:
            blocks = []
            for view, folded in enumerate(statistics):
                visible = folded.without(pair)
                columns = [weigh_terms(weight, visible) for weight in settings.term_weights]
                columns += [first_order[pair][view]] if first_order else []
                blocks.append(np.concatenate(columns, axis=1, dtype=np.float32))
                sums[view] += blocks[view]
            rows, features = corpus.shards.reduce(partial(_project, trait, pair, blocks), stack_rows)
            if pair == pairs[0]:
                # (n_folds, n_documents, n_features): from the fit that left out this fold and the document's own.
                self._features = np.zeros((settings.n_folds, len(gold.folds), features.shape[1]), np.float32)
            self._features[sum(pair) - gold.folds[rows], rows] = features - _offsets(corpus, blocks)
        self._held_out = self._features.sum(axis=0) / (settings.n_folds - 1)
        means = [total / len(pairs) for total in sums]
        self._projection = Projection(block_diag(list(map(csr_array, means)), "csr"), _offsets(corpus, means))
        n_groups = statistics[0].n_documents.shape[1]
        self.is_first_order = np.tile(np.arange(means[0].shape[1]) >= len(settings.term_weights) * n_groups, len(means))

    def split(self, fold: int) -> tuple[Matrix, Matrix]:
        """Features of the labelled documents outside `fold` and inside it; none depends on the fold's labels."""
        return self._features[fold, (self._folds >= 0) & (self._folds != fold)], self._held_out[self._folds == fold]

    def whole(self) -> tuple[Matrix, Projection]:
        return self._held_out[self._folds >= 0], self._projection


class BagOfWords:
    """BOW: a feature for each term, its count times a factor from the training folds."""

    def __init__(self, corpus: Corpus, trait: str, gold: Gold, settings: Settings) -> None:
        self._folds = gold.folds
        self._statistics = _sum_views(corpus, trait, gold, settings.n_folds)
        self._weight = settings.term_weights[0]
        rows, counts = corpus.shards.reduce(_side_by_side, stack_rows)
        self._counts = counts[rows.argsort()]
        self.is_first_order = np.zeros(counts.shape[1], bool)

    def split(self, fold: int) -> tuple[Matrix, Matrix]:
        features = self._counts @ self._factors([fold])
        return features[(self._folds >= 0) & (self._folds != fold)], features[self._folds == fold]

    def whole(self) -> tuple[Matrix, Projection]:
        factors = self._factors([])
        return self._counts[self._folds >= 0] @ factors, Projection(factors, np.zeros(factors.shape[1], np.float32))

    def _factors(self, held_out: Sequence[int]) -> csr_array:
        factors = [bow_factors(self._weight, view.without(held_out)) for view in self._statistics]
        return diags_array(np.concatenate(factors, dtype=np.float32), format="csr")


def _sum_views(corpus: Corpus, trait: str, gold: Gold, n_folds: int) -> list[FoldStatistics]:
    shape = (n_folds, int(gold.groups.max()) + 1)
    return [
        corpus.shards.reduce(partial(_sum_view, trait, view, shape, terms.mean_unique))
        for view, terms in enumerate(corpus.reader.views)
    ]


def _sum_view(trait: str, view: int, shape: tuple[int, int], mean_unique_terms: float, shard: Shard) -> FoldStatistics:
    return sum_statistics(shard.counts[view], *shard.gold[trait], shape, mean_unique_terms)


def _first_order(
    corpus: Corpus, trait: str, statistics: Sequence[FoldStatistics], pairs: Sequence[Pair], settings: Settings
) -> dict[Pair, list[np.ndarray]]:
    """For each pair of held-out folds and each view, (n_terms, n_groups) coefficients; one column for two groups."""
    n_groups = statistics[0].n_documents.shape[1]
    width = 1 if n_groups == 2 else n_groups
    targets, variances = [], []
    for pair in pairs:
        visible = [view.without(pair) for view in statistics]
        shares = visible[0].n_documents / visible[0].n_documents.sum().clip(min=1)
        targets.append((np.eye(n_groups, dtype=np.float32) - shares)[:, :width])
        prior = settings.first_order_prior
        weights = [weigh_terms(prior, view) if prior else np.ones_like(view.occurrences) for view in visible]
        variances.append(prior_variances(corpus, np.concatenate(weights)[:, :width]))
    trains_on = np.array([[fold not in pair for pair in pairs] for fold in range(settings.n_folds)], np.float32)
    columns = Columns(trains_on.repeat(width, axis=1), np.hstack(targets))
    coefficients = np.hsplit(fit_ridge(corpus, trait, columns, np.hstack(variances)), len(pairs))
    sizes = [len(mean) for mean in corpus.mean_tf_idf]
    return {pair: split_by_view(fit, sizes) for pair, fit in zip(pairs, coefficients, strict=True)}


def _project(trait: str, pair: Pair, blocks: Sequence[np.ndarray], shard: Shard) -> tuple[np.ndarray, Matrix]:
    held_out = np.flatnonzero(np.isin(shard.gold[trait].folds, pair))
    features = [matrix[held_out] @ block for matrix, block in zip(shard.tf_idf, blocks, strict=True)]
    return shard.rows[held_out], np.hstack(features)


def _offsets(corpus: Corpus, blocks: Sequence[np.ndarray]) -> np.ndarray:
    """The mean document's features. Taking them off puts the features of different fits on one footing."""
    offsets = np.concatenate([mean @ block for mean, block in zip(corpus.mean_tf_idf, blocks, strict=True)])
    return offsets if corpus.reader.normalize else np.zeros_like(offsets)


def _side_by_side(shard: Shard) -> tuple[np.ndarray, Matrix]:
    return shard.rows, hstack(shard.tf_idf, "csr")
