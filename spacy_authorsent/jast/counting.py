"""Kernels that turn assignments into counts."""

import numpy as np

from spacy_authorsent.jast.simd import kernel, step
from spacy_authorsent.jast.tables import (
    FIRST_SYNTACTIC,
    N_LABELS,
    OPEN,
    UNKNOWN_AUTHOR,
    Assignments,
    AuthorTables,
    Corpus,
)


@step
def author_end(corpus: Corpus, first: int) -> int:
    """The review after the last by `first`'s author; an author's reviews are adjacent."""
    author, end = corpus.authors[first], first + 1
    while author != UNKNOWN_AUTHOR and end < len(corpus.authors) and corpus.authors[end] == author:
        end += 1
    return end


@step
def word_column(state: Assignments, token: int, topic_width: int) -> int:
    """The column of the word table that emitted the token."""
    topical = state.labels[token] * topic_width + state.topics[token]
    syntactic = N_LABELS * topic_width + state.classes[token]
    return topical if state.classes[token] < FIRST_SYNTACTIC else syntactic


@step
def count_word(word_counts: np.ndarray, word: int, column: int, change: int) -> None:
    word_counts[np.uint32(word), np.uint32(column)] += change
    word_counts[np.uint32(len(word_counts) - 1), np.uint32(column)] += change


@step
def count_transition(author: AuthorTables, source: int, target: int, change: int) -> None:
    author.transitions[np.uint32(source), np.uint32(target)] += change
    author.arrivals[np.uint32(target), np.uint32(source)] += change
    author.departures[np.uint32(source)] += change


@step
def count_mention(author: AuthorTables, state: Assignments, level: int, token: int, change: int) -> None:
    """Count a token's topic and label; a syntactic token adds zero, which is cheaper than a branch."""
    topic, row = state.topics[token], np.uint32(level)
    mentioned = change * (state.classes[token] < FIRST_SYNTACTIC)
    opened = change * (state.classes[token] == OPEN)
    author.labels[row, state.labels[token], topic] += mentioned
    author.mentions[row, topic] += mentioned
    author.openings[row, topic] += opened
    author.all_openings[row] += opened


@kernel
def count_reviews(
    corpus: Corpus, state: Assignments, first: int, end: int, n_classes: int, author: AuthorTables
) -> None:
    """Add the reviews from `first` to `end` to the author's tables."""
    for doc in range(first, end):
        level, previous = state.levels[doc], n_classes
        author.levels[level] += 1
        for token in range(np.uint64(corpus.starts[doc]), np.uint64(corpus.starts[doc + 1])):
            count_transition(author, previous, state.classes[token], 1)
            count_mention(author, state, level, token, 1)
            previous = state.classes[token]
        count_transition(author, previous, n_classes, 1)


@kernel
def count_words(corpus: Corpus, state: Assignments, topic_width: int, word_counts: np.ndarray) -> None:
    for token in range(len(corpus.words)):
        count_word(word_counts, corpus.words[token], word_column(state, token, topic_width), 1)


def add_topical_totals(word_counts: np.ndarray, topic_width: int) -> None:
    """For the squeeze, the sampler keeps each word's uses in all topics in the spare column of class OPEN."""
    n_topical = N_LABELS * topic_width
    word_counts[:, n_topical + OPEN] = word_counts[:, :n_topical].sum(axis=1)


@kernel
def list_author_cells(
    corpus: Corpus,
    state: Assignments,
    n_classes: int,
    author: AuthorTables,
    n_primary: int,
    entries: np.ndarray,
) -> int:
    """Write (author, cell, count) for each non-zero count of a known author; return how many."""
    first = found = 0
    while first < len(corpus.authors):
        end = author_end(corpus, first)
        if corpus.authors[first] != UNKNOWN_AUTHOR:
            author.cells[:] = 0
            count_reviews(corpus, state, first, end, n_classes, author)
            for cell in range(n_primary):
                if author.cells[cell]:
                    entries[0, found], entries[1, found] = corpus.authors[first], cell
                    entries[2, found] = author.cells[cell]
                    found += 1
        first = end
    return found
