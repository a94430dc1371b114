"""Fitting classifiers with scikit-learn, and keeping only their arrays."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import issparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import StandardScaler

from spacy_authorsent.pdw.features import Matrix
from spacy_authorsent.pdw.forest import Forest
from spacy_authorsent.pdw.model import Calibration

N_TREES = 100
# In the mean document, about a short text's words. With far less, naive Bayes hears only its prior and smoothing.
LEAST_COUNT = 100
# The score of a group that the training folds happen to lack.
UNSEEN = -10.0
# First-order scores need little shrinking, and the many correlated document weights much more.
FIRST_ORDER_SCALE = 3.0
# Relative to a feature's size. One that hardly varies in training would else be blown up, and swamp the rest
# on the first text of another kind.
LEAST_DEVIATION = 0.3


class Scaling(NamedTuple):
    """What standardising needs to know of each feature."""

    is_first_order: np.ndarray
    sizes: np.ndarray  # the root of the sum of its terms' mean squared parts


class Linear(NamedTuple):
    coefficients: np.ndarray  # (n_features, n_groups)
    intercepts: np.ndarray  # (n_groups,)

    def scores(self, features: Matrix) -> np.ndarray:
        return features @ self.coefficients + self.intercepts


def fit_logistic(features: Matrix, groups: np.ndarray, n_groups: int, scaling: Scaling, strength: float) -> Linear:
    """Logistic regression on standardised features; `strength` is scikit-learn's C."""
    deviations = np.maximum(StandardScaler(with_mean=False).fit(features).scale_, LEAST_DEVIATION * scaling.sizes)
    scales = np.where(scaling.is_first_order, FIRST_ORDER_SCALE, 1) / deviations
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = LogisticRegression(C=strength, solver="newton-cg").fit(features * scales, groups)
    coefficients, intercepts = fitted.coef_.T * scales[:, None], fitted.intercept_
    if len(fitted.classes_) == 2:
        coefficients, intercepts = coefficients * [-0.5, 0.5], intercepts * [-0.5, 0.5]
    return _for_all_groups(coefficients, intercepts, fitted.classes_, n_groups)


def fit_naive_bayes(features: Matrix, groups: np.ndarray, n_groups: int) -> Linear:
    """Multinomial naive Bayes. It reads features as counts, so negative ones are shifted and tiny ones scaled up."""
    lowest = (features.min(axis=0).toarray() if issparse(features) else features.min(axis=0)).clip(max=0)
    counts = (features - lowest if lowest.any() else features).astype(np.float64)
    scale = max(1, LEAST_COUNT * len(groups) / (counts.sum() or np.inf))
    fitted = MultinomialNB().fit(counts * scale, groups)
    coefficients = scale * fitted.feature_log_prob_.T
    # Only differences between groups matter, and without their common part they keep their digits in float32.
    coefficients -= coefficients.mean(axis=1, keepdims=True)
    return _for_all_groups(coefficients, fitted.class_log_prior_ - lowest @ coefficients, fitted.classes_, n_groups)


def fit_forest(features: Matrix, groups: np.ndarray, n_groups: int, seed: int) -> Forest:
    return Forest.from_scikit_learn(RandomForestClassifier(N_TREES, random_state=seed).fit(features, groups), n_groups)


def _for_all_groups(coefficients: np.ndarray, intercepts: np.ndarray, seen: np.ndarray, n_groups: int) -> Linear:
    linear = Linear(np.zeros((len(coefficients), n_groups)), np.full(n_groups, intercepts.min() + UNSEEN))
    linear.coefficients[:, seen], linear.intercepts[seen] = coefficients, intercepts
    return linear


def calibrate(scores: np.ndarray, groups: np.ndarray, trust: np.ndarray) -> tuple[Calibration, float]:
    """The sharpness that best fits held-out `scores`, and the log loss that it gives."""
    log_shares = np.log(np.bincount(groups) / len(groups)).astype(np.float32)
    spread = float(np.std(scores - log_shares, axis=1).mean().clip(min=1e-9))
    # Platt's soft targets: a few separable documents must not make the model certain.
    targets = (np.eye(len(log_shares))[groups] * len(groups) + 2) / (len(groups) + 2 * len(log_shares))

    def loss(sharpness: float) -> float:
        return -float((targets * Calibration(log_shares, sharpness).log_probs(scores, trust)).sum(axis=1).mean())

    best = minimize_scalar(
        loss, bounds=(0, min(10 / spread, Calibration.MAX_SHARPNESS)), options={"xatol": 1e-4 / spread}
    )
    return Calibration(log_shares, float(best.x)), float(best.fun)
