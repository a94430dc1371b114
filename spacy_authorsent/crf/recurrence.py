"""The sequential part of a bidirectional LSTM. The input projections are one matrix product elsewhere.

gates: (n_words, 2, 4 * width), for each direction the input, forget, output and candidate gates.
cells, states: (n_words, 2, width). Direction 0 reads each sentence left to right, 1 right to left.
`extents` (n, 2) are the sentences' starts and ends, TILE of which advance together to share one product.
"""

import numpy as np

from spacy_authorsent.crf.products import TILE, add_products, kernel

HALF, ONE, CLAMP = np.float32(0.5), np.float32(1), np.float32(4.97)
PADE = tuple(np.float32(term) for term in (135135, 17325, 378, 62370, 3150, 28))


@kernel
def _tanh(x: np.float32) -> np.float32:
    """A Padé approximant, within 1e-4. Unlike the library's tanh, it vectorises."""
    x = CLAMP if x > CLAMP else x
    x = -CLAMP if x < -CLAMP else x
    square = x * x
    above = PADE[0] + square * (PADE[1] + square * (PADE[2] + square))
    return x * above / (PADE[0] + square * (PADE[3] + square * (PADE[4] + square * PADE[5])))


def group_sentences(bounds: np.ndarray) -> np.ndarray:
    """The `extents`: longest first, so that a group wastes few steps, and filled up with empty ones."""
    order = np.argsort(bounds[:-1] - bounds[1:], kind="stable")
    extents = np.zeros((len(order) + -len(order) % TILE, 2), np.int64)
    extents[: len(order), 0], extents[: len(order), 1] = bounds[order], bounds[order + 1]
    return extents


@kernel
def _activate(sums: np.ndarray, gate: np.ndarray, cell: np.ndarray, state: np.ndarray) -> None:
    """One step: `gate` goes from projected input to activations, and `cell` and `state` move on."""
    width = len(cell)
    for unit in range(3 * width):
        gate[unit] = HALF + HALF * _tanh(HALF * (gate[unit] + sums[unit]))
    keep, show, candidate, candidate_sums = gate[width:], gate[2 * width :], gate[3 * width :], sums[3 * width :]
    for unit in range(width):
        candidate[unit] = _tanh(candidate[unit] + candidate_sums[unit])
    for unit in range(width):
        cell[unit] = keep[unit] * cell[unit] + gate[unit] * candidate[unit]
    for unit in range(width):
        state[unit] = show[unit] * _tanh(cell[unit])


@kernel
def run_lstm(
    gates: np.ndarray, weights: np.ndarray, extents: np.ndarray, cells: np.ndarray, states: np.ndarray, sums: np.ndarray
) -> None:
    """Turn `gates` from projected inputs into activations, and fill `cells` and `states`.

    weights: (2, width, 4 * width), from the previous state to the gates. sums: (TILE, 4 * width) scratch.
    """
    width = weights.shape[1]
    for direction in range(2):
        for group in range(0, len(extents), TILE):
            cell, state = np.zeros((TILE, width), np.float32), np.zeros((TILE, width), np.float32)
            for step in range(extents[group, 1] - extents[group, 0]):
                sums.fill(0)
                add_products(state, weights[direction], sums)
                for lane in range(TILE):
                    start, end = extents[group + lane, 0], extents[group + lane, 1]
                    if step < end - start:
                        word = end - 1 - step if direction else start + step
                        _activate(sums[lane], gates[word, direction], cell[lane], state[lane])
                        for unit in range(width):
                            cells[word, direction, unit] = cell[lane, unit]
                            states[word, direction, unit] = state[lane, unit]


@kernel
def _backprop_step(
    gate: np.ndarray, cell: np.ndarray, earlier_cell: np.ndarray, d_state: np.ndarray, d_cell: np.ndarray
) -> None:
    """`gate` goes from activations to their inputs' gradient, and `d_cell` moves one step back."""
    width = len(cell)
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


@kernel
def backprop_lstm(
    gates: np.ndarray, transposed: np.ndarray, extents: np.ndarray, cells: np.ndarray, d_states: np.ndarray
) -> None:
    """Turn `gates` from activations into the gradient of the projected inputs.

    transposed: (2, 4 * width, width), the weights of `run_lstm`.
    """
    width = cells.shape[2]
    zeros, d_gates = np.zeros(width, np.float32), np.zeros((TILE, 4 * width), np.float32)
    for direction in range(2):
        for group in range(0, len(extents), TILE):
            d_cell, d_state = np.zeros((TILE, width), np.float32), np.zeros((TILE, width), np.float32)
            d_gates.fill(0)
            for step in range(extents[group, 1] - extents[group, 0] - 1, -1, -1):
                for lane in range(TILE):
                    start, end = extents[group + lane, 0], extents[group + lane, 1]
                    if step < end - start:
                        word = end - 1 - step if direction else start + step
                        earlier_cell = cells[word + 1 if direction else word - 1, direction] if step else zeros
                        for unit in range(width):
                            d_state[lane, unit] += d_states[word, direction, unit]
                        gate = gates[word, direction]
                        _backprop_step(gate, cells[word, direction], earlier_cell, d_state[lane], d_cell[lane])
                        for unit in range(4 * width):
                            d_gates[lane, unit] = gate[unit]
                d_state.fill(0)
                add_products(d_gates, transposed[direction], d_state)
