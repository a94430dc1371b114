"""Our encoder: hashed features and word vectors, summed, under any number of LSTM layers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from spacy_authorsent.checks import check_setting
from spacy_authorsent.crf.hashing import Templates, frequent_slots, scatter_rows, slot_rows, sum_rows
from spacy_authorsent.crf.products import TILE
from spacy_authorsent.errors import ModelError, SettingError
from spacy_authorsent.lang.words import VECTOR_WIDTH
from spacy_authorsent.opinions.features import hash_words, templates_for
from spacy_authorsent.opinions.words import Sentences
from spacy_authorsent.pipeline.layers.common import Backprop, Layer, Shapes, affine, dropout, keep_mask
from spacy_authorsent.pipeline.layers.lstm import bilstm
from spacy_authorsent.pipeline.word_batch import as_batch

MAX_WIDTH, MAX_DEPTH, MAX_FEATURES, MAX_DROPOUT = 1024, 8, 2_000_000, 0.9


def hashed_encoder(
    *,
    features: Sequence[str],
    width: int,
    depth: int,
    lstm_width: int,
    word_vectors: bool,
    min_count: int,
    max_features: int,
    dropout: float,
) -> Model[list[Doc], list[np.ndarray]]:
    """A vector for each token. With `depth` 0 it is linear in the features."""
    check_setting("width", width, 1, MAX_WIDTH)
    check_setting("depth", depth, 0, MAX_DEPTH)
    check_setting("lstm_width", lstm_width, TILE, MAX_WIDTH)
    check_setting("min_count", min_count, 1, 1000)
    check_setting("max_features", max_features, 1, MAX_FEATURES)
    check_setting("dropout", dropout, 0.0, MAX_DROPOUT)
    if lstm_width % TILE:
        raise SettingError(f"lstm_width must be a multiple of {TILE}, not {lstm_width}")
    templates = templates_for(features)
    embedding = Layer(
        "embedding",
        partial(_embed, templates, dropout),
        _embedding_shapes,
        init=partial(_init_embedding, templates, min_count, max_features),
        dims={"nO": width, "nV": None},
        params={"slots": None, "E": None},
        layers=[affine(width, VECTOR_WIDTH)] if word_vectors else [],
    )
    widths = [width, *[2 * lstm_width] * depth]
    layers = [embedding, *(bilstm(lstm_width, n_in) for n_in in widths[:-1])]
    return Model(
        "authorsent.hashed_encoder", partial(_encode, dropout), init=_init, dims={"nO": widths[-1]}, layers=layers
    )


def _init(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    model.layers[0].initialize(as_batch(X).sentences if X else None)
    for layer in model.layers[1:]:
        layer.initialize()


def _encode(rate: float, model: Model, docs: list[Doc], is_train: bool) -> tuple[list[np.ndarray], Backprop]:
    if not docs:
        return [], lambda gradients: []
    batch = as_batch(docs)
    vectors, backprop_embedding = model.layers[0](batch.sentences, is_train)
    backprops = [backprop_embedding]
    for layer in model.layers[1:]:
        vectors, backprop_dropout = dropout(vectors, rate, is_train)
        vectors, backprop_layer = layer((vectors, batch.sentences.bounds), is_train)
        backprops += [backprop_dropout, backprop_layer]

    def backprop(gradients: list[np.ndarray]) -> list[Doc]:
        gradient = batch.join_words(gradients)
        for step in reversed(backprops):
            gradient = step(gradient)
        return []

    return batch.split_tokens(vectors), backprop


def _embedding_shapes(model: Layer) -> Shapes:
    return {"slots": (model.get_dim("nV") - 1,), "E": (model.get_dim("nV"), model.get_dim("nO"))}


def _init_embedding(
    templates: Templates, min_count: int, limit: int, model: Layer, X: Sentences | None = None, Y: Any = None
) -> None:
    """Only features seen in training get a row, so unseen ones add nothing and the table stays small."""
    if X is None:
        raise ModelError("the hashed encoder takes its features from the training texts, and was given none")
    slots = frequent_slots(hash_words(X, templates), min_count, limit)
    model.set_dim("nV", len(slots) + 1, force=True)
    model.set_param("slots", slots)
    model.set_param("E", np.zeros(_embedding_shapes(model)["E"], np.float32))
    model.attrs["rows"] = slot_rows(slots)
    for layer in model.layers:
        layer.initialize()


def _embed(
    templates: Templates, rate: float, model: Layer, sentences: Sentences, is_train: bool
) -> tuple[np.ndarray, Backprop]:
    table = model.get_param("E")
    rows = model.attrs["rows"][hash_words(sentences, templates)]
    if is_train:
        # Dropping whole features teaches the model to cope with words it has never seen.
        rows *= keep_mask(rows.shape, rate)
    if model.layers:
        vectors, _ = dropout(sentences.words.vectors(), rate / 2, is_train)
        sums, backprop_vectors = model.layers[0](vectors, is_train)
    else:
        sums = np.zeros((len(rows), table.shape[1]), np.float32)
    sum_rows(table, rows, sums)

    def backprop(gradient: np.ndarray) -> None:
        d_table = np.zeros_like(table)
        scatter_rows(np.ascontiguousarray(gradient, np.float32), rows, d_table)
        model.inc_grad("E", d_table)
        if model.layers:
            backprop_vectors(gradient)

    return sums, backprop
