"""A bidirectional LSTM over each sentence, as a Thinc layer."""

from typing import Any

import numpy as np

from spacy_authorsent.crf.products import TILE, aligned
from spacy_authorsent.crf.recurrence import backprop_lstm, group_sentences, run_lstm
from spacy_authorsent.pipeline.layers.common import Backprop, Layer, Shapes, affine, random_weights

# The gates take kilobytes a word, so a long document is predicted in parts.
WORDS_AT_ONCE = 2048


def bilstm(width: int, n_in: int) -> Layer:
    """((n_words, n_in), sentence bounds) to (n_words, 2 * width)."""
    layers = [affine(8 * width, n_in)]
    return Layer("bilstm", _forward, _shapes, init=_init, dims={"nO": 2 * width}, params={"W": None}, layers=layers)


def _shapes(model: Layer) -> Shapes:
    width = model.get_dim("nO") // 2
    return {"W": (2, width, 4 * width)}


def _init(model: Layer, X: Any = None, Y: Any = None) -> None:
    shape = _shapes(model)["W"]
    model.set_param("W", random_weights(*shape, fan_in=shape[1]))
    projection = model.layers[0].initialize()
    # Forget gates start open, so that distant words reach the loss from the first step.
    projection.get_param("b").reshape((2, 4, -1))[:, 1] = 1


def _aligned(array: np.ndarray) -> np.ndarray:
    copy = aligned(array.shape)
    copy[...] = array
    return copy


def _forward(model: Layer, inputs: tuple[np.ndarray, np.ndarray], is_train: bool) -> tuple[np.ndarray, Backprop]:
    vectors, bounds = inputs
    if not is_train and len(vectors) > WORDS_AT_ONCE and len(bounds) > 2:
        halves = bounds[: len(bounds) // 2 + 1], bounds[len(bounds) // 2 :]
        states = np.vstack([model.predict((vectors[half[0] : half[-1]], half - half[0])) for half in halves])
        return states, lambda gradient: None
    weights = _aligned(model.get_param("W"))
    n_words, width = len(vectors), weights.shape[1]
    projected, backprop_projection = model.layers[0](vectors, is_train)
    gates = projected.reshape(n_words, 2, 4 * width)
    cells, states = np.empty((2, n_words, 2, width), np.float32)
    extents = group_sentences(bounds)
    run_lstm(gates, weights, extents, cells, states, aligned((TILE, 4 * width)))

    def backprop(gradient: np.ndarray) -> np.ndarray:
        d_states = np.ascontiguousarray(gradient, np.float32).reshape(states.shape)
        backprop_lstm(gates, _aligned(weights.transpose(0, 2, 1)), extents, cells, d_states)
        earlier = np.empty_like(states)
        earlier[1:, 0], earlier[:-1, 1] = states[:-1, 0], states[1:, 1]
        earlier[bounds[:-1], 0] = earlier[bounds[1:] - 1, 1] = 0
        model.inc_grad("W", earlier.transpose(1, 2, 0) @ gates.transpose(1, 0, 2))
        return backprop_projection(projected)

    return states.reshape(n_words, 2 * width), backprop
