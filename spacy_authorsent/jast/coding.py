"""Words, authors and ratings as the small integers that the kernels work on."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import repeat

import numpy as np

from spacy_authorsent.jast.settings import Settings
from spacy_authorsent.jast.tables import UNKNOWN_AUTHOR, UNRATED

RARE_WORD = 0  # Stands for every word outside the vocabulary.


def choose_words(frequencies: np.ndarray, settings: Settings) -> np.ndarray:
    """The indices of the words to keep, most frequent first. They become words 1, 2, 3 and so on."""
    order = np.argsort(-frequencies, kind="stable")[: settings.max_words]
    return order[frequencies[order] >= settings.min_count]


def number_authors(authors: Iterable[Hashable], known: Iterable[Hashable] = ()) -> dict:
    """Number new authors after the `known` ones, in order of appearance. None, NaN and "" are nobody."""
    names = dict.fromkeys(known) | dict.fromkeys(authors)
    named = (name for name in names if name is not None and name == name and name != "")
    return {name: number for number, name in enumerate(named)}


def encode_authors(authors: Sequence[Hashable], numbers: dict) -> np.ndarray:
    return np.fromiter(map(numbers.get, authors, repeat(UNKNOWN_AUTHOR)), np.int32, len(authors))


def choose_levels(ratings: np.ndarray, n_levels: int) -> np.ndarray:
    """The rating that each level stands for: the ratings themselves, or if too many, their bins' means."""
    values = np.unique(ratings)
    if len(values) <= n_levels:
        return values
    centres = np.unique(np.quantile(ratings, (np.arange(n_levels) + 0.5) / n_levels, method="nearest"))
    if len(centres) < n_levels:
        centres = values[np.linspace(0, len(values) - 1, n_levels).round().astype(int)]
    levels = encode_levels(ratings, centres)
    return np.bincount(levels, ratings) / np.bincount(levels)


def encode_levels(ratings: np.ndarray, level_ratings: np.ndarray) -> np.ndarray:
    """The nearest level to each rating; NaN is unrated."""
    nearest = np.searchsorted((level_ratings[1:] + level_ratings[:-1]) / 2, ratings)
    return np.where(np.isnan(ratings), UNRATED, nearest).astype(np.int8)
