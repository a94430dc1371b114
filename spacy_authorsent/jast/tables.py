"""The arrays that the kernels work on.

Shapes use the paper's symbols: T topics, L = 3 labels, C classes, R rating levels and V words.
T' and C' are T and C + 1 padded to whole lanes; the extra class marks a review's two ends.
"""

from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from spacy_authorsent.jast.simd import padded

OPEN, CONTINUE, FIRST_SYNTACTIC = 0, 1, 2
NEGATIVE, NEUTRAL, POSITIVE = 0, 1, 2
N_LABELS = 3
SYNTACTIC = N_LABELS  # The column of `Priors.words` after the labels.
UNRATED = UNKNOWN_AUTHOR = NO_TOPIC = -1
CACHE_LINE = 64


class Sizes(NamedTuple):
    n_words: int
    n_topics: int
    n_classes: int
    n_levels: int

    @property
    def topic_width(self) -> int:
        return padded(self.n_topics)

    @property
    def class_width(self) -> int:
        return padded(self.n_classes + 1)

    @property
    def word_table(self) -> tuple[int, int]:
        """A row a word, then a row of totals; T' columns for each label, then C' for the classes."""
        return self.n_words + 1, N_LABELS * self.topic_width + self.class_width


class Corpus(NamedTuple):
    words: np.ndarray  # (n_tokens,) int32
    starts: np.ndarray  # (n_docs + 1,) int64, each review's first token
    authors: np.ndarray  # (n_docs,) int32 or UNKNOWN_AUTHOR; no two unknown authors are the same
    levels: np.ndarray  # (n_docs,) int8 or UNRATED

    @property
    def n_docs(self) -> int:
        return len(self.authors)

    def select(self, docs: np.ndarray) -> "Corpus":
        tokens, starts = select_runs(self.starts, docs)
        return Corpus(self.words[tokens], starts, self.authors[docs], self.levels[docs])


class Assignments(NamedTuple):
    """The latent variables. Topics and labels mean nothing at syntactic tokens."""

    classes: np.ndarray  # (n_tokens,) uint8
    topics: np.ndarray  # (n_tokens,) uint16
    labels: np.ndarray  # (n_tokens,) uint8
    levels: np.ndarray  # (n_docs,) int8

    @classmethod
    def empty(cls, corpus: Corpus) -> "Assignments":
        classes, topics, labels = (np.zeros(len(corpus.words), t) for t in (np.uint8, np.uint16, np.uint8))
        return cls(classes, topics, labels, np.zeros(corpus.n_docs, np.int8))

    def copy(self) -> "Assignments":
        return Assignments(*(array.copy() for array in self))

    def select(self, corpus: Corpus, docs: np.ndarray) -> "Assignments":
        tokens, _ = select_runs(corpus.starts, docs)
        return Assignments(self.classes[tokens], self.topics[tokens], self.labels[tokens], self.levels[docs])


class AuthorTables(NamedTuple):
    """One author's counts, or the Dirichlet priors on them. All are views of `cells`.

    The sampler holds one author at a time and recounts on moving to the next, so memory does not
    grow with the number of authors.
    """

    cells: np.ndarray
    levels: np.ndarray  # (R,) reviews; the paper's Omega
    openings: np.ndarray  # (R, T') tokens that open a topic; with `labels`, the paper's phi
    labels: np.ndarray  # (R, L, T') tokens that open or continue a topic
    transitions: np.ndarray  # (C', C') from, to; the paper's pi
    # Sums and a transpose of the tables above, for speed.
    all_openings: np.ndarray  # (R,)
    mentions: np.ndarray  # (R, T')
    departures: np.ndarray  # (C',)
    arrivals: np.ndarray  # (C', C') to, from

    @classmethod
    def zeros(cls, sizes: Sizes, dtype: DTypeLike) -> "AuthorTables":
        levels, topics, classes = sizes.n_levels, sizes.topic_width, sizes.class_width
        primary = [(levels,), (levels, topics), (levels, N_LABELS, topics), (classes, classes)]
        shapes = [*primary, (levels,), (levels, topics), (classes,), (classes, classes)]
        starts = np.cumsum([0, *(padded(prod(shape)) for shape in shapes)])
        cells = aligned_zeros((starts[-1],), dtype)
        views = (cells[i : i + prod(shape)].reshape(shape) for i, shape in zip(starts, shapes, strict=False))
        return cls(cells, *views)

    @classmethod
    def from_primary(cls, sizes: Sizes, primary: np.ndarray) -> "AuthorTables":
        """float32 tables with the same `primary` cells, and their sums worked out."""
        tables = cls.zeros(sizes, np.float32)
        tables.primary[:] = primary
        tables.all_openings[:] = tables.openings.sum(axis=1)
        tables.mentions[:] = tables.labels.sum(axis=1)
        tables.departures[:] = tables.transitions.sum(axis=1)
        tables.arrivals[:] = tables.transitions.T
        # The padding weighs nothing, but is divided by.
        tables.mentions[:, sizes.n_topics :] = tables.departures[sizes.n_classes + 1 :] = 1
        return tables

    @property
    def primary(self) -> np.ndarray:
        """The leading cells, from which the rest follow."""
        return self.cells[: sum(padded(table.size) for table in self[1:5])]

    def split(self, rows: np.ndarray) -> list[np.ndarray]:
        """Rows of primary cells as stacks of levels, openings, labels and transitions."""
        stacks, start = [], 0
        for table in self[1:5]:
            stacks.append(rows[:, start : start + table.size].reshape(len(rows), *table.shape))
            start += padded(table.size)
        return stacks


class WordPriors(NamedTuple):
    words: np.ndarray  # (V, L + 1) float32: gamma for each label, then delta; 0 forbids
    totals: np.ndarray  # (L + 1,) float32
    seed_topics: np.ndarray  # (V,) int16: the only topic that can emit the word, or NO_TOPIC
    is_topical: np.ndarray  # (V,) whether a topic can emit the word
    is_syntactic: np.ndarray  # (C',) float32, 1 for the classes that emit function words
    largest_share: np.float32  # The most that a word's prior gives it of any topic

    @classmethod
    def of(cls, sizes: Sizes, words: np.ndarray, seed_topics: np.ndarray) -> "WordPriors":
        is_syntactic = aligned_zeros((sizes.class_width,), np.float32)
        is_syntactic[FIRST_SYNTACTIC : sizes.n_classes] = 1
        totals = words.sum(axis=0, dtype=np.float64).astype(np.float32)
        totals[totals == 0] = 1
        shares = words[:, :SYNTACTIC] / totals[:SYNTACTIC]
        return cls(words, totals, seed_topics, shares.any(axis=1), is_syntactic, shares.max())


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """Zeros that begin on a cache line, so that no load of lanes straddles two."""
    size = prod(shape) * np.dtype(dtype).itemsize
    buffer = np.zeros(size + CACHE_LINE, np.uint8)
    offset = -buffer.ctypes.data % CACHE_LINE
    return buffer[offset : offset + size].view(dtype).reshape(shape)


def aligned_copy(array: np.ndarray) -> np.ndarray:
    copy = aligned_zeros(array.shape, array.dtype)
    copy[...] = array
    return copy


def offsets_of(lengths: np.ndarray | list[int]) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def select_runs(starts: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The items of the `chosen` runs, and where each run begins among them."""
    lengths = starts[chosen + 1] - starts[chosen]
    new_starts = offsets_of(lengths)
    items = np.repeat(starts[chosen] - new_starts[:-1], lengths)
    items += np.arange(len(items))
    return items, new_starts
