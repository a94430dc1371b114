"""Sampling JAST for the rater, in two phases.

The first finds topics with no sight of ratings or authors. The second is the full model, started
from those topics. It is short, so each fold can afford its own, and all share their topic ids.
Merely subtracting a fold's counts from one chain is not enough: its ratings have by then shaped
the other reviews' labels, and the head comes to trust JAST far too much.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from spacy_authorsent.jast.estimation import count_posterior
from spacy_authorsent.jast.posterior import Posterior
from spacy_authorsent.jast.priors import Hints
from spacy_authorsent.jast.sampling import Sampler
from spacy_authorsent.jast.tables import UNKNOWN_AUTHOR, UNRATED, Assignments, Corpus, Sizes
from spacy_authorsent.rating.settings import RaterSettings


class TopicTrainer:
    def __init__(
        self,
        settings: RaterSettings,
        sizes: Sizes,
        hints: Hints,
        corpus: Corpus,
        checkpoint: Path | None,
        scheduler: str | None,
    ) -> None:
        """Runs the first phase."""
        self.settings, self.sizes, self.hints, self.corpus = settings, sizes, hints, corpus
        self.scheduler = scheduler
        self.topics: Assignments | None = None
        if settings.n_iter > settings.joint_iter:
            blind = corpus._replace(
                authors=np.full_like(corpus.authors, UNKNOWN_AUTHOR), levels=np.zeros_like(corpus.levels)
            )
            phase = replace(settings, n_iter=settings.n_iter - settings.joint_iter)
            sampler = Sampler(phase, sizes._replace(n_levels=1), blind, hints)
            self.topics = sampler.run(checkpoint=checkpoint, scheduler=scheduler)

    def fit(self, docs: np.ndarray, checkpoint: Path | None = None) -> Posterior:
        """The second phase, on these reviews. It takes over the checkpoint if there was no first."""
        docs = docs[_oversample(self.corpus.levels[docs])] if self.settings.oversample else docs
        corpus, topics = self.corpus.select(docs), self.topics and self.topics.select(self.corpus, docs)
        phase = replace(self.settings, n_iter=min(self.settings.joint_iter, self.settings.n_iter))
        sampler = Sampler(phase, self.sizes, corpus, self.hints)
        state = sampler.run(topics, checkpoint=None if topics else checkpoint, scheduler=self.scheduler)
        n_authors = int(self.corpus.authors.max()) + 1
        return count_posterior(self.settings, self.sizes, self.hints, corpus, state, n_authors)


def _oversample(levels: np.ndarray) -> np.ndarray:
    """Every review, with those of rare ratings repeated until all ratings are equally common."""
    groups = [np.flatnonzero(levels == level) for level in np.unique(levels[levels != UNRATED])]
    largest = max(map(len, groups), default=0)
    return np.concatenate([np.flatnonzero(levels == UNRATED), *(np.resize(docs, largest) for docs in groups)])
