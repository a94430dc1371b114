"""Tag sets: how spans are spelled as tags, and which tag may follow which."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

OUTSIDE = 0

# The tags of: a one-word span, then the first, a middle and the last word of a longer one.
SPELLINGS = {"IO": "IIII", "ISO": "SIII", "HTO": "THHT", "HISO": "SHII", "HITSO": "SHIT", "HIO": "HHII"}


class Scheme(NamedTuple):
    """Both tables are (n_tags + 1, n_tags + 1), from row to column; the last index is the sentence's edge."""

    tags: str
    spelling: tuple[int, ...]
    legal: np.ndarray
    continues: np.ndarray

    @property
    def n_tags(self) -> int:
        return len(self.tags)

    def encode(self, spans: Iterable[tuple[int, int]], n_words: int) -> np.ndarray:
        """The tag of each word, for spans that do not overlap."""
        single, first, middle, last = self.spelling
        path = np.full(n_words, OUTSIDE, np.int32)
        for start, end in spans:
            path[start:end] = middle
            path[start], path[end - 1] = (first, last) if end - start > 1 else (single, single)
        return path

    def decode(self, path: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """The (n_spans, 2) starts and ends that a path spells. No span crosses one of `bounds`."""
        joined = np.zeros(len(path) + 1, bool)
        joined[1:-1] = self.continues[path[:-1], path[1:]]
        joined[bounds] = False
        inside = path != OUTSIDE
        starts, lasts = np.flatnonzero(inside & ~joined[:-1]), np.flatnonzero(inside & ~joined[1:])
        return np.column_stack([starts, lasts + 1])


@cache
def get_scheme(name: str) -> Scheme:
    tags = "O" + name.removesuffix("O")
    single, first, middle, last = spelling = tuple(map(tags.index, SPELLINGS[name]))
    edge = len(tags)
    continues = np.zeros((edge + 1, edge + 1), bool)
    continues[np.ix_([first, middle], [middle, last])] = True
    legal = continues.copy()
    legal[np.ix_([OUTSIDE, edge, single, last], [OUTSIDE, edge, single, first])] = True
    return Scheme(tags, spelling, legal, continues)
