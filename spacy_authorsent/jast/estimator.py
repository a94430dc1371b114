"""JAST on lists of tokens, without spaCy."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Self

import numpy as np

from spacy_authorsent.errors import InputError, NotTrainedError
from spacy_authorsent.jast.coding import (
    RARE_WORD,
    choose_levels,
    choose_words,
    encode_authors,
    encode_levels,
    number_authors,
)
from spacy_authorsent.jast.estimation import count_posterior
from spacy_authorsent.jast.posterior import Posterior, Reading
from spacy_authorsent.jast.priors import FUNCTION, Hints
from spacy_authorsent.jast.rules import by_likelihood
from spacy_authorsent.jast.sampling import Sampler
from spacy_authorsent.jast.settings import Settings
from spacy_authorsent.jast.tables import Corpus, Sizes, offsets_of

TokenLists = Sequence[Sequence[str]]
Authors = Sequence[Hashable] | None


class JAST:
    """The Joint Author Sentiment Topic model of Mukherjee, Basu and Joshi (2014).

    `values` and `settings` are the fields of `Settings`, such as `n_topics` (T), `n_classes` (C), `n_iter`,
    `n_threads` and `seed`. `lexicon` gives words a score whose sign fixes their label, and
    `function_words` are kept out of topics.

    After `fit`: `n_tokens_`, `n_iter_`, `vocabulary_` (word to row), `authors_`, `ratings_` (what
    each rating level stands for) and `posterior_`.
    """

    posterior_: Posterior

    def __init__(
        self,
        *values: Any,
        lexicon: Mapping[str, float] | None = None,
        function_words: Sequence[str] = (),
        **settings: Any,
    ) -> None:
        self.settings = Settings(*values, **settings)
        self.lexicon, self.function_words = dict(lexicon or {}), frozenset(function_words)

    def fit(
        self,
        token_lists: TokenLists,
        authors: Authors = None,
        ratings: Sequence[float | None] | None = None,
        *,
        checkpoint: str | Path | None = None,
        scheduler: str | None = None,
    ) -> Self:
        """An author or a rating may be None. With no ratings at all, there are two levels, 0 and 1."""
        authors = _one_for_each_review("authors", authors, token_lists)
        values = _as_numbers(_one_for_each_review("ratings", ratings, token_lists))
        frequencies = Counter(chain.from_iterable(token_lists))
        if not frequencies:
            raise InputError("there are no tokens to train on")
        seen = list(frequencies)
        kept = choose_words(np.fromiter(frequencies.values(), np.int64), self.settings)
        self.vocabulary_ = {seen[index]: row for row, index in enumerate(kept.tolist(), RARE_WORD + 1)}
        self.authors_ = number_authors(authors)
        rated = values[~np.isnan(values)]
        self.ratings_ = choose_levels(rated if len(rated) else np.array([0.0, 1.0]), self.settings.n_levels)

        corpus = Corpus(*self._encode(token_lists, authors), encode_levels(values, self.ratings_))
        sizes = Sizes(len(kept) + 1, self.settings.n_topics, self.settings.n_classes, len(self.ratings_))
        hints = self._hints()
        sampler = Sampler(self.settings, sizes, corpus, hints)
        state = sampler.run(checkpoint=Path(checkpoint) if checkpoint else None, scheduler=scheduler)
        self.posterior_ = count_posterior(self.settings, sizes, hints, corpus, state, len(self.authors_))
        if checkpoint:
            Path(checkpoint).unlink()
        self.n_tokens_, self.n_iter_ = len(corpus.words), self.settings.n_iter
        return self

    def read(self, token_lists: TokenLists, authors: Authors = None) -> Reading:
        """Each token's topic and label, and each review's likelihood at each rating level."""
        return self._fitted().read(*self._encode(token_lists, _one_for_each_review("authors", authors, token_lists)))

    def perplexity(self, token_lists: TokenLists, authors: Authors = None) -> float:
        """Per token, with the rating unknown. All words outside the vocabulary count as one."""
        reading = self.read(token_lists, authors)
        if not len(reading.tokens.topics):
            raise InputError("there are no tokens to measure perplexity on")
        return float(np.exp(-reading.log_evidence.sum() / len(reading.tokens.topics)))

    def predict_proba(self, token_lists: TokenLists, authors: Authors = None) -> np.ndarray:
        """(n_docs, R) probabilities of `ratings_`."""
        return by_likelihood(self.read(token_lists, authors), offsets_of([len(tokens) for tokens in token_lists]))

    def predict(self, token_lists: TokenLists, authors: Authors = None) -> np.ndarray:
        """(n_docs,) expected ratings."""
        return self.predict_proba(token_lists, authors) @ self.ratings_

    def top_words(self, topic: int, label: int | None = None, n_words: int = 10) -> list[str]:
        """A topic's most frequent words, under label 0 (negative), 1 (neutral), 2 (positive) or all."""
        counts = self._fitted().topic_word_counts[RARE_WORD + 1 :, :, topic]
        counts, words = counts.sum(axis=1) if label is None else counts[:, label], list(self.vocabulary_)
        return [words[row] for row in np.argsort(-counts, kind="stable")[:n_words] if counts[row]]

    def _fitted(self) -> Posterior:
        if not hasattr(self, "posterior_"):
            raise NotTrainedError("this JAST model is not trained: call fit first")
        return self.posterior_

    def _encode(
        self, token_lists: TokenLists, authors: Sequence[Hashable]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        starts = offsets_of([len(tokens) for tokens in token_lists])
        rows = map(self.vocabulary_.get, chain.from_iterable(token_lists), repeat(RARE_WORD))
        return np.fromiter(rows, np.int32, starts[-1]), starts, encode_authors(authors, self.authors_)

    def _hints(self) -> Hints:
        hints = Hints.blank(len(self.vocabulary_) + 1)
        hints.role[RARE_WORD] = FUNCTION
        for word, row in self.vocabulary_.items():
            hints.polarity[row] = np.sign(self.lexicon.get(word, 0))
            if word in self.function_words:
                hints.role[row] = FUNCTION
        return hints


def _one_for_each_review(name: str, values: Sequence[Any] | None, token_lists: TokenLists) -> Sequence[Any]:
    if any(isinstance(tokens, str) for tokens in token_lists):
        raise InputError("each review must be a list of tokens, not a string")
    if values is not None and len(values) != len(token_lists):
        raise InputError(f"there are {len(token_lists)} reviews but {len(values)} {name}")
    return [None] * len(token_lists) if values is None else values


def _as_numbers(ratings: Sequence[float | None]) -> np.ndarray:
    try:
        values = np.array(ratings, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"a rating must be a number or None: {error}") from error
    if np.isinf(values).any():
        raise InputError("a rating must be finite")
    return values
