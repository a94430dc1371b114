"""Choosing a view's terms from summed counts, and weighting a document's terms. No label is read here."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from spacy_authorsent.pdw.ngrams import NgramCounts

MIN_DOCUMENTS = 2


class Frequencies(NamedTuple):
    """How often terms occur, and in how many documents. Those of two shards add up."""

    keys: NDArray[np.uint64]
    occurrences: np.ndarray
    documents: np.ndarray

    @classmethod
    def of(cls, ngrams: NgramCounts) -> Self:
        return cls(ngrams.keys, np.bincount(ngrams.terms, ngrams.counts), np.bincount(ngrams.terms).astype(float))

    def merge(self, other: Self) -> "Frequencies":
        keys, terms = np.unique(np.concatenate([self.keys, other.keys]), return_inverse=True)
        return Frequencies(
            keys,
            np.bincount(terms, np.concatenate([self.occurrences, other.occurrences])),
            np.bincount(terms, np.concatenate([self.documents, other.documents])),
        )

    def most_frequent(self, n_terms: int) -> "Frequencies":
        """At most `n_terms` of the terms that two documents share, most frequent first."""
        shared = np.flatnonzero(self.documents >= MIN_DOCUMENTS)
        chosen = shared[np.lexsort((self.keys[shared], -self.occurrences[shared]))[:n_terms]]
        return Frequencies(self.keys[chosen], self.occurrences[chosen], self.documents[chosen])


class TermIndex:
    """Finds the columns of a view's chosen terms."""

    def __init__(self, keys: NDArray[np.uint64]) -> None:
        self.keys = keys
        self._columns = keys.argsort().astype(np.int32)
        self._sorted_keys = keys[self._columns]

    def find(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """The column of each key, or -1."""
        if not len(self.keys):
            return np.full(len(keys), -1, np.int32)
        places = self._sorted_keys[:-1].searchsorted(keys)
        return np.where(self._sorted_keys[places] == keys, self._columns[places], np.int32(-1))

    def count_matrix(self, ngrams: NgramCounts) -> csr_array:
        """(n_documents, n_terms), each row's terms in text order."""
        columns = self.find(ngrams.keys)[ngrams.terms]
        known = np.flatnonzero(columns >= 0)
        offsets = known.searchsorted(ngrams.offsets).astype(np.int32 if len(known) < 2**31 else np.int64)
        return csr_array((ngrams.counts[known], columns[known], offsets), (len(offsets) - 1, len(self.keys)))


def inverse_frequency(documents: np.ndarray, n_documents: float, *, smooth: bool = False) -> np.ndarray:
    """The paper's log(D / (1 + df)); `smooth` keeps terms that every document has, such as function words."""
    if smooth:
        return 1 + np.log((1 + n_documents) / (1 + documents))
    return np.log(max(n_documents, 1) / (1 + documents))


def tf_idf(counts: csr_array, idf: np.ndarray, *, normalize: bool) -> csr_array:
    """`counts` times `idf`. To `normalize` is to damp repeats and give each row unit length."""
    values = (np.log1p(counts.data) if normalize else counts.data) * idf[counts.indices]
    if normalize:
        values /= np.repeat(np.sqrt(row_sums(counts, values**2)).clip(min=1e-12), np.diff(counts.indptr))
    return with_values(counts, values)


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    """Other values in the same places, sharing the index arrays."""
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def row_sums(matrix: csr_array, values: np.ndarray) -> np.ndarray:
    """The sum of each row's `values`, which run parallel to `matrix.data`."""
    sums = np.zeros(matrix.shape[0], values.dtype)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    sums[filled] = np.add.reduceat(values, matrix.indptr[filled])
    return sums
