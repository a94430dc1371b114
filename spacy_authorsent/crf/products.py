"""Matrix products in which each row's result is exactly the same whatever else is in the batch.

BLAS rounds a row differently by the shape of the product and the row's place in it, and a last digit can
tip a decision.
"""

import math

import numpy as np

from spacy_authorsent.compiled import compile_kernel

TILE = 4
CACHE_LINE, FLOATS_A_LINE = 64, 16

# Fused multiply-adds only: reordering sums would let a result depend on how an array is aligned.
kernel = compile_kernel(fastmath={"contract"})


def aligned(shape: tuple[int, ...]) -> np.ndarray:
    """Uninitialised float32s that start on a cache line: loads that straddle two halve the kernels' speed."""
    n_bytes = 4 * math.prod(shape)
    buffer = np.empty(n_bytes + CACHE_LINE, np.uint8)
    return np.ndarray(shape, np.float32, buffer, -buffer.__array_interface__["data"][0] % CACHE_LINE)


def _padded(array: np.ndarray, row_step: int, column_step: int) -> np.ndarray:
    n_rows, n_columns = array.shape
    shape = (n_rows + -n_rows % row_step, n_columns + -n_columns % column_step)
    if shape == array.shape:
        return np.ascontiguousarray(array, np.float32)
    padded = np.zeros(shape, np.float32)
    padded[:n_rows, :n_columns] = array
    return padded


def product(rows: np.ndarray, matrix: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """rows @ matrix + bias, in float32."""
    if rows.shape[1] != len(matrix):
        raise ValueError(f"cannot multiply {rows.shape} by {matrix.shape}")
    inputs, weights = _padded(rows, TILE, TILE), _padded(matrix, TILE, FLOATS_A_LINE)
    outputs = aligned((len(inputs), weights.shape[1]))
    outputs[...] = _padded(bias[None], 1, FLOATS_A_LINE)
    add_products(inputs, weights, outputs)
    return np.ascontiguousarray(outputs[: len(rows), : matrix.shape[1]])


@kernel
def add_products(rows: np.ndarray, matrix: np.ndarray, totals: np.ndarray) -> None:
    """totals += rows @ matrix, by tiles that stay in registers. Both sizes of `rows` are multiples of TILE."""
    for tile in range(len(rows) // TILE):
        t0, t1, t2, t3 = totals[TILE * tile], totals[TILE * tile + 1], totals[TILE * tile + 2], totals[TILE * tile + 3]
        for step in range(len(matrix) // TILE):
            i, k = TILE * tile, TILE * step
            a0, a1, a2, a3 = rows[i, k], rows[i, k + 1], rows[i, k + 2], rows[i, k + 3]
            b0, b1, b2, b3 = rows[i + 1, k], rows[i + 1, k + 1], rows[i + 1, k + 2], rows[i + 1, k + 3]
            c0, c1, c2, c3 = rows[i + 2, k], rows[i + 2, k + 1], rows[i + 2, k + 2], rows[i + 2, k + 3]
            d0, d1, d2, d3 = rows[i + 3, k], rows[i + 3, k + 1], rows[i + 3, k + 2], rows[i + 3, k + 3]
            for j in range(len(t0)):
                m0, m1, m2, m3 = matrix[k, j], matrix[k + 1, j], matrix[k + 2, j], matrix[k + 3, j]
                t0[j] = t0[j] + a0 * m0 + a1 * m1 + a2 * m2 + a3 * m3
                t1[j] = t1[j] + b0 * m0 + b1 * m1 + b2 * m2 + b3 * m3
                t2[j] = t2[j] + c0 * m0 + c1 * m1 + c2 * m2 + c3 * m3
                t3[j] = t3[j] + d0 * m0 + d1 * m1 + d2 * m2 + d3 * m3
