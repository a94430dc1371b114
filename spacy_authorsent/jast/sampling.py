"""Collapsed Gibbs sampling from start to finish, on threads or on a Dask cluster."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from spacy_authorsent.cluster import connect
from spacy_authorsent.errors import InputError
from spacy_authorsent.jast.checkpoint import Checkpoint, Progress, fingerprint
from spacy_authorsent.jast.cluster import ClusterEngine, ShardLostError, live_workers
from spacy_authorsent.jast.counting import add_topical_totals, count_words
from spacy_authorsent.jast.posterior import MAX_COUNT, Posterior
from spacy_authorsent.jast.priors import Hints, sampling_priors, word_priors
from spacy_authorsent.jast.settings import Settings
from spacy_authorsent.jast.shards import Block, Shard, pool_authors
from spacy_authorsent.jast.start import first_state
from spacy_authorsent.jast.tables import UNKNOWN_AUTHOR, Assignments, Corpus, Sizes, aligned_copy
from spacy_authorsent.jast.threads import ThreadEngine
from spacy_authorsent.progress import track

if TYPE_CHECKING:
    from distributed import Client

ROUND = 10  # Sweeps between updates of the population's priors.
CHECKPOINT_SECONDS = 20.0
MAX_RESTARTS = 5


class Sampler:
    """Draws assignments for a corpus. `earlier` is a model that the corpus is to extend."""

    def __init__(
        self, settings: Settings, sizes: Sizes, corpus: Corpus, hints: Hints, earlier: Posterior | None = None
    ) -> None:
        if len(corpus.words) >= MAX_COUNT:
            raise InputError(f"JAST counts in 32 bits, so it takes fewer than {MAX_COUNT:,} tokens")
        self.settings, self.sizes, self.hints = settings, sizes, hints
        self.order = np.argsort(corpus.authors, kind="stable")
        self.given, self.corpus = corpus, corpus.select(self.order)
        self.n_authors = int(corpus.authors.max()) + 1
        self.word_priors = word_priors(settings, sizes, hints)
        self.earlier_words = earlier.word_counts if earlier else np.zeros(sizes.word_table, np.int32)
        self.earlier_authors = earlier.pooled if earlier else 0

    def run(
        self, topics_from: Assignments | None = None, *, checkpoint: Path | None = None, scheduler: str | None = None
    ) -> Assignments:
        """The last sweep's assignments, in the order of the corpus as given.

        The chain starts with the classes and topics of `topics_from`, or where its `checkpoint` file left off.
        """
        topics_from = topics_from and topics_from.select(self.given, self.order)
        start = first_state(self.settings, self.sizes, self.corpus, self.hints, self.word_priors, topics_from)
        progress, saver = Progress(0, start), None
        if checkpoint:
            description = repr((replace(self.settings, n_threads=1), self.sizes))
            saver = Checkpoint(checkpoint, fingerprint(description, (*self.corpus, *self.hints, *start)))
            progress = saver.resume(progress, self.sizes)
        with connect(scheduler) if scheduler else nullcontext() as client:
            for restarts_left in reversed(range(MAX_RESTARTS + 1)):
                try:
                    for progress in self._continue(progress, client):  # noqa: B020
                        if saver:
                            saver.save(progress)
                    break
                except ShardLostError:
                    if not restarts_left:
                        raise
        return progress.state.select(self.corpus, np.argsort(self.order))

    def shards(self, state: Assignments, n_shards: int) -> list[Shard]:
        counts = aligned_copy(self.earlier_words)
        count_words(self.corpus, state, self.sizes.topic_width, counts)
        add_topical_totals(counts, self.sizes.topic_width)
        blocks = [self._block(number, *docs, state) for number, docs in enumerate(pairwise(self._block_edges()))]
        edges = np.unique(np.arange(n_shards + 1) * len(blocks) // n_shards)
        whole = Shard(self.sizes, self.word_priors, counts, blocks, self.settings.seed)
        return [replace(whole, blocks=blocks[first:end]).copy() for first, end in pairwise(edges)]

    def _continue(self, progress: Progress, client: "Client | None") -> Iterator[Progress]:
        """Sample on from `progress`, yielding more of it now and then, and at the end."""
        engine: ThreadEngine | ClusterEngine
        if client:
            workers = live_workers(client)
            engine = ClusterEngine(self.shards(progress.state, len(workers)), client, workers)
        else:
            engine = ThreadEngine(self.shards(progress.state, self.settings.n_threads))
        pooled = pool_authors(self.sizes, self.corpus, progress.state)
        n_iter, gathered = self.settings.n_iter, time.monotonic()
        for first in track(range(progress.n_sweeps, n_iter, ROUND), "Sampling", unit=f"x {ROUND} sweeps"):
            end = min(first + ROUND, n_iter)
            priors = sampling_priors(self.settings, self.sizes, pooled + self.earlier_authors, self.n_authors)
            pooled = engine.advance(range(first, end), priors)
            if end == n_iter or time.monotonic() - gathered >= CHECKPOINT_SECONDS:
                yield Progress(end, Assignments(*map(np.concatenate, zip(*engine.states(), strict=True))))
                gathered = time.monotonic()

    def _block_edges(self) -> np.ndarray:
        """Reviews at which to cut: between authors, into blocks of about equal length."""
        authors, starts = self.corpus.authors, self.corpus.starts
        cuts = np.flatnonzero(np.r_[True, (authors[1:] != authors[:-1]) | (authors[1:] == UNKNOWN_AUTHOR), True])
        middles = (starts[cuts[:-1]] + starts[cuts[1:]]) / 2
        even = np.linspace(0, starts[-1], self.settings.n_blocks + 1)[1:-1]
        return np.unique([0, *cuts[np.searchsorted(middles, even)], len(authors)])

    def _block(self, number: int, first: int, end: int, state: Assignments) -> Block:
        words, starts, authors, levels = self.corpus
        docs, tokens = slice(first, end), slice(starts[first], starts[end])
        corpus = Corpus(words[tokens], starts[first : end + 1] - starts[first], authors[docs], levels[docs])
        return Block(
            number,
            corpus,
            Assignments(state.classes[tokens], state.topics[tokens], state.labels[tokens], state.levels[docs]),
        )
