"""Reviews as flat arrays of word types."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spacy_authorsent.jast.posterior import TOKENS_AT_ONCE
from spacy_authorsent.jast.tables import offsets_of, select_runs


class Texts(NamedTuple):
    types: list[str]  # In lower case, with straight quote marks. Training needs them distinct, as `join` makes them.
    tokens: np.ndarray  # (n_tokens,) int32, into `types`
    starts: np.ndarray  # (n_docs + 1,) int64

    @classmethod
    def join(cls, parts: Iterable["Texts"]) -> "Texts":
        numbers: dict[str, int] = {}
        tokens, lengths = [np.zeros(0, np.int32)], [np.zeros(0, np.int64)]
        for part in parts:
            renumbered = np.array([numbers.setdefault(word, len(numbers)) for word in part.types], np.int32)
            tokens.append(renumbered[part.tokens])
            lengths.append(part.lengths)
        return cls(list(numbers), np.concatenate(tokens), offsets_of(np.concatenate(lengths)))

    @property
    def n_docs(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1]

    @property
    def docs(self) -> np.ndarray:
        """(n_tokens,) the review that each token is in."""
        return np.repeat(np.arange(self.n_docs), self.lengths)

    def select(self, docs: np.ndarray) -> "Texts":
        """These reviews, with only the types that they use."""
        tokens, starts = select_runs(self.starts, docs)
        is_used = np.zeros(len(self.types), bool)
        is_used[self.tokens[tokens]] = True
        renumbered = np.cumsum(is_used, dtype=np.int32) - 1
        types = [self.types[index] for index in np.flatnonzero(is_used).tolist()]
        return Texts(types, renumbered[self.tokens[tokens]], starts)

    def keep(self, kept: np.ndarray) -> "Texts":
        """Only the tokens at these rising positions."""
        return Texts(self.types, self.tokens[kept], np.searchsorted(kept, self.starts))

    def chunks(self, docs: np.ndarray | None = None) -> Iterator[tuple[np.ndarray, "Texts"]]:
        """Some or all of the reviews in pieces of bounded size, each with its reviews' numbers."""
        docs = np.arange(self.n_docs) if docs is None else docs
        pieces = np.cumsum(self.lengths[docs] + 1) // TOKENS_AT_ONCE
        for first, end in pairwise([*np.unique(pieces, return_index=True)[1], len(docs)]):
            yield docs[first:end], self.select(docs[first:end])


class Reviews(NamedTuple):
    """What the rater learns from. None, and NaN for a rating, mean unknown."""

    texts: Texts
    authors: Sequence[Hashable]
    ratings: np.ndarray
    items: Sequence[Hashable]  # What each is about: a product or a category.
    groups: Sequence[Hashable]  # The profile group of each author.
