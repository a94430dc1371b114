"""First-order scores: ridge regression on the terms themselves, each held back by its PDW term weight.

Conjugate gradients solve every fit and group at once, as columns. A step needs one sum over the documents,
so shards can take part.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from spacy_authorsent.pdw.corpus import Corpus, Shard
from spacy_authorsent.progress import track

PENALTY = 4.0
STEPS = 6
# Relative to a typical term. Even a term that looks useless alone may correct another.
LEAST_VARIANCE = 0.2
# In denominators, so that a solved column stands still.
TINY = 1e-20


class Columns(NamedTuple):
    """The regressions to solve."""

    trains_on: np.ndarray  # (n_folds, n_columns) 1 where the column may see the fold
    targets: np.ndarray  # (n_groups, n_columns) the value wanted for a document of each group, centred


def prior_variances(corpus: Corpus, term_weights: np.ndarray) -> np.ndarray:
    """How far each coefficient may stray from zero, from (n_terms of all views, n_columns) term weights."""
    mass = np.concatenate(corpus.mean_square_tf_idf)
    sizes = np.abs(term_weights)
    typical = (mass @ sizes / mass.sum()).clip(min=1e-12)
    return ((sizes / typical + LEAST_VARIANCE) / (1 + LEAST_VARIANCE)).astype(np.float32)


def fit_ridge(corpus: Corpus, trait: str, columns: Columns, variances: np.ndarray) -> np.ndarray:
    """(n_terms of all views, n_columns) coefficients, minimising squared error + PENALTY * w^2 / variance."""
    # Solving for w / deviation makes the penalty the same for every term.
    deviations = np.sqrt(variances)
    mean = np.concatenate(corpus.mean_tf_idf)

    def back_project(row_values: Callable[[Shard], np.ndarray]) -> np.ndarray:
        sums = corpus.shards.reduce(partial(_sum_by_term, trait, columns.trains_on, row_values))
        sums[:-1] -= np.outer(mean, sums[-1])
        sums[:-1] *= deviations
        return sums[:-1]

    residual = back_project(partial(_targets, trait, columns.targets))
    solution, direction, error = np.zeros_like(residual), residual.copy(), _dots(residual, residual)
    for _ in track(range(STEPS), f"Fitting {trait}", unit="steps"):
        coefficients = direction * deviations
        curvature = back_project(partial(_scores, coefficients, mean @ coefficients))
        curvature += PENALTY * direction
        step = error / (_dots(direction, curvature) + TINY)
        solution += step * direction
        residual -= step * curvature
        error, previous_error = _dots(residual, residual), error
        direction *= error / (previous_error + TINY)
        direction += residual
    return solution * deviations


def split_by_view(array: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
    return np.split(array, np.cumsum(sizes)[:-1])


def _dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("tc,tc->c", left, right)


def _targets(trait: str, targets: np.ndarray, shard: Shard) -> np.ndarray:
    return targets[shard.gold[trait].groups]


def _scores(coefficients: np.ndarray, mean_scores: np.ndarray, shard: Shard) -> np.ndarray:
    blocks = split_by_view(coefficients, [matrix.shape[1] for matrix in shard.tf_idf])
    return sum((matrix @ block for matrix, block in zip(shard.tf_idf, blocks, strict=True)), -mean_scores)


def _sum_by_term(
    trait: str, trains_on: np.ndarray, row_values: Callable[[Shard], np.ndarray], shard: Shard
) -> np.ndarray:
    """(n_terms + 1, n_columns) the visible documents' values times their TF-IDF, and lastly times one."""
    folds = shard.gold[trait].folds
    values = row_values(shard) * trains_on[folds] * (folds >= 0)[:, None]
    return np.concatenate([*(matrix.T @ values for matrix in shard.tf_idf), values.sum(axis=0, keepdims=True)])
