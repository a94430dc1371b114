"""Ridge regression on n-grams, for fifteen folds and the whole sample in one pass over the data.

Each SIMD lane holds one of the sixteen fits, so out-of-fold predictions cost next to nothing.
"""

from typing import NamedTuple

import numpy as np

from spacy_authorsent.jast.simd import WIDTH, kernel, load, only, store
from spacy_authorsent.jast.tables import aligned_copy, aligned_zeros

N_FOLDS = WIDTH - 1
WHOLE = N_FOLDS  # The lane that leaves nothing out.
MAX_STEPS, TOLERANCE = 60, 0.02


class Matrix(NamedTuple):
    """Compressed sparse rows."""

    starts: np.ndarray  # int64
    columns: np.ndarray  # uint32
    values: np.ndarray  # float32
    n_columns: int

    def times(self, weights: np.ndarray) -> np.ndarray:
        """(n_columns, WIDTH) to (n_rows, WIDTH)."""
        product = aligned_zeros((len(self.starts) - 1, WIDTH), np.float32)
        _gather(self, weights, product)
        return product

    def transposed_times(self, rows: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        product = aligned_zeros((self.n_columns, WIDTH), np.float32) if out is None else out
        product[:] = 0
        _scatter(self, np.ascontiguousarray(rows, np.float32), product)
        return product


@kernel
def _gather(matrix: Matrix, weights: np.ndarray, product: np.ndarray) -> None:
    for row in range(len(product)):
        lanes = only(0, 0)
        for entry in range(np.uint64(matrix.starts[row]), np.uint64(matrix.starts[row + 1])):
            lanes = lanes + load(weights, (matrix.columns[entry], 0)) * matrix.values[entry]
        store(product, (row, 0), lanes)


@kernel
def _scatter(matrix: Matrix, rows: np.ndarray, product: np.ndarray) -> None:
    for row in range(len(rows)):
        lanes = load(rows, (row, 0))
        for entry in range(np.uint64(matrix.starts[row]), np.uint64(matrix.starts[row + 1])):
            cell = (matrix.columns[entry], 0)
            store(product, cell, load(product, cell) + lanes * matrix.values[entry])


def training_masks(folds: np.ndarray) -> np.ndarray:
    """(n_rows, WIDTH): 1 where a lane trains on a row."""
    return (folds[:, None] != np.arange(WIDTH)).astype(np.float32)


def lane_means(values: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Means over each lane's training rows."""
    return (values * masks).sum(axis=0) / np.maximum(masks.sum(axis=0), 1)


def centre(values: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Zero mean over each lane's training rows, and zero elsewhere."""
    return (values - lane_means(values, masks)) * masks


def fit_ridge(
    features: Matrix, variances: np.ndarray, nuisance: Matrix, targets: np.ndarray, masks: np.ndarray, penalty: float
) -> np.ndarray:
    """(n_columns, WIDTH) weights with these prior `variances`, by conjugate gradients on the dual.

    An intercept and the `nuisance` columns are fitted too, so that features do not stand in for them.
    """
    weights = aligned_copy(variances)

    def to_weights(dual: np.ndarray) -> np.ndarray:
        return np.multiply(features.transposed_times(dual, weights), variances, out=weights)

    residual = centre(targets.astype(np.float32)[:, None], masks)
    dual, direction, size = np.zeros_like(residual), residual.copy(), _dot(residual, residual)
    enough = TOLERANCE**2 * size
    for _ in range(MAX_STEPS):
        if (size <= enough).all():
            break
        fitted = features.times(to_weights(direction)) + nuisance.times(nuisance.transposed_times(direction))
        image = centre(fitted, masks) + np.float32(penalty) * direction
        step = (size > enough) * size / _dot(direction, image)
        dual += step * direction
        residual -= step * image
        previous, size = size, _dot(residual, residual)
        direction = centre(residual + size / previous * direction, masks)
    return to_weights(dual)


def _dot(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return (left * right).sum(axis=0) + np.float32(1e-30)
