"""Gibbs steps over many tokens at once: the topic of a run, and the rating of a review.

A run is a token that opens a topic with those that continue it. Token steps alone could change a
long run's topic only by first taking it apart, so they would mix very slowly.
"""

import numpy as np

from spacy_authorsent.jast.chain import Chain
from spacy_authorsent.jast.counting import count_mention, count_word, word_column
from spacy_authorsent.jast.draws import draw, draw_strided
from spacy_authorsent.jast.simd import WIDTH, load, multiply_into, step
from spacy_authorsent.jast.tables import FIRST_SYNTACTIC, NO_TOPIC, OPEN, Assignments, Corpus

# A product of this many word probabilities, each times the boost, stays within float64.
LONGEST_RUN = 48
BOOST = np.float32(1e4)


@step
def _count_run(chain: Chain, corpus: Corpus, state: Assignments, level: int, run: np.ndarray, change: int) -> None:
    for index in range(len(run)):
        token = np.uint64(run[index])
        count_mention(chain.author, state, level, token, change)
        column = word_column(state, token, len(chain.run_weights))
        count_word(chain.word_counts, corpus.words[token], column, change)


@step
def _weigh_run(chain: Chain, corpus: Corpus, state: Assignments, level: int, run: np.ndarray) -> None:
    """Fill `run_weights` by the chain rule: each token sees the earlier ones as already counted."""
    author, priors, counts, repeats = chain.author, chain.author_priors, chain.word_counts, chain.repeats
    width, totals = len(chain.run_weights), np.uint32(len(counts) - 1)
    for topic in range(width):
        chain.run_weights[topic] = author.openings[level, topic] + priors.openings[level, topic]
    for index in range(len(run)):
        token = np.uint64(run[index])
        word, label = np.uint32(corpus.words[token]), state.labels[token]
        same_word, same_label = np.float32(repeats[word, label]), np.float32(repeats[totals, label])
        word_prior = chain.word_priors.words[word, label] + same_word
        size_prior = chain.word_priors.totals[label] + same_label
        for topic in range(0, width, WIDTH):
            row, cell, column = (level, topic), (level, label, topic), label * width + topic
            liking = load(author.labels, cell) + load(priors.labels, cell) + same_label
            mentions = load(author.mentions, row) + load(priors.mentions, row) + index
            uses = load(counts, (word, column)) + word_prior
            size = load(counts, (totals, column)) + size_prior
            multiply_into(chain.run_weights, (topic,), liking * uses * BOOST / (mentions * size))
        repeats[word, label] += 1
        repeats[totals, label] += 1


@step
def _redraw_run(chain: Chain, corpus: Corpus, state: Assignments, level: int, run: np.ndarray) -> None:
    _count_run(chain, corpus, state, level, run, -1)
    _weigh_run(chain, corpus, state, level, run)
    width, mass = len(chain.run_weights), 0.0
    for topic in range(width):
        mass += chain.run_weights[topic]
    for topic in range(width):
        chain.topic_weights[topic] = chain.run_weights[topic] * (1 / mass)
    topic = draw(chain.topic_weights, chain.generator, NO_TOPIC)
    for index in range(len(run)):
        token = np.uint64(run[index])
        state.topics[token] = topic
        chain.repeats[np.uint32(corpus.words[token]), state.labels[token]] = 0
        chain.repeats[-1, state.labels[token]] = 0
    _count_run(chain, corpus, state, level, run, 1)


@step
def redraw_runs(chain: Chain, corpus: Corpus, state: Assignments, doc: int) -> None:
    level, topical, found = np.uint32(state.levels[doc]), chain.positions, 0
    for token in range(np.uint64(corpus.starts[doc]), np.uint64(corpus.starts[doc + 1])):
        topical[np.uint64(found)] = token
        found += state.classes[token] < FIRST_SYNTACTIC
    first, is_seeded = 0, False
    for end in range(1, found + 1):
        is_seeded |= chain.word_priors.seed_topics[corpus.words[topical[end - 1]]] != NO_TOPIC
        if end == found or state.classes[np.uint64(topical[end])] == OPEN:
            # A token step has just redrawn any run of one.
            if 1 < end - first <= LONGEST_RUN and not is_seeded:
                _redraw_run(chain, corpus, state, level, topical[first:end])
            first, is_seeded = end, False


@step
def _count_review(chain: Chain, corpus: Corpus, state: Assignments, doc: int, level: int, change: int) -> None:
    chain.author.levels[level] += change
    for token in range(np.uint64(corpus.starts[doc]), np.uint64(corpus.starts[doc + 1])):
        count_mention(chain.author, state, level, token, change)


@step
def _add_review(chain: Chain, corpus: Corpus, state: Assignments, doc: int, level: int) -> float:
    """Count the review at this level, and return the log of its Dirichlet-multinomial weight."""
    author, priors = chain.author, chain.author_priors
    log_weight, weight = 0.0, author.levels[level] + priors.levels[level]
    author.levels[level] += 1
    for token in range(np.uint64(corpus.starts[doc]), np.uint64(corpus.starts[doc + 1])):
        if state.classes[token] < FIRST_SYNTACTIC:
            row, cell = (level, state.topics[token]), (level, state.labels[token], state.topics[token])
            weight *= (author.labels[cell] + priors.labels[cell]) / (author.mentions[row] + priors.mentions[row])
            if state.classes[token] == OPEN:
                openings = author.all_openings[level] + priors.all_openings[level]
                weight *= (author.openings[row] + priors.openings[row]) / openings
            count_mention(author, state, level, token, 1)
            if weight < 1e-200:
                log_weight, weight = log_weight + np.log(weight), 1.0
    return log_weight + np.log(weight)


@step
def redraw_level(chain: Chain, corpus: Corpus, state: Assignments, doc: int) -> None:
    n_levels, weights, best = chain.sizes.n_levels, chain.level_weights, -np.inf
    _count_review(chain, corpus, state, doc, np.int64(state.levels[doc]), -1)
    for level in range(n_levels):
        weights[level] = _add_review(chain, corpus, state, doc, level)
        best = max(best, weights[level])
        _count_review(chain, corpus, state, doc, level, -1)
    for level in range(n_levels):
        weights[level] = np.exp(weights[level] - best)
    level = draw_strided(weights, 0, n_levels, 1, chain.generator)
    state.levels[doc] = level
    _count_review(chain, corpus, state, doc, level, 1)
