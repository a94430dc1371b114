"""A fitted model: the counts of the last sweep, and the distributions that they imply."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.checks import check_array, check_offsets
from spacy_authorsent.errors import ModelError
from spacy_authorsent.jast.inference import Emissions, TokenReading, Trellis, Voices, read_reviews
from spacy_authorsent.jast.priors import Hints, prediction_priors, sampling_priors, shares, word_priors
from spacy_authorsent.jast.settings import Settings
from spacy_authorsent.jast.tables import (
    FIRST_SYNTACTIC,
    N_LABELS,
    NO_TOPIC,
    UNKNOWN_AUTHOR,
    AuthorTables,
    Sizes,
    aligned_zeros,
    select_runs,
)

REVIEWS_AT_ONCE, TOKENS_AT_ONCE = 2048, 200_000
MAX_COUNT = 2**31


class AuthorCounts(NamedTuple):
    """The non-zero primary cells of each author's tables, as compressed rows."""

    starts: np.ndarray  # (A + 1,) int64
    cells: np.ndarray  # uint16
    counts: np.ndarray  # int32


class Reading(NamedTuple):
    tokens: TokenReading
    log_likelihoods: np.ndarray  # (n_docs, R) log P(words | level, author)
    level_priors: np.ndarray  # (n_docs, R) P(level | author)

    @property
    def log_evidence(self) -> np.ndarray:
        """(n_docs,) log P(words | author)."""
        return np.logaddexp.reduce(self.log_likelihoods + np.log(self.level_priors), axis=1)


