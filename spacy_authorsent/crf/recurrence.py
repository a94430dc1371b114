"""The sequential part of a bidirectional LSTM. The input projections are one matrix product elsewhere.

gates: (n_words, 2, 4 * width), for each direction the input, forget, output and candidate gates.
cells, states: (n_words, 2, width). Direction 0 reads each sentence left to right, 1 right to left.
"""

import numpy as np
from numba import njit

# Products take this many rows of weights at a time, so a width must be a multiple of it.
UNROLL = 8
HALF, ONE, CLAMP = np.float32(0.5), np.float32(1), np.float32(4.97)
PADE = tuple(np.float32(term) for term in (135135, 17325, 378, 62370, 3150, 28))

# Fused multiply-adds only: reordering sums would let a result depend on how an array is aligned.
kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})


@kernel
def _tanh(x: np.float32) -> np.float32:
    """A Padé approximant, within 1e-4. Unlike the library's tanh, it vectorises."""
    x = CLAMP if x > CLAMP else x
    x = -CLAMP if x < -CLAMP else x
    square = x * x
    above = PADE[0] + square * (PADE[1] + square * (PADE[2] + square))
    return x * above / (PADE[0] + square * (PADE[3] + square * (PADE[4] + square * PADE[5])))


@kernel
def _add_product(vector: np.ndarray, matrix: np.ndarray, total: np.ndarray) -> None:
    """total += vector @ matrix"""
    for block in range(len(vector) // UNROLL):
        row = block * UNROLL
        v0, v1, v2, v3 = vector[row], vector[row + 1], vector[row + 2], vector[row + 3]
        v4, v5, v6, v7 = vector[row + 4], vector[row + 5], vector[row + 6], vector[row + 7]
        for column in range(len(total)):
            total[column] += (
                v0 * matrix[row, column]
                + v1 * matrix[row + 1, column]
                + v2 * matrix[row + 2, column]
                + v3 * matrix[row + 3, column]
                + v4 * matrix[row + 4, column]
                + v5 * matrix[row + 5, column]
                + v6 * matrix[row + 6, column]
                + v7 * matrix[row + 7, column]
            )


@kernel
def run_lstm(gates: np.ndarray, weights: np.ndarray, bounds: np.ndarray, cells: np.ndarray, states: np.ndarray) -> None:
    """Turn `gates` from projected inputs into activations, and fill `cells` and `states`.

    weights: (2, width, 4 * width), from the previous state to the gates.
    """
    width = weights.shape[1]
    zeros = np.zeros(width, np.float32)
    for direction in range(2):
        matrix = weights[direction]
        for sentence in range(len(bounds) - 1):
            first, last = bounds[sentence], bounds[sentence + 1] - 1
            earlier_cell = earlier_state = zeros
            for step in range(last + 1 - first):
                word = last - step if direction else first + step
                gate, cell, state = gates[word, direction], cells[word, direction], states[word, direction]
                _add_product(earlier_state, matrix, gate)
                for unit in range(3 * width):
                    gate[unit] = HALF + HALF * _tanh(HALF * gate[unit])
                keep, show, candidate = gate[width:], gate[2 * width :], gate[3 * width :]
                for unit in range(width):
                    candidate[unit] = _tanh(candidate[unit])
                for unit in range(width):
                    cell[unit] = keep[unit] * earlier_cell[unit] + gate[unit] * candidate[unit]
                for unit in range(width):
                    state[unit] = show[unit] * _tanh(cell[unit])
                earlier_cell, earlier_state = cell, state


@kernel
def backprop_lstm(
    gates: np.ndarray, transposed: np.ndarray, bounds: np.ndarray, cells: np.ndarray, d_states: np.ndarray
) -> None:
    """Turn `gates` from activations into the gradient of the projected inputs. `d_states` is used up.

    transposed: (2, 4 * width, width), the weights of `run_lstm`.
    """
    width = cells.shape[2]
    zeros, d_cell = np.zeros(width, np.float32), np.zeros(width, np.float32)
    for direction in range(2):
        matrix = transposed[direction]
        for sentence in range(len(bounds) - 1):
            first, last = bounds[sentence], bounds[sentence + 1] - 1
            d_cell[:] = 0
            for step in range(last - first, -1, -1):
                word = last - step if direction else first + step
                earlier = word + 1 if direction else word - 1
                gate, cell, d_state = gates[word, direction], cells[word, direction], d_states[word, direction]
                earlier_cell = cells[earlier, direction] if step else zeros
                keep, show, candidate = gate[width:], gate[2 * width :], gate[3 * width :]
                for unit in range(width):
                    shown, squashed = show[unit], _tanh(cell[unit])
                    d_cell[unit] += d_state[unit] * shown * (ONE - squashed * squashed)
                    show[unit] = d_state[unit] * squashed * shown * (ONE - shown)
                for unit in range(width):
                    admitted, proposed = gate[unit], candidate[unit]
                    gate[unit] = d_cell[unit] * proposed * admitted * (ONE - admitted)
                    candidate[unit] = d_cell[unit] * admitted * (ONE - proposed * proposed)
                for unit in range(width):
                    d_cell[unit] *= keep[unit]
                    keep[unit] = d_cell[unit] * earlier_cell[unit] * (ONE - keep[unit])
                if step:
                    _add_product(gate, matrix, d_states[earlier, direction])
