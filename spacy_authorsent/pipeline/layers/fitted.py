"""Linear sentence classifiers, fitted whole when they are initialised: our default, and the paper's SVM.

Each is two binary models: the writer's opinion or not, and if not, someone else's or none. `Y` is
(n_sentences, 3) ones and zeros, with NaN for a class that the row does not annotate.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from spacy_authorsent.checks import check_setting
from spacy_authorsent.crf.hashing import NO_ROW, Templates, frequent_slots, slot_rows, sum_rows
from spacy_authorsent.crf.products import product
from spacy_authorsent.lang.words import VECTOR_WIDTH
from spacy_authorsent.opinions.calibration import sigmoid
from spacy_authorsent.opinions.features import hash_words, templates_for
from spacy_authorsent.opinions.sentence_features import N_FEATURES, operator_features, sentence_features
from spacy_authorsent.opinions.words import Sentences
from spacy_authorsent.pipeline.layers.common import Backprop, Layer, Shapes
from spacy_authorsent.pipeline.layers.hashed import MAX_FEATURES
from spacy_authorsent.pipeline.layers.heads import FITTED, READS_SENTENCES
from spacy_authorsent.pipeline.word_batch import as_batch

# The margin of a class that the training data leaves in no doubt.
CERTAIN = 10.0
MIN_COUNT = 3
# Shrinks the dense vectors to the scale of the TF-IDF features, so that one penalty suits both.
VECTOR_SCALE = 0.05


def _layer(name: str, margins: Any, shapes: Any, fit: Any, params: Sequence[str]) -> Layer:
    options = {"dims": {"nV": None}, "params": dict.fromkeys(params), "attrs": {READS_SENTENCES: True, FITTED: True}}
    return Layer(name, partial(_forward, margins), shapes, init=fit, **options)


def _forward(margins: Any, model: Layer, docs: Any, is_train: bool) -> tuple[np.ndarray, Backprop]:
    author, other = sigmoid(margins(model, as_batch(docs).sentences)).T
    return np.column_stack([(1 - author) * (1 - other), author, (1 - author) * other]), lambda gradient: []


def _fit_both(learner: Any, features: Any, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights (n_features, 2) and biases (2,)."""
    weights, biases = np.zeros((features.shape[1], 2), np.float32), np.zeros(2, np.float32)
    for output, truth in enumerate([Y[:, 1], np.where(Y[:, 1] == 1, np.nan, Y[:, 2])]):
        known = ~np.isnan(truth)
        if len(np.unique(truth[known])) < 2:
            biases[output] = CERTAIN if truth[known].any() else -CERTAIN
        else:
            learner.fit(features[known], truth[known])
            weights[:, output], biases[output] = learner.coef_[0], learner.intercept_[0]
    return weights, biases


def sentence_regression(*, features: Sequence[str], cost: float, max_features: int) -> Layer:
    """Logistic regression on the TF-IDF of hashed features, and on the sum of the word vectors."""
    check_setting("cost", cost, 1e-6, 1e6)
    check_setting("max_features", max_features, 1, MAX_FEATURES)
    templates = templates_for(features)
    margins, fit = partial(_regression_margins, templates), partial(_fit_regression, templates, cost, max_features)
    return _layer("sentence_regression", margins, _regression_shapes, fit, ("slots", "E", "W", "b"))


def _regression_shapes(model: Layer) -> Shapes:
    """A row of E holds a feature's two weights, each times its IDF, and then its squared IDF."""
    n_rows = model.get_dim("nV")
    return {"slots": (n_rows - 1,), "E": (n_rows, 3), "W": (VECTOR_WIDTH, 2), "b": (2,)}


def _sentence_vectors(sentences: Sentences) -> np.ndarray:
    sums = np.add.reduceat(sentences.words.vectors(), sentences.bounds[:-1])
    return sums * (VECTOR_SCALE / np.sqrt(sentences.lengths))[:, None]


def _regression_margins(templates: Templates, model: Layer, sentences: Sentences) -> np.ndarray:
    rows = model.attrs["rows"][hash_words(sentences, templates)]
    of_words = np.zeros((len(rows), 3), np.float32)
    sum_rows(model.get_param("E"), rows, of_words)
    sums = np.add.reduceat(of_words, sentences.bounds[:-1])
    return sums[:, :2] / np.sqrt(1 + np.abs(sums[:, 2:])) + product(
        _sentence_vectors(sentences), model.get_param("W"), model.get_param("b")
    )


def _fit_regression(templates: Templates, cost: float, limit: int, model: Layer, X: Any = None, Y: Any = None) -> None:
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression

    sentences = as_batch(X).sentences
    hashed = hash_words(sentences, templates)
    slots = frequent_slots(hashed, MIN_COUNT, limit)
    model.attrs["rows"] = slot_rows(slots)
    rows, shape = model.attrs["rows"][hashed], (len(sentences), len(slots) + 1)
    counts = sparse.csr_array((np.ones(rows.size), rows.ravel(), sentences.bounds * rows.shape[1]), shape)
    counts.sum_duplicates()
    idf = 1 + np.log((1 + len(sentences)) / (1 + np.bincount(counts.indices, minlength=shape[1])))
    idf[NO_ROW] = 0
    weighted = counts * idf / np.sqrt(1 + counts @ idf**2)[:, None]
    features = sparse.hstack([weighted, _sentence_vectors(sentences)], format="csr")
    weights, biases = _fit_both(LogisticRegression(C=cost, max_iter=500), features, Y)
    model.set_dim("nV", shape[1], force=True)
    model.set_param("slots", slots)
    model.set_param("E", np.column_stack([weights[: shape[1]] * idf[:, None], idf**2]).astype(np.float32))
    model.set_param("W", weights[shape[1] :])
    model.set_param("b", biases)


def sentence_svm(*, cost: float) -> Layer:
    """Linear SVMs on the paper's Table 1."""
    check_setting("cost", cost, 1e-6, 1e6)
    return _layer("sentence_svm", _svm_margins, _svm_shapes, partial(_fit_svm, cost), ("stems", "W", "b"))


def _svm_shapes(model: Layer) -> Shapes:
    return {"stems": (model.get_dim("nV"),), "W": (N_FEATURES + model.get_dim("nV"), 2), "b": (2,)}


def _svm_features(model: Layer, sentences: Sentences) -> np.ndarray:
    return np.hstack([sentence_features(sentences), operator_features(sentences, model.get_param("stems"))])


def _svm_margins(model: Layer, sentences: Sentences) -> np.ndarray:
    return product(_svm_features(model, sentences), model.get_param("W"), model.get_param("b"))


def _fit_svm(cost: float, model: Layer, X: Any = None, Y: Any = None) -> None:
    from sklearn.svm import LinearSVC

    sentences = as_batch(X).sentences
    stems = np.unique(sentences.words.columns["stem"][sentences.words.columns["operator"] > 0])
    model.set_dim("nV", len(stems), force=True)
    model.set_param("stems", stems)
    weights, biases = _fit_both(LinearSVC(C=cost, dual=False), _svm_features(model, sentences), Y)
    model.set_param("W", weights)
    model.set_param("b", biases)