def sum_by_doc(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Sum `values` along the first axis within each review, whatever else is in the batch."""
    sums, filled = np.zeros((len(starts) - 1, *values.shape[1:])), starts[1:] > starts[:-1]
    sums[filled] = np.add.reduceat(values, starts[:-1][filled], axis=0, dtype=np.float64)
    return sums


@dataclass
class Posterior:
    settings: Settings
    sizes: Sizes
    hints: Hints
    word_counts: np.ndarray  # Sizes.word_table
    pooled: np.ndarray  # int64, the primary cells of all authors' tables, summed
    authors: AuthorCounts

    @property
    def n_authors(self) -> int:
        return len(self.authors.starts) - 1

    @cached_property
    def emissions(self) -> Emissions:
        return Emissions.of(self.word_counts, word_priors(self.settings, self.sizes, self.hints))

    @cached_property
    def priors(self) -> AuthorTables:
        return prediction_priors(self.settings, self.sizes, self.pooled, self.n_authors)

    @property
    def topic_word_counts(self) -> np.ndarray:
        """(V, L, T)."""
        by_label = self.word_counts[:-1, : N_LABELS * self.sizes.topic_width]
        return by_label.reshape(self.sizes.n_words, N_LABELS, -1)[:, :, : self.sizes.n_topics]

    def author_tables(self, authors: np.ndarray, base: np.ndarray | float) -> list[np.ndarray]:
        """`base` plus each author's levels, openings, labels and transitions, stacked by author."""
        primary = np.empty((len(authors), len(self.pooled)), np.float32)
        primary[:] = base
        known = np.flatnonzero(authors != UNKNOWN_AUTHOR)
        if len(known):
            entries, starts = select_runs(self.authors.starts, authors[known])
            primary[np.repeat(known, np.diff(starts)), self.authors.cells[entries]] += self.authors.counts[entries]
        return self.priors.split(primary)

    def voices(self, authors: np.ndarray) -> Voices:
        levels, openings, labels, transitions = self.author_tables(authors, self.priors.primary)
        topics, labels = shares(openings), shares(labels, axis=2)
        n_classes = self.sizes.n_classes
        return Voices(
            shares(levels),
            np.concatenate([topics, topics.mean(axis=1, keepdims=True)], axis=1),
            np.concatenate([labels, labels.mean(axis=1, keepdims=True)], axis=1),
            shares(transitions[:, : n_classes + 1, :n_classes]),
        )

    @cached_property
    def population_voice(self) -> Voices:
        return self.voices(np.array([UNKNOWN_AUTHOR]))

    def read(self, words: np.ndarray, starts: np.ndarray, authors: np.ndarray) -> Reading:
        """Read reviews, given as in a `Corpus`. Unknown authors are read as the population."""
        n_levels, width = self.sizes.n_levels, self.sizes.topic_width
        tokens = TokenReading(
            np.empty((len(words), n_levels + 1), np.float32),
            np.full(len(words), NO_TOPIC, np.int16),
            np.zeros((len(words), N_LABELS), np.float32),
        )
        trellis = Trellis(
            np.empty((2, self.sizes.n_classes + 1, width), np.float32),
            np.empty(width, np.float32),
            np.empty((np.diff(starts).max(initial=0), FIRST_SYNTACTIC, width), np.float32),
        )
        level_priors = np.empty((len(authors), n_levels))
        for first, end in pairwise([*range(0, len(authors), REVIEWS_AT_ONCE), len(authors)]):
            if authors[first:end].max() == UNKNOWN_AUTHOR:
                voices, rows = self.population_voice, np.zeros(end - first, np.int64)
            else:
                distinct, rows = np.unique(authors[first:end], return_inverse=True)
                voices = self.voices(distinct)
            read_reviews(self.emissions, voices, words, starts[first : end + 1], rows, trellis, tokens)
            level_priors[first:end] = voices.levels[rows]
        return Reading(tokens, sum_by_doc(np.log(tokens.probabilities[:, :-1]), starts), level_priors)

    def log_evidence_by_author(self, words: np.ndarray) -> np.ndarray:
        """(A,) log P(words | author) for one review."""
        n_parts = min(self.n_authors * len(words) // TOKENS_AT_ONCE + 1, self.n_authors)
        return np.concatenate(
            [
                self.read(np.tile(words, len(part)), np.arange(len(part) + 1) * len(words), part).log_evidence
                for part in np.array_split(np.arange(self.n_authors), n_parts)
            ]
        )

    def to_state(self) -> dict[str, Any]:
        cells = np.flatnonzero(self.word_counts[:-1])
        return {
            "hints": self.hints._asdict(),
            "word_cells": cells.astype(np.uint32),
            "word_counts": self.word_counts.reshape(-1)[cells],
            "pooled": self.pooled,
            "authors": self.authors._asdict(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any], settings: Settings, sizes: Sizes, n_authors: int) -> "Posterior":
        ranges = {"polarity": (-1, 2), "role": (-1, 2), "seed_topic": (NO_TOPIC, sizes.n_topics)}
        hints = Hints(
            *(
                check_array(
                    name, state["hints"][name], like.dtype, like.shape, low=ranges[name][0], below=ranges[name][1]
                )
                for name, like in Hints.blank(sizes.n_words)._asdict().items()
            )
        )
        word_counts = aligned_zeros(sizes.word_table, np.int32)
        cells = check_array("word_cells", state["word_cells"], np.uint32, (None,), below=word_counts[:-1].size)
        counts = check_array("word_counts", state["word_counts"], np.int32, cells.shape, low=0)
        totals = np.bincount(cells % word_counts.shape[1], counts, word_counts.shape[1])
        if totals.max() >= MAX_COUNT:
            raise ModelError("word_counts add up to more than a model can hold")
        word_counts.reshape(-1)[cells], word_counts[-1] = counts, totals

        n_cells, saved = len(AuthorTables.zeros(sizes, np.int32).primary), state["authors"]
        cells = check_array("author cells", saved["cells"], np.uint16, (None,), below=n_cells)
        authors = AuthorCounts(
            check_offsets("author starts", saved["starts"], np.int64, n_authors, len(cells)),
            cells,
            check_array("author counts", saved["counts"], np.int32, cells.shape, low=0),
        )
        pooled = check_array("pooled", state["pooled"], np.int64, (n_cells,), low=0)
        is_impossible = sampling_priors(settings, sizes, np.zeros(n_cells), n_authors) == 0
        if pooled[is_impossible].any() or is_impossible[cells].any():
            raise ModelError("it counts topics or classes that it does not have")
        return cls(settings, sizes, hints, word_counts, pooled, authors)
