"""Sweeps over fixed blocks of authors.

Within a sweep each block sees the word counts as they stood at its start, plus its own changes;
then all changes are merged. So the model depends on the number of blocks, and never on how they
are dealt to threads or workers. With one block the sampler is exact.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np

from spacy_authorsent.jast.chain import Chain
from spacy_authorsent.jast.counting import author_end, count_reviews, word_column
from spacy_authorsent.jast.draws import new_generator
from spacy_authorsent.jast.review_moves import redraw_level, redraw_runs
from spacy_authorsent.jast.simd import kernel
from spacy_authorsent.jast.tables import (
    FIRST_SYNTACTIC,
    N_LABELS,
    OPEN,
    UNRATED,
    Assignments,
    AuthorTables,
    Corpus,
    Sizes,
    WordPriors,
    aligned_copy,
)
from spacy_authorsent.jast.token_moves import redraw_tokens

RUN_STEP_INTERVAL = 3
Part = TypeVar("Part")


class Block(NamedTuple):
    number: int
    corpus: Corpus  # An author's reviews are adjacent.
    state: Assignments


class Changes(NamedTuple):
    """What to add to the flattened word table."""

    cells: np.ndarray  # uint32
    amounts: np.ndarray  # int32


@kernel
def sweep_block(chain: Chain, corpus: Corpus, state: Assignments, with_runs: bool) -> None:
    first = 0
    while first < len(corpus.authors):
        end = author_end(corpus, first)
        chain.author.cells[:] = 0
        count_reviews(corpus, state, first, end, chain.sizes.n_classes, chain.author)
        for doc in range(first, end):
            redraw_tokens(chain, corpus, state, doc)
            if with_runs:
                redraw_runs(chain, corpus, state, doc)
            if corpus.levels[doc] == UNRATED:
                redraw_level(chain, corpus, state, doc)
        first = end


@kernel
def _list_changes(
    words: np.ndarray, tokens: np.ndarray, old: Assignments, new: Assignments, chain: Chain, changes: Changes
) -> int:
    topic_width, found = len(chain.run_weights), np.uint64(0)
    n_topical = N_LABELS * topic_width
    for index in range(len(tokens)):
        token = np.uint64(tokens[index])
        left, joined = word_column(old, token, topic_width), word_column(new, token, topic_width)
        row, second = words[token] * chain.word_counts.shape[1], found + np.uint64(1)
        changes.cells[found], changes.amounts[found] = row + left, -1
        changes.cells[second], changes.amounts[second] = row + joined, 1
        found += np.uint64(2 * (left != joined))
        gained = np.int32(joined < n_topical) - np.int32(left < n_topical)
        changes.cells[found], changes.amounts[found] = row + n_topical + OPEN, gained
        found += np.uint64(gained != 0)
    return int(found)


@kernel
def _apply(changes: Changes, sign: int, cells: np.ndarray) -> None:
    for index in range(len(changes.cells)):
        cells[changes.cells[index]] += sign * changes.amounts[index]


@dataclass
class Shard:
    """The blocks of one thread or worker, with its own copy of the word counts."""

    sizes: Sizes
    word_priors: WordPriors
    word_counts: np.ndarray
    blocks: list[Block]
    seed: int

    def copy(self) -> "Shard":
        blocks = [block._replace(state=block.state.copy()) for block in self.blocks]
        return replace(self, word_counts=aligned_copy(self.word_counts), blocks=blocks)

    def sweep(self, incoming: list[Changes], number: int, author_priors: np.ndarray) -> list[Changes]:
        """Merge the other shards' changes, resample every block, and return this shard's changes."""
        self._merge(incoming)
        priors = AuthorTables.from_primary(self.sizes, author_priors)
        changes: list[Changes] = []
        for block in self.blocks:
            self._merge(changes[-1:], sign=-1)
            changes.append(self._sweep_block(block, number, priors))
        self._merge(changes[:-1])
        return changes

    def pool(self) -> np.ndarray:
        return np.sum([pool_authors(self.sizes, block.corpus, block.state) for block in self.blocks], axis=0)

    def states(self) -> list[Assignments]:
        return [block.state for block in self.blocks]

    def _merge(self, changes: list[Changes], sign: int = 1) -> None:
        for part in changes:
            _apply(part, sign, self.word_counts.reshape(-1))

    def _sweep_block(self, block: Block, number: int, priors: AuthorTables) -> Changes:
        corpus, counts = block.corpus, self.word_counts
        old_state, old_totals = block.state.copy(), counts[-1].copy()
        generator = new_generator(self.seed, number, block.number)
        longest = np.diff(corpus.starts).max()
        chain = Chain.start(self.sizes, counts, self.word_priors, priors, generator, longest)
        sweep_block(chain, corpus, block.state, number % RUN_STEP_INTERVAL == 0)

        row_length = counts.shape[1]
        may_differ = np.flatnonzero((old_state.classes != block.state.classes) | (old_state.classes < FIRST_SYNTACTIC))
        capacity = 3 * len(may_differ) + row_length
        changes = Changes(np.empty(capacity, np.uint32), np.empty(capacity, np.int32))
        found = _list_changes(corpus.words, may_differ, old_state, block.state, chain, changes)
        end = found + row_length
        changes.cells[found:end] = np.arange(counts.size - row_length, counts.size)
        changes.amounts[found:end] = counts[-1] - old_totals
        return Changes(changes.cells[:end], changes.amounts[:end])


def from_others(outgoing: list[list[Part]]) -> list[list[Part]]:
    """What each shard has to merge: all that the others changed."""
    return [[part for parts in outgoing if parts is not own for part in parts] for own in outgoing]


def pool_authors(sizes: Sizes, corpus: Corpus, state: Assignments) -> np.ndarray:
    """The primary cells of all authors' tables, summed."""
    pooled = AuthorTables.zeros(sizes, np.int32)
    count_reviews(corpus, state, 0, corpus.n_docs, sizes.n_classes, pooled)
    return pooled.primary.astype(np.int64)
