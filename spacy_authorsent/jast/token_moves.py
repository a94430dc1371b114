"""The Gibbs step that redraws one token's class, topic and label together.

An outcome's weight is both neighbours' transitions, times the word's probability, times P(topic)
P(label | topic) for opening a topic or P(label | topic) for continuing one. A continuing token
inherits its topic, so while the next topical token continues, this one is pinned to that topic.

Most tokens keep their class. So the class counts are not decremented and restored around each
draw: the token's own share is subtracted in registers, and memory is written only on a change.
"""

from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.jast.chain import Chain
from spacy_authorsent.jast.counting import count_mention, count_transition, count_word
from spacy_authorsent.jast.draws import draw, uniform
from spacy_authorsent.jast.simd import WIDTH, load, only, prefetch, step, store, total
from spacy_authorsent.jast.squeeze import cache_ceilings, cache_classes, surely_stays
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
    Assignments,
    Corpus,
)

ZERO, ONE = np.float32(0), np.float32(1)
PREFETCH_DISTANCE = 6


class Site(NamedTuple):
    """A token and its surroundings."""

    token: np.uint64
    word: np.uint32
    level: np.uint32
    before: np.int64  # The neighbours' classes.
    after: np.int64
    last: np.int64  # The previous topical token's topic.
    pin: int  # The only topic that the token can have, or NO_TOPIC.


@step
def _find_pins(chain: Chain, corpus: Corpus, state: Assignments, start: int, end: int) -> None:
    """Fill `positions` with each token's pin. A seed word is always pinned to its own topic."""
    pin: Any = NO_TOPIC
    for back in range(end - start):
        token = np.uint64(end - 1 - back)
        seed_topic = chain.word_priors.seed_topics[np.uint32(corpus.words[token])]
        chain.positions[np.uint64(end - start - 1 - back)] = max(pin, seed_topic)
        word_class = np.int64(state.classes[token])
        # Masks, because a branch here could not be predicted.
        is_topical = -np.int64(word_class < FIRST_SYNTACTIC)
        pin ^= (pin ^ (np.int64(state.topics[token]) | (word_class - CONTINUE))) & is_topical


@step
def _cache_topic(chain: Chain, level: int, topic: int) -> None:
    """Refresh the part of an opening's weight that is the same for every word."""
    author, priors, counts = chain.author, chain.author_priors, chain.word_counts
    openings = np.float32(author.openings[level, topic]) + priors.openings[level, topic]
    mentions = np.float32(author.mentions[level, topic]) + priors.mentions[level, topic]
    largest = chain.largest_factor[0]
    for label in range(N_LABELS):
        liking = np.float32(author.labels[level, label, topic]) + priors.labels[level, label, topic]
        size = np.float32(counts[np.uint32(len(counts) - 1), np.uint32(label * len(chain.run_weights) + topic)])
        factor = openings * liking / (mentions * (size + chain.word_priors.totals[label]))
        chain.topic_factors[label, topic], largest = factor, max(largest, factor)
    chain.largest_factor[0] = largest


@step
def _count_topical(chain: Chain, state: Assignments, site: Site, change: int) -> None:
    topic = state.topics[site.token]
    count_mention(chain.author, state, site.level, site.token, change)
    count_word(chain.word_counts, site.word, state.labels[site.token] * len(chain.run_weights) + topic, change)
    _cache_topic(chain, site.level, topic)


@step
def _weigh_label(chain: Chain, word: int, topic: int, label: int) -> np.float32:
    uses = np.float32(chain.word_counts[word, np.uint32(label * len(chain.run_weights) + topic)])
    return (uses + chain.word_priors.words[word, label]) * chain.topic_factors[label, np.uint32(topic)]


@step
def _weigh_labels(chain: Chain, word: int, topic: int) -> tuple[np.float32, np.float32, np.float32]:
    return (
        _weigh_label(chain, word, topic, NEGATIVE),
        _weigh_label(chain, word, topic, NEUTRAL),
        _weigh_label(chain, word, topic, POSITIVE),
    )


@step
def _weigh_all_topics(chain: Chain, word: int) -> np.float32:
    """Fill `topic_weights` with the weight of opening each topic, and return their sum."""
    width, mass = len(chain.run_weights), only(0, ZERO)
    for first in range(0, width, WIDTH):
        weights = only(0, ZERO)
        for label in range(N_LABELS):
            uses = load(chain.word_counts, (word, label * width + first)) + chain.word_priors.words[word, label]
            weights = weights + uses * load(chain.topic_factors, (label, first))
        store(chain.topic_weights, (first,), weights)
        mass = mass + weights
    return total(mass)


@step
def _weigh_topical(chain: Chain, site: Site, topic: int) -> tuple[np.float32, np.float32]:
    """The weights of opening a topic and of continuing one, transitions aside."""
    author, priors, cell = chain.author, chain.author_priors, (site.level, np.uint32(topic))
    negative, neutral, positive = _weigh_labels(chain, site.word, topic)
    within = negative + neutral + positive
    opening = _weigh_all_topics(chain, site.word) if site.pin == NO_TOPIC else within
    all_openings = np.float32(author.all_openings[site.level]) + priors.all_openings[site.level]
    continuing = within * np.float32(site.last == topic) / (np.float32(author.openings[cell]) + priors.openings[cell])
    return opening * (ONE / all_openings), continuing


