"""Fitting ordinal models, by the logistic loss at every threshold of the scale."""

import numpy as np
from scipy.optimize import minimize

from spacy_authorsent.rating.ordinal import Link, sigmoid

MAX_CELLS = 1_000_000  # Reviews times thresholds: plenty for a handful of coefficients.
SLOPE_STIFFNESS = 20.0


def _exceedances(ratings: np.ndarray, values: np.ndarray) -> tuple[slice, np.ndarray]:
    """The rows to fit on, and whether each is above each threshold, smoothed so that no value is impossible."""
    rows = slice(None, None, -(-len(ratings) * (len(values) - 1) // MAX_CELLS))
    above = ratings[rows, None] > (values[1:] + values[:-1]) / 2
    even = 1 - np.arange(1, len(values)) / len(values)
    return rows, above + (even - above) / (len(above) + 1)


def _loss(logits: np.ndarray, above: np.ndarray) -> tuple[float, np.ndarray]:
    return (np.logaddexp(0, logits) - above * logits).sum(), sigmoid(logits) - above


def _base_logits(above: np.ndarray) -> np.ndarray:
    rates = above.mean(axis=0)
    return np.log(rates / (1 - rates))


def fit_coefficients(features: np.ndarray, ratings: np.ndarray, values: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Coefficients on the columns of `features`, in logits.

    `expected` gives each a prior mean, per standard deviation, which decides when there are few
    reviews. Where it is positive the coefficient cannot be negative: good words never lower a rating.
    """
    rows, above = _exceedances(ratings, values)
    spread = features.std(axis=0)
    unit = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9)
    standard = (features[rows] - features.mean(axis=0)) * unit
    # Thresholds repeat each other's evidence; together they count as one observation.
    n_features, prior_weight = features.shape[1], 4.0 * above.shape[1]

    def objective(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients, drift = parameters[:n_features], parameters[:n_features] - expected
        loss, errors = _loss((standard @ coefficients)[:, None] + parameters[n_features:], above)
        gradient = np.r_[standard.T @ errors.sum(axis=1) + prior_weight * drift, errors.sum(axis=0)]
        return (loss + prior_weight * drift @ drift / 2) / len(above), gradient / len(above)

    bounds = [(mean / 10 if mean > 0 else None, None) for mean in expected] + [(None, None)] * above.shape[1]
    fit = minimize(
        objective, np.r_[expected, _base_logits(above)], jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7
    )
    return fit.x[:n_features] * unit


def fit_link(scores: np.ndarray, ratings: np.ndarray, values: np.ndarray) -> Link:
    """Each threshold has its own slope, held near its neighbours'."""
    rows, above = _exceedances(ratings, values)
    mean, spread = scores.mean(), scores.std() or 1.0
    standard, n_thresholds = (scores[rows] - mean) / spread, above.shape[1]

    def objective(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, intercepts = parameters.reshape(2, -1)
        loss, errors = _loss(standard[:, None] * slopes + intercepts, above)
        steps, stiffness = np.diff(slopes), SLOPE_STIFFNESS * n_thresholds
        pull = (slopes - 1) / 4 - stiffness * np.diff(steps, prepend=0, append=0)
        loss += ((slopes - 1) ** 2).sum() / 8 + stiffness * steps @ steps / 2
        return loss / len(above), np.r_[standard @ errors + pull, errors.sum(axis=0)] / len(above)

    bounds = [(0.5, None)] * n_thresholds + [(None, None)] * n_thresholds
    start = np.r_[np.ones(n_thresholds), _base_logits(above)]
    slopes, intercepts = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7).x.reshape(
        2, -1
    )
    return Link(slopes / spread, intercepts - slopes * mean / spread)
