"""Dirichlet priors: from what is known about words, and from the population of authors."""

from typing import NamedTuple

import numpy as np

from spacy_authorsent.jast.settings import Settings
from spacy_authorsent.jast.tables import (
    CONTINUE,
    FIRST_SYNTACTIC,
    N_LABELS,
    NEGATIVE,
    NEUTRAL,
    NO_TOPIC,
    OPEN,
    POSITIVE,
    SYNTACTIC,
    AuthorTables,
    Sizes,
    WordPriors,
)

FUNCTION, EITHER, CONTENT = -1, 0, 1
WORD_PRIOR = 0.02
NEUTRAL_SHARE = 0.4
# How many observations the population is worth to one author while sampling.
LEVEL_STRENGTH, OPENING_STRENGTH, LABEL_STRENGTH, TRANSITION_STRENGTH = 4.0, 3.0, 30.0, 100.0


class Hints(NamedTuple):
    """What is known about each word before sampling. Every shape is (V,)."""

    polarity: np.ndarray  # int8: -1, 0 or 1, from the lexicon
    role: np.ndarray  # int8: FUNCTION, EITHER or CONTENT
    seed_topic: np.ndarray  # int16, or NO_TOPIC

    @classmethod
    def blank(cls, n_words: int) -> "Hints":
        return cls(np.zeros(n_words, np.int8), np.zeros(n_words, np.int8), np.full(n_words, NO_TOPIC, np.int16))


def word_priors(settings: Settings, sizes: Sizes, hints: Hints) -> WordPriors:
    """The paper's gamma and delta. A lexicon word keeps its label, and a word with a role its role."""
    words = np.full((sizes.n_words, N_LABELS + 1), WORD_PRIOR, np.float32)
    if settings.priors == "paper":
        words[:, :SYNTACTIC] = 1 / (sizes.n_topics * N_LABELS)
        words[:, SYNTACTIC] = 1 / (sizes.n_classes * N_LABELS)
    polar = hints.polarity != 0
    must_be_topical = polar | (hints.role == CONTENT) | (hints.seed_topic != NO_TOPIC)
    words[hints.polarity > 0, NEGATIVE] = words[hints.polarity < 0, POSITIVE] = words[polar, NEUTRAL] = 0
    if sizes.n_classes > CONTINUE + 1:
        words[(hints.role == FUNCTION) & ~must_be_topical, :SYNTACTIC] = 0
        words[must_be_topical, SYNTACTIC] = 0
    else:
        words[:, SYNTACTIC] = 0
    return WordPriors.of(sizes, words, hints.seed_topic)


def label_shares(settings: Settings, n_levels: int) -> np.ndarray:
    """(R, L). The tilt is all that ties a rating level to a sentiment."""
    lean = settings.tilt * (np.linspace(-1, 1, n_levels) if n_levels > 1 else np.zeros(1))
    neutral = 1 / N_LABELS if settings.priors == "paper" else NEUTRAL_SHARE
    return np.stack([(1 - neutral) * (1 - lean) / 2, np.full(n_levels, neutral), (1 - neutral) * (1 + lean) / 2], 1)


def sampling_priors(settings: Settings, sizes: Sizes, pooled: np.ndarray, n_authors: int) -> np.ndarray:
    """The primary cells of the priors on an author's tables, given all authors' counts."""
    population, priors = AuthorTables.from_primary(sizes, pooled), AuthorTables.zeros(sizes, np.float32)
    topics, classes = slice(sizes.n_topics), slice(sizes.n_classes + 1)
    labels = label_shares(settings, sizes.n_levels)[:, :, None]
    if settings.priors == "paper":
        priors.levels[:] = 1 / sizes.n_levels
        priors.openings[:, topics] = 1 / sizes.n_topics
        priors.labels[:, :, topics] = labels / sizes.n_topics
        priors.transitions[classes, classes] = 1 / (max(n_authors, 1) * sizes.n_classes)
    else:
        priors.levels[:] = LEVEL_STRENGTH * shares(population.levels + 1)
        # Even, and the same for every rating, or topics would turn into ratings in disguise.
        priors.openings[:, topics] = OPENING_STRENGTH / sizes.n_topics
        priors.labels[:, :, topics] = LABEL_STRENGTH * labels
        transitions = _with_run_length(population.transitions[classes, classes] + 0.1, settings.run_length)
        priors.transitions[classes, classes] = TRANSITION_STRENGTH * shares(transitions)
    if settings.run_length == 1:
        priors.transitions[:, CONTINUE] = 0
    return priors.primary


def _with_run_length(transitions: np.ndarray, run_length: float) -> np.ndarray:
    """Shift the odds of continuing so that runs have this mean length, whatever class comes before.

    Left to themselves, runs shrink to a word or two, and topics lose their sense.
    """
    topical = transitions[:, :FIRST_SYNTACTIC]
    odds = (run_length - 1) * topical[:, OPEN].sum() / topical[:, CONTINUE].sum()
    topical[:] = topical.sum(axis=1, keepdims=True) * shares(topical * [1, odds])
    return transitions


def prediction_priors(settings: Settings, sizes: Sizes, pooled: np.ndarray, n_authors: int) -> AuthorTables:
    """What is expected of an author before seeing any of their reviews."""
    priors = AuthorTables.from_primary(sizes, sampling_priors(settings, sizes, pooled, n_authors))
    if settings.priors == "population":
        population = AuthorTables.from_primary(sizes, pooled)
        openings, labels = population.openings + priors.openings, population.labels + priors.labels
        priors.openings[:] = settings.shrinkage * shares(openings)
        priors.labels[:] = settings.shrinkage * shares(labels, axis=1)
    return priors


def shares(counts: np.ndarray, axis: int = -1) -> np.ndarray:
    """`counts` over their sum along an axis; zero where that sum is."""
    return counts / np.maximum(counts.sum(axis=axis, keepdims=True), np.finfo(np.float32).tiny)
