"""Everything that a sweep reads and writes besides the assignments."""

from typing import NamedTuple

import numpy as np

from spacy_authorsent.jast.simd import WIDTH
from spacy_authorsent.jast.tables import (
    N_LABELS,
    AuthorTables,
    Sizes,
    WordPriors,
    aligned_zeros,
)


class Chain(NamedTuple):
    sizes: Sizes
    word_counts: np.ndarray  # Sizes.word_table, int32; the paper's xi, with `add_topical_totals`
    word_priors: WordPriors
    author: AuthorTables  # int32 counts of the author being sampled
    author_priors: AuthorTables
    generator: np.ndarray
    # Scratch space.
    class_weights: np.ndarray  # (C',)
    class_factors: np.ndarray  # (C',) a syntactic class's weight, but for the counts that vary by token
    ceilings: np.ndarray  # (2, WIDTH) ceilings on the same, for opening and continuing
    topic_factors: np.ndarray  # (L, T') an opening's weight, but for the word's count
    largest_factor: np.ndarray  # (1,) the most that any of those has been in this review
    topic_weights: np.ndarray  # (T',)
    run_weights: np.ndarray  # (T',) float64
    level_weights: np.ndarray  # (R,) float64
    repeats: np.ndarray  # (V + 1, L) a run's tokens so far, by word and in all
    positions: np.ndarray  # (longest review + 1,)

    @classmethod
    def start(
        cls,
        sizes: Sizes,
        word_counts: np.ndarray,
        word_priors: WordPriors,
        author_priors: AuthorTables,
        generator: np.ndarray,
        longest_review: int,
    ) -> "Chain":
        return cls(
            sizes,
            word_counts,
            word_priors,
            AuthorTables.zeros(sizes, np.int32),
            author_priors,
            generator,
            class_weights=aligned_zeros((sizes.class_width,), np.float32),
            class_factors=aligned_zeros((sizes.class_width,), np.float32),
            largest_factor=np.zeros(1, np.float32),
            ceilings=aligned_zeros((2, WIDTH), np.float32),
            topic_factors=aligned_zeros((N_LABELS, sizes.topic_width), np.float32),
            topic_weights=aligned_zeros((sizes.topic_width,), np.float32),
            run_weights=aligned_zeros((sizes.topic_width,), np.float64),
            level_weights=np.zeros(sizes.n_levels),
            repeats=np.zeros((sizes.n_words + 1, N_LABELS), np.uint8),
            positions=np.zeros(longest_review + 1, np.int64),
        )