@step
def _weigh_classes(chain: Chain, site: Site, own: int, opening: np.float32, continuing: np.float32) -> np.float32:
    """Fill `class_weights`, leaving out the counts of the token's `own` class, and return their sum."""
    author, priors, counts = chain.author, chain.author_priors, chain.word_counts
    before, after, width = site.before, site.after, len(chain.class_weights)
    may_be_syntactic = np.float32((site.pin == NO_TOPIC) | (site.pin == site.last))
    # Where the classes of the token and its neighbours coincide, its two transitions share counts.
    entering_twice, leaving_twice = (
        np.float32(before == own),
        np.float32(np.int8(before == after) - np.int8(after == own)),
    )
    mass = only(0, ZERO)
    for first in range(0, width, WIDTH):
        mine, column = only(own - first, ONE), counts.shape[1] - width + first
        entering = load(author.transitions, (before, first)) - mine - only(after - first, entering_twice)
        entering = entering + load(priors.transitions, (before, first))
        leaving = load(author.arrivals, (after, first)) - mine + only(before - first, leaving_twice)
        leaving = leaving + load(priors.arrivals, (after, first))
        departures = load(author.departures, (first,)) - mine + load(priors.departures, (first,))
        is_syntactic = load(chain.word_priors.is_syntactic, (first,))
        mine = mine * is_syntactic
        uses = load(counts, (site.word, column)) - mine + chain.word_priors.words[site.word, SYNTACTIC]
        size = load(counts, (len(counts) - 1, column)) - mine + chain.word_priors.totals[SYNTACTIC]
        emission = uses / size * (is_syntactic * may_be_syntactic)
        emission = emission + only(CONTINUE - first, continuing) + only(OPEN - first, opening)
        weights = entering * leaving / departures * emission
        store(chain.class_weights, (first,), weights)
        mass = mass + weights
    return total(mass)


@step
def _draw_label(chain: Chain, word: int, topic: int) -> int:
    negative, neutral, positive = _weigh_labels(chain, word, topic)
    threshold = uniform(chain.generator) * (negative + neutral + positive)
    is_neutral = (threshold >= negative) & (neutral > 0)
    return max(NEUTRAL * is_neutral, POSITIVE * ((threshold >= negative + neutral) & (positive > 0)))


@step
def _count_class(chain: Chain, site: Site, word_class: int, change: int) -> None:
    count_transition(chain.author, site.before, word_class, change)
    count_transition(chain.author, word_class, site.after, change)
    column = N_LABELS * len(chain.run_weights) + (OPEN if word_class == CONTINUE else word_class)
    count_word(chain.word_counts, site.word, column, change)


@step
def _redraw_token(chain: Chain, state: Assignments, site: Site) -> None:
    word_class, chance = np.int64(state.classes[site.token]), uniform(chain.generator)
    was_topical = word_class < FIRST_SYNTACTIC
    if was_topical:
        _count_topical(chain, state, site, -1)
    elif surely_stays(chain, site.word, np.uint64(site.before), np.uint64(word_class), np.uint64(site.after), chance):
        return
    topic = max(site.last, np.int64(0)) if site.pin == NO_TOPIC else site.pin
    opening = continuing = ZERO
    if chain.word_priors.is_topical[site.word]:
        opening, continuing = _weigh_topical(chain, site, topic)
    mass = _weigh_classes(chain, site, word_class, opening, continuing)
    if chance * mass > chain.class_weights[word_class]:
        _count_class(chain, site, word_class, -1)
        word_class = draw(chain.class_weights, chain.generator, word_class)
        state.classes[site.token] = word_class
        _count_class(chain, site, word_class, 1)
        cache_classes(chain)
    if word_class < FIRST_SYNTACTIC:
        if (word_class == OPEN) & (site.pin == NO_TOPIC):
            topic = draw(chain.topic_weights, chain.generator, NO_TOPIC)
        state.topics[site.token], state.labels[site.token] = topic, _draw_label(chain, site.word, topic)
        _count_topical(chain, state, site, 1)
        cache_ceilings(chain, site.level, topic)
    elif was_topical:
        cache_ceilings(chain, site.level, max(site.last, 0))


@step
def redraw_tokens(chain: Chain, corpus: Corpus, state: Assignments, doc: int) -> None:
    start, end, level = corpus.starts[doc], corpus.starts[doc + 1], np.uint32(state.levels[doc])
    _find_pins(chain, corpus, state, start, end)
    chain.largest_factor[0] = 0
    for topic in range(chain.sizes.n_topics):
        _cache_topic(chain, level, np.uint32(topic))
    cache_classes(chain)
    cache_ceilings(chain, level, 0)
    boundary = np.int64(chain.sizes.n_classes)
    before, last = boundary, np.int64(NO_TOPIC)
    for position in range(start, end):
        upcoming = corpus.words[np.uint64(min(position + PREFETCH_DISTANCE, end - 1))]
        for column in range(0, chain.word_counts.shape[1], WIDTH):
            prefetch(chain.word_counts, (upcoming, column))
        prefetch(chain.word_priors.words, (upcoming, 0))
        token, pin = np.uint64(position), chain.positions[np.uint64(position - start)]
        after = np.int64(state.classes[np.uint64(position + 1)]) if position + 1 < end else boundary
        _redraw_token(chain, state, Site(token, np.uint32(corpus.words[token]), level, before, after, last, pin))
        before = np.int64(state.classes[token])
        last = np.int64(state.topics[token]) if before < FIRST_SYNTACTIC else last
