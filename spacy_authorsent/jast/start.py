"""The sampler's first state. From a random one, hardly any token ever continues a topic."""

import numpy as np

from spacy_authorsent.jast.draws import draw_strided, new_generator, uniform
from spacy_authorsent.jast.priors import EITHER, Hints, label_shares
from spacy_authorsent.jast.settings import Settings
from spacy_authorsent.jast.simd import kernel
from spacy_authorsent.jast.tables import (
    CONTINUE,
    FIRST_SYNTACTIC,
    N_LABELS,
    NO_TOPIC,
    OPEN,
    SYNTACTIC,
    UNRATED,
    Assignments,
    Corpus,
    Sizes,
    WordPriors,
)


def is_frequent(frequencies: np.ndarray) -> np.ndarray:
    """The best guess at function words: very common ones, making up no more than about half the text."""
    ranked, n_tokens = np.sort(frequencies)[::-1], frequencies.sum()
    commonest_other = ranked[np.searchsorted(np.cumsum(ranked), 0.55 * n_tokens)]
    return frequencies > max(n_tokens / 1000, 20, commonest_other)


def first_state(
    settings: Settings, sizes: Sizes, corpus: Corpus, hints: Hints, priors: WordPriors, topics_from: Assignments | None
) -> Assignments:
    """Fresh levels and labels. Classes and topics are fresh too, unless they come from an earlier chain."""
    state, generator = (topics_from or Assignments.empty(corpus)).copy(), new_generator(settings.seed)
    if topics_from is None:
        state.classes[:] = _first_classes(sizes, corpus, hints, priors)[corpus.words]
        _draw_runs(corpus, state, hints.seed_topic, sizes.n_topics, 1 / settings.run_length, generator)
    state.levels[:] = _first_levels(settings, sizes, corpus, hints)
    label_weights = label_shares(settings, sizes.n_levels)[:, None, :] * priors.words[:, :SYNTACTIC]
    _draw_labels(corpus, state, label_weights.reshape(sizes.n_levels, -1), generator)
    return state


def _first_classes(sizes: Sizes, corpus: Corpus, hints: Hints, priors: WordPriors) -> np.ndarray:
    """(V,) one syntactic class for each function word, and `OPEN` for the others."""
    frequencies = np.bincount(corpus.words, minlength=sizes.n_words)
    seems_syntactic = is_frequent(frequencies) & (hints.role == EITHER)
    is_syntactic = (priors.words[:, SYNTACTIC] > 0) & (~priors.is_topical | seems_syntactic)
    classes = FIRST_SYNTACTIC + np.arange(sizes.n_words) % max(sizes.n_classes - FIRST_SYNTACTIC, 1)
    return np.where(is_syntactic, classes, OPEN).astype(np.uint8)


def _first_levels(settings: Settings, sizes: Sizes, corpus: Corpus, hints: Hints) -> np.ndarray:
    """Unrated reviews are ranked by the lexicon, or at random if nothing ties levels to sentiment."""
    levels, unrated = corpus.levels.copy(), corpus.levels == UNRATED
    if unrated.any():
        running = np.concatenate([[0], np.cumsum(hints.polarity[corpus.words], dtype=np.int64)])
        balance = np.diff(running[corpus.starts]) / (np.diff(corpus.starts) + 1)
        ties = np.random.default_rng(settings.seed).random(unrated.sum())
        ranks = np.lexsort((ties, settings.tilt * balance[unrated])).argsort()
        levels[unrated] = ranks * sizes.n_levels // len(ranks)
    return levels


@kernel
def _draw_runs(
    corpus: Corpus,
    state: Assignments,
    seed_topics: np.ndarray,
    n_topics: int,
    opening_chance: float,
    generator: np.ndarray,
) -> None:
    """Cut the topical tokens into runs, with random topics except from a seed word on."""
    for doc in range(len(corpus.authors)):
        topic = NO_TOPIC
        for token in range(corpus.starts[doc], corpus.starts[doc + 1]):
            if state.classes[token] == OPEN:
                seed_topic = seed_topics[corpus.words[token]]
                if seed_topic != NO_TOPIC and seed_topic != topic:
                    topic = seed_topic
                elif topic == NO_TOPIC or uniform(generator) < opening_chance:
                    topic = min(int(uniform(generator) * n_topics), n_topics - 1)
                else:
                    state.classes[token] = CONTINUE
                state.topics[token] = topic


@kernel
def _draw_labels(corpus: Corpus, state: Assignments, weights: np.ndarray, generator: np.ndarray) -> None:
    for doc in range(len(corpus.authors)):
        for token in range(corpus.starts[doc], corpus.starts[doc + 1]):
            first = corpus.words[token] * N_LABELS
            state.labels[token] = (
                draw_strided(weights[state.levels[doc]], first, first + N_LABELS, 1, generator) - first
            )
