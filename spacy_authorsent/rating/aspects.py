"""What each review says about each topic, and what that does to ratings."""

from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.checks import check_array
from spacy_authorsent.jast.posterior import Posterior, Reading
from spacy_authorsent.jast.tables import NO_TOPIC
from spacy_authorsent.rating.cues import Marks
from spacy_authorsent.rating.head import token_sentiments

EFFECT_PRIOR_REVIEWS = 0.5
# A word names a topic if this share of its uses fall there, counting a few imagined ones elsewhere.
NAMING_SHARE, NAMING_DOUBT = 0.5, 2


class Mentions(NamedTuple):
    """Both are (n_docs, T)."""

    counts: np.ndarray
    sentiments: np.ndarray  # From -1 to 1. One clear word gives a half.


def sum_by_topic(
    amounts: np.ndarray | None, topics: np.ndarray, docs: np.ndarray, shape: tuple[int, int]
) -> np.ndarray:
    """(n_docs, T) sums over tokens; counts if `amounts` is None. Tokens with no topic are left out."""
    n_docs, n_topics = shape
    sums = np.bincount(docs * (n_topics + 1) + topics + 1, amounts, n_docs * (n_topics + 1))
    return sums.reshape(n_docs, n_topics + 1)[:, 1:]


def named_topics(posterior: Posterior) -> np.ndarray:
    """(V,) the topic that each word names, or `NO_TOPIC`. Of the lexicon's words, only seeds name one."""
    counts, hints = posterior.topic_word_counts.sum(axis=1), posterior.hints
    is_name = (counts.max(axis=1) >= NAMING_SHARE * (counts.sum(axis=1) + NAMING_DOUBT)) & (hints.polarity == 0)
    return np.where((hints.seed_topic == NO_TOPIC) & is_name, counts.argmax(axis=1), hints.seed_topic)


def discussed_topics(topics: np.ndarray, named: np.ndarray, docs: np.ndarray) -> np.ndarray:
    """Each token's topic, if a token of its review names that topic. JAST finds one even for "Excellent!"."""
    cells = docs * (int(topics.max(initial=0)) + 2) + topics + 1
    return np.where(np.bincount(cells, named == topics)[cells] > 0, topics, NO_TOPIC)


def find_mentions(topics: np.ndarray, marks: Marks, reading: Reading, n_topics: int) -> Mentions:
    where = (topics, marks.docs, (len(reading.level_priors), n_topics))
    sentiments = token_sentiments(reading) * marks.emphasis
    balance = sum_by_topic(sentiments, *where) / (sum_by_topic(np.abs(sentiments), *where) + 1)
    return Mentions(sum_by_topic(None, *where), balance)


def clause_topics(topics: np.ndarray, clauses: np.ndarray) -> np.ndarray:
    """Each token's topic, or else that of the next topical token in its clause, or else the previous one."""
    topical = np.flatnonzero(topics != NO_TOPIC)
    if not len(topical):
        return topics
    following = np.searchsorted(topical, np.arange(len(topics)))
    after, before = topical.take(following, mode="clip"), topical.take(following - 1, mode="clip")
    nearest = np.where(clauses[after] == clauses, after, before)
    return np.where(clauses[nearest] == clauses, topics[nearest], NO_TOPIC)


class AspectFigures(NamedTuple):
    """Each is (T,), over the training reviews."""

    mention_shares: np.ndarray
    word_shares: np.ndarray
    sentiments: np.ndarray
    effects: np.ndarray
    standard_errors: np.ndarray

    @classmethod
    def fit(cls, mentions: Mentions, docs: np.ndarray, ratings: np.ndarray) -> "AspectFigures":
        """Regress the `ratings` of these `docs` on all topics' sentiments at once, with robust errors."""
        is_mentioned, n_topics = mentions.counts > 0, mentions.counts.shape[1]
        design = np.hstack([mentions.sentiments[docs], is_mentioned[docs]]).astype(np.float64)
        design, targets = design - design.mean(axis=0), ratings - ratings.mean()
        inverse = np.linalg.inv(design.T @ design + EFFECT_PRIOR_REVIEWS * np.eye(2 * n_topics))
        coefficients = inverse @ (design.T @ targets)
        residuals = targets - design @ coefficients
        influences = design @ inverse[:, :n_topics] * residuals[:, None]
        # With few mentions, the prior's uncertainty is what remains.
        prior_variances = EFFECT_PRIOR_REVIEWS * targets.var() * (inverse[:n_topics] ** 2).sum(axis=1)
        return cls(
            is_mentioned.mean(axis=0),
            mentions.counts.sum(axis=0, dtype=np.float64) / max(mentions.counts.sum(dtype=np.float64), 1),
            mentions.sentiments.sum(axis=0, dtype=np.float64) / np.maximum(is_mentioned.sum(axis=0), 1),
            coefficients[:n_topics],
            np.sqrt((influences**2).sum(axis=0) + prior_variances),
        )

    @classmethod
    def from_state(cls, state: dict[str, Any], n_topics: int) -> "AspectFigures":
        return cls(*(check_array(name, state[name], np.float64, (n_topics,)) for name in cls._fields))
