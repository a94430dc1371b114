"""From a score to a distribution over an ordered scale: P(rating > value j) = sigmoid(score - threshold j)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.checks import check_array
from spacy_authorsent.errors import InputError, ModelError

MAX_VALUES = 101
SCORES_AT_ONCE = 20_000


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


class Link(NamedTuple):
    slopes: np.ndarray  # (J - 1,)
    intercepts: np.ndarray  # (J - 1,)

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """(n_docs, J). A higher score never makes a low rating likelier."""
        above = np.ones((len(scores), len(self.slopes) + 2))
        above[:, 1:-1] = np.minimum.accumulate(sigmoid(scores[:, None] * self.slopes + self.intercepts), axis=1)
        above[:, -1] = 0
        return above[:, :-1] - above[:, 1:]

    def expected(self, scores: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Expected ratings, in bounded memory."""
        parts = np.array_split(scores, len(scores) // SCORES_AT_ONCE + 1)
        return np.concatenate([expected_ratings(self.probabilities(part), values) for part in parts])

    @classmethod
    def from_state(cls, state: dict[str, Any], n_values: int) -> "Link":
        return cls(*(check_array(name, state[name], np.float64, (n_values - 1,)) for name in cls._fields))


def expected_ratings(probabilities: np.ndarray, values: np.ndarray) -> np.ndarray:
    return (probabilities * values).sum(axis=1)


def median_ratings(probabilities: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The least expected absolute error; on two values, also the likelier."""
    return values[(np.cumsum(probabilities[:, :-1], axis=1) < 0.5).sum(axis=1)]


def scale_values(ratings: np.ndarray, scale: Sequence[float] | None) -> np.ndarray:
    """The ratings that can be predicted. Of a continuous scale, `MAX_VALUES` quantiles."""
    values = np.unique(ratings)
    if scale is not None:
        check_on_scale(ratings, scale[0], scale[1])
        low, high, *step = scale
        if not step and high - low < MAX_VALUES and not (np.r_[values, low, high] % 1).any():
            step = [1]
        grid = np.arange(low, high, step[0]) if step else [low]
        values = np.unique(np.r_[np.round(grid, 10), high, [] if step else values]).astype(np.float64)
    if len(values) > MAX_VALUES and not (scale and len(scale) == 3):
        values = np.unique(np.quantile(np.r_[ratings, values], np.linspace(0, 1, MAX_VALUES), method="nearest"))
    return values


def check_on_scale(ratings: np.ndarray, low: float, high: float) -> None:
    outside = np.flatnonzero((ratings < low) | (ratings > high))
    if len(outside):
        raise InputError(f"the rating {ratings[outside[0]]:g} is off the scale from {low:g} to {high:g}")


def check_values(name: str, values: Any, least: int) -> np.ndarray:
    if len(check_array(name, values, np.float64, (None,))) < least or (np.diff(values) <= 0).any():
        raise ModelError(f"{name} are not {least} or more rising numbers")
    return values
