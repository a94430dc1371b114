"""The rating metrics."""

import numpy as np

SCORE_KEYS = ("rating_accuracy", "rating_mae", "rating_rmse", "rating_unrated")


def rating_scores(gold: np.ndarray, ratings: np.ndarray, expected: np.ndarray) -> dict[str, float | None]:
    """A missing prediction is NaN, and counts as the mean of the gold ratings."""
    if not len(gold):
        return dict.fromkeys(SCORE_KEYS)
    errors, misses = (np.abs(np.nan_to_num(guess, nan=gold.mean()) - gold) for guess in (ratings, expected))
    figures = ((errors < 1e-6).mean(), errors.mean(), np.sqrt((misses**2).mean()), np.isnan(ratings).sum())
    return {key: figure.item() for key, figure in zip(SCORE_KEYS, figures, strict=True)}
