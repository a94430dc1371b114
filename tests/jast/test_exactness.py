"""The sampler against the posterior, enumerated from the generative story."""

from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest

from spacy_authorsent.jast.chain import Chain
from spacy_authorsent.jast.counting import add_topical_totals, count_words
from spacy_authorsent.jast.draws import new_generator
from spacy_authorsent.jast.shards import sweep_block
from spacy_authorsent.jast.tables import Assignments, AuthorTables, Corpus, Sizes, WordPriors, offsets_of

SIZES = Sizes(n_words=4, n_topics=2, n_classes=4, n_levels=2)
END = SIZES.n_classes
SEEDS = np.int16([-1, -1, -1, 1])
SWEEPS = 100_000


def random_priors(rng):
    tables = AuthorTables.zeros(SIZES, np.float32)
    for table in (tables.levels, tables.openings[:, :2], tables.labels[:, :, :2], tables.transitions[:5, :5]):
        table[...] = rng.uniform(0.1, 1.0, table.shape)
    words = rng.uniform(0.1, 1.0, (4, 4)).astype(np.float32)
    words[0, :2] = 0  # A positive word.
    words[1, 1:] = 0  # A negative word that is never a function word.
    words[2, 0] = 0
    words[3, 1:] = 0  # A seed word.
    return AuthorTables.from_primary(SIZES, tables.primary), words


def tellings(words, word_priors):
    """Every (class, topic, label) sequence with which a review can be written."""
    if not words:
        return [()]
    found = []
    for earlier in tellings(words[:-1], word_priors):
        labels = np.flatnonzero(word_priors[words[-1], :3]).tolist()
        last = [topic for _, topic, _ in earlier if topic is not None][-1:]
        options = [*product([0], range(2), labels), *product([1], last, labels)]
        if word_priors[words[-1], 3]:
            options += [(2, None, None), (3, None, None)]
        found += [(*earlier, option) for option in options if SEEDS[words[-1]] in (-1, option[1])]
    return found


def story_probability(reviews, levels, telling, priors, word_priors):
    """Write the corpus draw by draw, each from a Polya urn."""
    urns = defaultdict(Counter)
    probability = 1.0

    def draw(urn, outcome, prior):
        nonlocal probability
        probability *= (urns[urn][outcome] + float(prior[outcome])) / (urns[urn].total() + float(prior.sum()))
        urns[urn][outcome] += 1

    for (author, _, words), level, tokens in zip(reviews, levels, telling, strict=True):
        draw(("rating", author), level, priors.levels)
        previous = END
        for word, (word_class, topic, label) in zip(words, tokens, strict=True):
            draw(("class", author, previous), word_class, priors.transitions[previous])
            previous = word_class
            if word_class == 0:
                draw(("topic", author, level), topic, priors.openings[level])
            if word_class < 2:
                draw(("label", author, level, topic), label, priors.labels[level, :, topic])
                draw(("word", topic, label), word, word_priors[:, label])
            else:
                draw(("function word", word_class), word, word_priors[:, 3])
        draw(("class", author, previous), END, priors.transitions[previous])
    return probability


def enumerate_posterior(reviews, priors, word_priors):
    all_levels = product(*([0, 1] if level < 0 else [level] for _, level, _ in reviews))
    all_tellings = product(*(tellings(words, word_priors) for _, _, words in reviews))
    joint = {
        (levels, sum(telling, ())): story_probability(reviews, levels, telling, priors, word_priors)
        for levels, telling in product(all_levels, all_tellings)
    }
    evidence = sum(joint.values())
    return {state: probability / evidence for state, probability in joint.items()}


def sample(reviews, priors, word_priors, with_runs):
    authors, levels, texts = zip(*reviews, strict=True)
    starts = offsets_of([len(words) for words in texts])
    corpus = Corpus(np.int32(np.concatenate(texts)), starts, np.int32(authors), np.int8(levels))
    state = Assignments.empty(corpus)
    state.labels[:] = word_priors[corpus.words, :3].argmax(axis=1)
    state.topics[:] = np.maximum(SEEDS[corpus.words], 0)
    state.levels[:] = np.maximum(corpus.levels, 0)
    counts = np.zeros(SIZES.word_table, np.int32)
    count_words(corpus, state, SIZES.topic_width, counts)
    add_topical_totals(counts, SIZES.topic_width)
    chain = Chain.start(SIZES, counts, WordPriors.of(SIZES, word_priors, SEEDS), priors, new_generator(0), 9)
    visits = Counter()
    for _ in range(SWEEPS):
        sweep_block(chain, corpus, state, with_runs)
        tokens = zip(state.classes.tolist(), state.topics.tolist(), state.labels.tolist(), strict=True)
        visits[tuple(state.levels.tolist()), tuple(t if t[0] < 2 else (t[0], None, None) for t in tokens)] += 1
    return visits


@pytest.mark.parametrize(
    ("reviews", "with_runs"),
    [
        pytest.param([(0, 1, [1, 0, 2, 1])], False, id="token steps alone"),
        pytest.param([(0, 1, [1, 0, 1, 1, 1])], True, id="runs with a repeated word"),
        pytest.param([(0, 0, [1, 1]), (0, -1, [0, 1])], True, id="an author's unrated review"),
        pytest.param([(0, -1, [0, 0, 0]), (1, 1, [1])], True, id="two authors"),
        pytest.param([(0, 0, [1, 3, 0, 1, 1])], True, id="a seed word"),
    ],
)
def test_state_frequencies_match_the_posterior(reviews, with_runs):
    priors, word_priors = random_priors(np.random.default_rng(len(reviews[0][2])))
    posterior = enumerate_posterior(reviews, priors, word_priors)
    visits = sample(reviews, priors, word_priors, with_runs)

    assert set(visits) <= set(posterior)
    expected = np.array(list(posterior.values()))
    seen = np.array([visits[state] for state in posterior]) / SWEEPS
    independent_draws_error = np.sqrt(2 * expected * (1 - expected) / (np.pi * SWEEPS)).sum()
    assert np.abs(seen - expected).sum() < 2.5 * independent_draws_error < 0.16
