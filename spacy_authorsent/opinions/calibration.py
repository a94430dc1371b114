"""Raw scores to calibrated probabilities, and the thresholds that suit them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.checks import check_array

# In examples' worth of evidence: a few dev rows barely move a calibration from where it starts.
PRIOR_STRENGTH = 10.0
START_THRESHOLD = 0.4
EPSILON = 1e-6


def logit(probabilities: np.ndarray) -> np.ndarray:
    clipped = np.clip(probabilities.astype(np.float64), EPSILON, 1 - EPSILON)
    return np.log(clipped / (1 - clipped))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


class Calibration(NamedTuple):
    """Platt scaling of one or more logits, and the probability from which to report a finding."""

    weights: tuple[float, ...] = (1.0,)
    bias: float = 0.0
    threshold: float = START_THRESHOLD

    def __call__(self, *logits: np.ndarray) -> np.ndarray:
        return sigmoid(self.bias + (np.array(logits) * np.array(self.weights)[:, None]).sum(axis=0))

    def to_state(self) -> np.ndarray:
        return np.array([*self.weights, self.bias, self.threshold])

    @classmethod
    def from_state(cls, name: str, state: Any, n_inputs: int) -> "Calibration":
        *weights, bias, threshold = check_array(name, state, np.float64, (n_inputs + 2,), low=-1e3, below=1e3).tolist()
        return cls(tuple(weights), bias, threshold)


def fit_calibration(prior: Calibration, logits: Sequence[np.ndarray], truth: np.ndarray, n_gold: int) -> Calibration:
    """Fit on held-out candidates. `n_gold` also counts the true findings that no candidate matches."""
    from scipy.optimize import minimize

    inputs = np.column_stack([*logits, np.ones(len(truth))])
    start = prior.to_state()[:-1]

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, moved = inputs @ weights, weights - start
        loss = (np.logaddexp(0, scores) - truth * scores).sum() + PRIOR_STRENGTH * moved @ moved / 2
        return loss, inputs.T @ (sigmoid(scores) - truth) + PRIOR_STRENGTH * moved

    *weights, bias = fitted = minimize(objective, start, jac=True, method="L-BFGS-B").x.tolist()
    ranked = truth[np.argsort(-inputs @ fitted)]
    best_f = np.max(2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + n_gold), initial=0.0)
    # For calibrated scores the F-score peaks at half its own best value, which is steadier than a search.
    threshold = (n_gold * best_f / 2 + PRIOR_STRENGTH * prior.threshold) / (n_gold + PRIOR_STRENGTH)
    return Calibration(tuple(weights), bias, float(threshold))
