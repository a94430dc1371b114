"""From sampled assignments to a `Posterior`."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from spacy_authorsent.jast.counting import count_words, list_author_cells
from spacy_authorsent.jast.posterior import AuthorCounts, Posterior
from spacy_authorsent.jast.priors import Hints
from spacy_authorsent.jast.sampling import Sampler
from spacy_authorsent.jast.settings import Settings
from spacy_authorsent.jast.shards import pool_authors
from spacy_authorsent.jast.tables import (
    Assignments,
    AuthorTables,
    Corpus,
    Sizes,
    aligned_copy,
    aligned_zeros,
    offsets_of,
)

AUTHORS_AT_ONCE = 1024
EXTENSION_SWEEPS = 50


def count_posterior(
    settings: Settings, sizes: Sizes, hints: Hints, corpus: Corpus, state: Assignments, n_authors: int
) -> Posterior:
    word_counts = aligned_zeros(sizes.word_table, np.int32)
    count_words(corpus, state, sizes.topic_width, word_counts)
    authors = _count_authors(sizes, corpus, state, n_authors)
    return Posterior(settings, sizes, hints, word_counts, pool_authors(sizes, corpus, state), authors)


def extend_posterior(posterior: Posterior, corpus: Corpus, n_authors: int) -> Posterior:
    """Sample new reviews against the existing topics, whose own tokens stay put, and add their counts."""
    settings = replace(posterior.settings, n_iter=min(posterior.settings.n_iter, EXTENSION_SWEEPS))
    state = Sampler(settings, posterior.sizes, corpus, posterior.hints, posterior).run()
    added = count_posterior(settings, posterior.sizes, posterior.hints, corpus, state, n_authors)
    n_cells, parts = len(posterior.pooled), (posterior.authors, added.authors)
    keys = [np.repeat(np.arange(len(p.starts) - 1), np.diff(p.starts)) * n_cells + p.cells for p in parts]
    distinct, positions = np.unique(np.concatenate(keys), return_inverse=True)
    authors = AuthorCounts(
        offsets_of(np.bincount(distinct // n_cells, minlength=n_authors)),
        (distinct % n_cells).astype(np.uint16),
        np.bincount(positions, np.concatenate([part.counts for part in parts])).astype(np.int32),
    )
    word_counts = aligned_copy(posterior.word_counts + added.word_counts)
    return replace(posterior, word_counts=word_counts, pooled=posterior.pooled + added.pooled, authors=authors)


def _count_authors(sizes: Sizes, corpus: Corpus, state: Assignments, n_authors: int) -> AuthorCounts:
    order = np.argsort(corpus.authors, kind="stable")
    tables = AuthorTables.zeros(sizes, np.int32)
    entries = np.empty((3, AUTHORS_AT_ONCE * len(tables.primary)), np.int32)
    lengths, cells, counts = np.zeros(n_authors, np.int64), [np.zeros(0, np.uint16)], [np.zeros(0, np.int32)]
    edges = np.searchsorted(corpus.authors[order], [*range(0, n_authors, AUTHORS_AT_ONCE), n_authors])
    for first, end in pairwise(edges):
        part, part_state = corpus.select(order[first:end]), state.select(corpus, order[first:end])
        found = list_author_cells(part, part_state, sizes.n_classes, tables, len(tables.primary), entries)
        np.add.at(lengths, entries[0, :found], 1)
        cells.append(entries[1, :found].astype(np.uint16))
        counts.append(entries[2, :found].copy())
    return AuthorCounts(offsets_of(lengths), np.concatenate(cells), np.concatenate(counts))
