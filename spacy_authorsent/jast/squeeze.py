"""A cheap test that a syntactic token keeps its class, as most do.

It compares the draw with a floor on the token's own weight and a ceiling on all the others. So it never
changes an outcome: it only spares most tokens the exact weights, and the topic counts that those read.
"""

import numpy as np

from spacy_authorsent.jast.chain import Chain
from spacy_authorsent.jast.simd import WIDTH, load, only, step, store, total
from spacy_authorsent.jast.tables import CONTINUE, NEGATIVE, NEUTRAL, OPEN, POSITIVE, SYNTACTIC

# Covers rounding, here and in the exact weights.
MARGIN = np.float32(1.001)
PER_USE, FROM_PRIORS = 0, 1


@step
def cache_classes(chain: Chain) -> None:
    """Refresh what one use of any word adds to each syntactic class's weight."""
    author, priors, counts, width = chain.author, chain.author_priors, chain.word_counts, len(chain.class_weights)
    for first in range(0, width, WIDTH):
        departures = load(author.departures, (first,)) + load(priors.departures, (first,))
        size = load(counts, (len(counts) - 1, counts.shape[1] - width + first)) + chain.word_priors.totals[SYNTACTIC]
        store(chain.class_factors, (first,), load(chain.word_priors.is_syntactic, (first,)) / (departures * size))


@step
def cache_ceilings(chain: Chain, level: int, last: int) -> None:
    """Refresh the most that one use of any word, or its prior, can add to opening and to continuing `last`."""
    author, priors, factors, topic = chain.author, chain.author_priors, chain.topic_factors, np.uint32(last)
    opening = chain.largest_factor[0] / (np.float32(author.all_openings[level]) + priors.all_openings[level])
    continuing = max(factors[NEGATIVE, topic], factors[NEUTRAL, topic], factors[POSITIVE, topic])
    continuing /= np.float32(author.openings[level, topic]) + priors.openings[level, topic]
    for word_class, ceiling in ((OPEN, opening), (CONTINUE, continuing)):
        share = np.float32(1) / (np.float32(author.departures[word_class]) + priors.departures[word_class])
        chain.ceilings[PER_USE, word_class] = ceiling * share
        chain.ceilings[FROM_PRIORS, word_class] = chain.word_priors.largest_share * share


@step
def surely_stays(chain: Chain, word: int, before: int, own: int, after: int, chance: np.float32) -> bool:
    """Whether `chance` falls within the share of the token's `own` class, whatever the exact weights are."""
    author, priors, counts, factors = chain.author, chain.author_priors, chain.word_counts, chain.ceilings
    word_prior, width = chain.word_priors.words[word, SYNTACTIC], len(chain.class_weights)
    column, returns = np.uint64(counts.shape[1] - width), np.float32(np.int8(before == after))
    topical = load(factors, (PER_USE, 0)) * counts[word, column] + load(factors, (FROM_PRIORS, 0))
    ceilings = only(0, 0)
    for first in range(0, width, WIDTH):
        entering = load(author.transitions, (before, first)) + load(priors.transitions, (before, first))
        leaving = load(author.arrivals, (after, first)) + load(priors.arrivals, (after, first)) + returns
        uses = load(counts, (word, np.int64(column) + first)) + word_prior
        weights = entering * leaving * (uses * load(chain.class_factors, (first,)) + topical)
        store(chain.class_weights, (first,), weights)
        ceilings, topical = ceilings + weights, only(0, 0)
    # Between two of its own class, the token's transitions share one count.
    own_share = 1 + np.int32((before == own) & (own == after))
    floor = np.float32(author.transitions[before, own] - own_share) + priors.transitions[before, own]
    floor *= np.float32(author.arrivals[after, own] - 1) + priors.arrivals[after, own]
    floor *= np.float32(counts[word, column + own] - 1) + word_prior
    floor *= chain.class_factors[own]
    return chance * (total(ceilings) * MARGIN + (floor - chain.class_weights[own])) < floor
