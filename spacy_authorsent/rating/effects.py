"""Random effects: how far an author, or a group of authors, rates above what their words suggest."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from spacy_authorsent.checks import check_array, check_setting
from spacy_authorsent.jast.coding import encode_authors, number_authors

REVIEWS, RATED, RATING_SUM, RESIDUAL_SUM = range(4)
LEAST_SHRINKAGE, MOST_SHRINKAGE = 1.0, 100.0


@dataclass(frozen=True)
class Effects:
    """Each effect is a mean residual, shrunk as if `shrinkage` more reviews had no residual."""

    names: list[Hashable]
    sums: np.ndarray  # (len(names), 4)
    shrinkage: float
    noise: float  # The variance of a residual around its author's effect.

    @cached_property
    def numbers(self) -> dict[Hashable, int]:
        return number_authors(self.names)

    @cached_property
    def means(self) -> np.ndarray:
        """With a last zero, where the number of an unknown name points."""
        return np.append(self.sums[:, RESIDUAL_SUM] / (self.sums[:, RATED] + self.shrinkage), 0)

    @property
    def standard_errors(self) -> np.ndarray:
        return np.sqrt(self.noise / (self.sums[:, RATED] + self.shrinkage))

    def encode(self, names: Sequence[Hashable]) -> np.ndarray:
        return encode_authors(names, self.numbers)

    def without_own(self, numbers: np.ndarray, residuals: np.ndarray) -> np.ndarray:
        """For reviews that were counted, the effect as estimated from their authors' other reviews."""
        effects, known = np.zeros(len(numbers)), numbers >= 0
        sums, own = self.sums[numbers[known]], residuals[known]
        effects[known] = (sums[:, RESIDUAL_SUM] - np.nan_to_num(own)) / (
            sums[:, RATED] - ~np.isnan(own) + self.shrinkage
        )
        return effects

    def extended(self, names: Sequence[Hashable], ratings: np.ndarray, residuals: np.ndarray) -> "Effects":
        """With these reviews counted too. Unrated ones have NaN for both."""
        all_numbers = number_authors(names, self.names)
        numbers = encode_authors(names, all_numbers)
        sums = np.pad(self.sums, ((0, len(all_numbers) - len(self.names)), (0, 0)))
        added = np.nan_to_num(np.column_stack([np.ones(len(names)), ~np.isnan(ratings), ratings, residuals]))
        np.add.at(sums, numbers[numbers >= 0], added[numbers >= 0])
        return replace(self, names=list(all_numbers), sums=sums)

    @classmethod
    def empty(cls) -> "Effects":
        return cls([], np.zeros((0, 4)), MOST_SHRINKAGE, 0.0)

    @classmethod
    def fit(cls, names: Sequence[Hashable], ratings: np.ndarray, residuals: np.ndarray) -> "Effects":
        """Empirical Bayes, with variances from a one-way analysis of variance."""
        effects = cls.empty().extended(names, ratings, residuals)
        counts, totals = effects.sums[effects.sums[:, RATED] > 0][:, [RATED, RESIDUAL_SUM]].T
        counted = residuals[(effects.encode(names) >= 0) & ~np.isnan(residuals)]
        if len(counted) == len(counts):
            return replace(effects, noise=float(np.nanvar(residuals)) if len(counted) else 0.0)
        explained = (totals**2 / counts).sum()
        noise = max(counted @ counted - explained, 0) / (len(counted) - len(counts))
        between = max((explained - len(counts) * noise) / len(counted), 1e-300)
        return replace(
            effects, shrinkage=float(np.clip(noise / between, LEAST_SHRINKAGE, MOST_SHRINKAGE)), noise=float(noise)
        )

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Effects":
        names = list(number_authors(state["names"]))
        sums = check_array("author sums", state["sums"], np.float64, (len(names), 4))
        check_array("review counts", sums[:, [REVIEWS, RATED]], np.float64, (None, 2), low=0)
        check_setting("shrinkage", state["shrinkage"], LEAST_SHRINKAGE, MOST_SHRINKAGE)
        check_setting("noise", state["noise"], 0.0, 1e300)
        return cls(names, sums, state["shrinkage"], state["noise"])
