"""The models of the two components: any encoder, then scores for words and for sentences."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from spacy_authorsent.checks import check_choice, check_setting
from spacy_authorsent.crf.schemes import SPELLINGS, get_scheme
from spacy_authorsent.opinions.gold import CHAINS, CLASSES, SENTENCE_FLAGS, WORD_FLAGS
from spacy_authorsent.pipeline.layers.common import Backprop, affine, dropout
from spacy_authorsent.pipeline.layers.crf import crf
from spacy_authorsent.pipeline.layers.hashed import MAX_DROPOUT
from spacy_authorsent.pipeline.word_batch import WordBatch, as_batch

SAMPLE_DOCS = 10
# Attributes of a classifier: it scores each sentence of a Doc; it learns everything when it is initialised.
READS_SENTENCES, FITTED = "reads_sentences", "fitted"


class Tagged(NamedTuple):
    """The tagger's output, or its gradient.

    chains: for each field, a `Chain`, or the pair of gradients from its loss.
    words: (n_words, len(WORD_FLAGS)) logits.
    sentences: (n_sentences, len(SENTENCE_FLAGS)) logits.
    """

    chains: dict[str, Any]
    words: np.ndarray
    sentences: np.ndarray


def opinion_tagger(*, encoder: Model, tag_set: str, dropout: float) -> Model[list[Any], Tagged]:
    """One CRF for each field of an opinion, over shared word vectors. `tag_set` spells the holders."""
    check_choice("tag_set", tag_set, SPELLINGS)
    check_setting("dropout", dropout, 0.0, MAX_DROPOUT)
    crfs = [crf(get_scheme(tag_set if name == "holder" else "HIO")) for name in CHAINS]
    n_scores = len(WORD_FLAGS) + sum(layer.get_dim("nI") for layer in crfs)
    layers = [encoder, affine(len(SENTENCE_FLAGS)), affine(n_scores), *crfs]
    return Model("authorsent.opinion_tagger", partial(_tag, dropout), init=_init, layers=layers)


def sentence_classifier(*, encoder: Model, dropout: float) -> Model[list[Any], np.ndarray]:
    """Docs to (n_sentences, 3) class probabilities. Like a textcat, it backpropagates logit gradients."""
    check_setting("dropout", dropout, 0.0, MAX_DROPOUT)
    layers = [encoder, affine(len(CLASSES))]
    attrs = {READS_SENTENCES: True}
    return Model("authorsent.sentence_classifier", partial(_classify, dropout), init=_init, layers=layers, attrs=attrs)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    encoder, sentence_head, *others = model.layers
    encoder.initialize(X if any(node.name == "authorsent.embedding" for node in encoder.walk()) else X[:SAMPLE_DOCS])
    width = encoder.maybe_get_dim("nO") or encoder.predict(X[:SAMPLE_DOCS])[0].shape[1]
    sentence_head.set_dim("nI", 2 * width)
    for word_head in others[:1]:
        word_head.set_dim("nI", width)
    for layer in (sentence_head, *others):
        layer.initialize()


def _encode(encoder: Model, batch: WordBatch, rate: float, is_train: bool) -> tuple[np.ndarray, Backprop]:
    per_doc, backprop_encoder = encoder(batch, is_train)
    vectors, backprop_dropout = dropout(batch.join_words(per_doc), rate, is_train)
    return vectors, lambda gradient: backprop_encoder(batch.split_tokens(backprop_dropout(gradient)))


def _score_sentences(head: Model, vectors: Any, batch: WordBatch, is_train: bool) -> tuple[Any, Backprop]:
    """Logits from the maximum and the mean of each sentence's word vectors."""
    ops: Any = head.ops
    width, lengths = vectors.shape[1], batch.sentences.lengths.astype(np.int32)
    maxima, which = ops.reduce_max(vectors, lengths)
    logits, backprop_head = head(np.hstack([maxima, ops.reduce_mean(vectors, lengths)]), is_train)

    def backprop(gradient: np.ndarray) -> np.ndarray:
        d_pooled = backprop_head(gradient.astype(np.float32))
        d_vectors = ops.backprop_reduce_max(d_pooled[:, :width].copy(), which, lengths)
        return d_vectors + ops.backprop_reduce_mean(d_pooled[:, width:].copy(), lengths)

    return logits, backprop


def _classify(rate: float, model: Model, docs: list[Any], is_train: bool) -> tuple[np.ndarray, Backprop]:
    batch = as_batch(docs)
    vectors, backprop_encoder = _encode(model.layers[0], batch, rate, is_train)
    logits, backprop_head = _score_sentences(model.layers[1], vectors, batch, is_train)
    return model.layers[1].ops.softmax(logits), lambda gradient: backprop_encoder(backprop_head(gradient))


def _tag(rate: float, model: Model, docs: list[Any], is_train: bool) -> tuple[Tagged, Backprop]:
    encoder, sentence_head, word_head, *crfs = model.layers
    batch = as_batch(docs)
    vectors, backprop_encoder = _encode(encoder, batch, rate, is_train)
    sentences, backprop_sentences = _score_sentences(sentence_head, vectors, batch, is_train)
    scores, backprop_scores = word_head(vectors, is_train)
    chains, backprop_chains = {}, {}
    stop = len(WORD_FLAGS)
    for name, layer in zip(CHAINS, crfs, strict=True):
        own = slice(stop, stop := stop + layer.get_dim("nI"))
        chains[name], backprop_chain = layer((scores[:, own], batch.sentences.bounds), is_train)
        backprop_chains[name] = own, backprop_chain

    def backprop(gradient: Tagged) -> Any:
        d_scores = np.zeros_like(scores)
        d_scores[:, : len(WORD_FLAGS)] = gradient.words
        for name, d_chain in gradient.chains.items():
            own, backprop_chain = backprop_chains[name]
            d_scores[:, own] = backprop_chain(d_chain)
        return backprop_encoder(backprop_scores(d_scores) + backprop_sentences(gradient.sentences))

    return Tagged(chains, scores[:, : len(WORD_FLAGS)], sentences), backprop
