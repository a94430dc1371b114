"""Forward-backward against a sum over every path."""

from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from spacy_authorsent.jast.posterior import AuthorCounts, Posterior
from spacy_authorsent.jast.priors import CONTENT, EITHER, FUNCTION, Hints
from spacy_authorsent.jast.settings import Settings
from spacy_authorsent.jast.tables import AuthorTables, Sizes, offsets_of

SIZES = Sizes(n_words=5, n_topics=3, n_classes=4, n_levels=2)


@pytest.fixture(scope="module")
def posterior():
    rng = np.random.default_rng(0)
    roles = np.int8([FUNCTION, CONTENT, EITHER, EITHER, EITHER])
    hints = Hints(np.int8([0, 0, 1, 0, 0]), roles, np.int16([-1, -1, -1, -1, 2]))
    counts = np.zeros(SIZES.word_table, np.int32)
    topical = counts[:-1, :48].reshape(5, 3, 16)
    topical[[1, 3], :, :3], topical[2, 2, :3] = rng.integers(0, 9, (2, 3, 3)), rng.integers(0, 9, 3)
    topical[4, :, 2], counts[[0, 3], 50:52] = 3, rng.integers(1, 4, (2, 2))
    counts[-1] = counts.sum(axis=0)
    tables = AuthorTables.zeros(SIZES, np.int32)
    for table in (tables.levels, tables.openings[:, :3], tables.labels[:, :, :3], tables.transitions[:5, :5]):
        table[...] = rng.integers(1, 30, table.shape)
    cells = np.flatnonzero(tables.primary)[::2]
    authors = AuthorCounts(offsets_of([len(cells)]), cells.astype(np.uint16), tables.primary[cells])
    settings = Settings(n_topics=3, n_classes=4, shrinkage=5.0)
    return Posterior(settings, SIZES, hints, counts, tables.primary.astype(np.int64), authors)


def paths(posterior, words, author, level):
    """Each way to write the words, as (probability, [(topic, label) or None a token])."""
    _, topics, labels, transitions = (table[0] for table in posterior.voices(np.array([author])))
    priors, counts = posterior.emissions.priors, posterior.word_counts

    def emit(word, kind, column):
        return (counts[word, column] + priors[word, kind]) / (counts[-1, column] + priors[:, kind].sum())

    found = [(1.0, 4, None, [])]
    for word in words:
        extended = []
        for weight, previous, last, states in found:
            for word_class in (2, 3):
                step = transitions[previous, word_class] * emit(word, 3, 48 + word_class)
                extended.append((weight * step, word_class, last, [*states, None]))
            for word_class, topic, label in product((0, 1), range(3), range(3)):
                choice = topics[level, topic] if word_class == 0 or last is None else topic == last
                choice *= posterior.hints.seed_topic[word] in (-1, topic)
                step = transitions[previous, word_class] * choice * labels[level, label, topic]
                step *= emit(word, label, 16 * label + topic)
                extended.append((weight * step, word_class, topic, [*states, (topic, label)]))
        found = [path for path in extended if path[0]]
    return [(weight, states) for weight, _, _, states in found]


@pytest.mark.parametrize("author", [0, -1])
@pytest.mark.parametrize("words", [[], [0], [2], [3, 3, 3], [0, 1, 3, 2], [1, 0, 4, 3], [2, 3, 0, 0, 1]])
def test_reading_matches_enumeration(posterior, words, author):
    reading = posterior.read(np.array(words, np.int32), offsets_of([len(words)]), np.int32([author]))

    for level in range(2):
        likelihood = sum(weight for weight, _ in paths(posterior, words, author, level))
        assert reading.log_likelihoods[0, level] == pytest.approx(np.log(likelihood), abs=1e-4)
    every_path = paths(posterior, words, author, level=2)
    for token in range(len(words)):
        marginals = defaultdict(float)
        for weight, states in every_path:
            marginals[states[token]] += weight
        joint = np.array([[marginals[topic, label] for label in range(3)] for topic in range(3)])
        if marginals[None] > joint.sum():
            assert reading.tokens.topics[token] == -1
        else:
            best = joint.sum(axis=1).argmax()
            assert reading.tokens.topics[token] == best
            assert reading.tokens.labels[token] == pytest.approx(joint[best] / joint[best].sum(), abs=1e-4)


def test_a_very_long_review_does_not_underflow(posterior):
    words = np.tile(np.int32([0, 1, 3, 2]), 20_000)
    reading = posterior.read(words, offsets_of([len(words)]), np.int32([0]))

    assert np.isfinite(reading.log_likelihoods).all()
    assert (reading.tokens.topics[400:404] == reading.tokens.topics[-404:-400]).all()
