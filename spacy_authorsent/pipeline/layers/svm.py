"""The paper's SVM for the author's opinions, as a Thinc model that is fitted when it is initialised."""

from functools import partial
from typing import Any

import numpy as np

from spacy_authorsent.checks import check_setting
from spacy_authorsent.opinions.calibration import sigmoid
from spacy_authorsent.opinions.sentence_features import N_FEATURES, operator_features, sentence_features
from spacy_authorsent.opinions.words import Sentences
from spacy_authorsent.pipeline.layers.common import Backprop, Layer, Shapes, product
from spacy_authorsent.pipeline.layers.heads import READS_SENTENCES
from spacy_authorsent.pipeline.word_batch import as_batch

# The margin of a class that the training data leaves in no doubt.
CERTAIN = 10.0


def sentence_svm(*, cost: float) -> Layer:
    """Two linear SVMs: the writer's opinion or not, and if not, someone else's or none."""
    check_setting("cost", cost, 1e-6, 1e6)
    options = {"dims": {"nV": None}, "params": dict.fromkeys(("stems", "W", "b")), "attrs": {READS_SENTENCES: True}}
    return Layer("sentence_svm", _forward, _shapes, init=partial(_fit, cost), **options)


def _shapes(model: Layer) -> Shapes:
    return {"stems": (model.get_dim("nV"),), "W": (N_FEATURES + model.get_dim("nV"), 2), "b": (2,)}


def _features(model: Layer, sentences: Sentences) -> np.ndarray:
    return np.hstack([sentence_features(sentences), operator_features(sentences, model.get_param("stems"))])


def _fit(cost: float, model: Layer, X: Any = None, Y: Any = None) -> None:
    """Y: (n_sentences, 3) ones and zeros, NaN for a class that does not compete."""
    from sklearn.svm import LinearSVC

    sentences = as_batch(X).sentences
    stems = np.unique(sentences.words.columns["stem"][sentences.words.columns["operator"] > 0])
    model.set_dim("nV", len(stems), force=True)
    model.set_param("stems", stems)
    features = _features(model, sentences)
    weights, biases = np.zeros((features.shape[1], 2), np.float32), np.zeros(2, np.float32)
    for output, truth in enumerate([Y[:, 1], np.where(Y[:, 1] == 1, np.nan, Y[:, 2])]):
        known = ~np.isnan(truth)
        if len(np.unique(truth[known])) < 2:
            biases[output] = CERTAIN if truth[known].any() else -CERTAIN
        else:
            svm = LinearSVC(C=cost, dual=False).fit(features[known], truth[known])
            weights[:, output], biases[output] = svm.coef_[0], svm.intercept_[0]
    model.set_param("W", weights)
    model.set_param("b", biases)


def _forward(model: Layer, docs: Any, is_train: bool) -> tuple[np.ndarray, Backprop]:
    margins = product(_features(model, as_batch(docs).sentences), model.get_param("W")) + model.get_param("b")
    author, other = sigmoid(margins).T
    return np.column_stack([(1 - author) * (1 - other), author, (1 - author) * other]), lambda gradient: []
