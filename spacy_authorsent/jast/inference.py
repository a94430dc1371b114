"""Reading an unseen review.

With its distributions fixed, JAST is a hidden Markov model over (class, topic), so the
forward-backward algorithm gives exact answers with no random draws. Probabilities are conditional
on the review's length, and its first topical token always draws a topic.
"""

from typing import NamedTuple

import numpy as np

from spacy_authorsent.jast.simd import WIDTH, kernel, load, only, step, store, total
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
    WordPriors,
)


class Emissions(NamedTuple):
    counts: np.ndarray  # The word table.
    priors: np.ndarray  # WordPriors.words
    seed_topics: np.ndarray
    scales: np.ndarray  # (columns,) 1 over each column's total, prior included

    @classmethod
    def of(cls, counts: np.ndarray, priors: WordPriors) -> "Emissions":
        class_width = len(priors.is_syntactic)
        topic_width = (counts.shape[1] - class_width) // N_LABELS
        totals = np.repeat(priors.totals, [topic_width] * N_LABELS + [class_width])
        return cls(counts, priors.words, priors.seed_topics, (1 / (counts[-1] + totals)).astype(np.float32))


class Voices(NamedTuple):
    """The distributions of A authors. Level R stands for a review whose rating could be any."""

    levels: np.ndarray  # (A, R)
    topics: np.ndarray  # (A, R + 1, T')
    labels: np.ndarray  # (A, R + 1, L, T')
    transitions: np.ndarray  # (A, C + 1, C); the last row starts a review


class Trellis(NamedTuple):
    beliefs: np.ndarray  # (2, C + 1, T'), for even and odd tokens
    emission: np.ndarray  # (T',) P(word | topic)
    history: np.ndarray  # (longest review, 2, T') forward beliefs in the two topical classes


class TokenReading(NamedTuple):
    probabilities: np.ndarray  # (n_tokens, R + 1) P(word | earlier words, level)
    topics: np.ndarray  # (n_tokens,) int16, the likeliest; NO_TOPIC if the token is likelier syntactic
    labels: np.ndarray  # (n_tokens, L) P(label | that topic)


class Review(NamedTuple):
    start: int
    end: int
    voice: int
    level: int


@step
def _possible_classes(emissions: Emissions, word: int, n_classes: int) -> tuple[int, int]:
    prior = emissions.priors
    is_topical = prior[word, NEGATIVE] + prior[word, NEUTRAL] + prior[word, POSITIVE] > 0
    return OPEN if is_topical else FIRST_SYNTACTIC, n_classes if prior[word, SYNTACTIC] > 0 else FIRST_SYNTACTIC


@step
def _emit(emissions: Emissions, word: int, kind: int, column: int) -> np.float32:
    return (np.float32(emissions.counts[word, column]) + emissions.priors[word, kind]) * emissions.scales[column]


@step
def _emit_by_topic(emissions: Emissions, voices: Voices, review: Review, word: int, emission: np.ndarray) -> None:
    for topic in range(0, len(emission), WIDTH):
        lanes = only(0, 0)
        for label in range(N_LABELS):
            column = label * len(emission) + topic
            uses = load(emissions.counts, (word, column)) + emissions.priors[word, label]
            liking = load(voices.labels, (review.voice, review.level, label, topic))
            lanes = lanes + uses * load(emissions.scales, (column,)) * liking
        if emissions.seed_topics[word] != NO_TOPIC:
            lanes = lanes * only(emissions.seed_topics[word] - topic, 1)
        store(emission, (topic,), lanes)


@step
def _forward(
    emissions: Emissions, voices: Voices, words: np.ndarray, review: Review, trellis: Trellis, out: TokenReading
) -> None:
    beliefs, width, n_classes = trellis.beliefs, len(trellis.emission), voices.transitions.shape[2]
    transitions, sources, probability = voices.transitions[review.voice], (n_classes, n_classes + 1), np.float32(1)
    for topic in range(0, width, WIDTH):
        store(beliefs, (1, n_classes, topic), load(voices.topics, (review.voice, review.level, topic)))
    for position in range(review.end - review.start):
        word, now = words[review.start + position], position & 1
        targets, mass = _possible_classes(emissions, word, n_classes), only(0, 0)
        if targets[0] == OPEN:
            _emit_by_topic(emissions, voices, review, word, trellis.emission)
        for target in range(np.uint32(targets[0]), np.uint32(targets[1])):
            arriving = only(0, 0)
            for topic in range(0, width, WIDTH):
                lanes = only(0, 0)
                for source in range(np.uint32(sources[0]), np.uint32(sources[1])):
                    lanes = lanes + load(beliefs, (1 - now, source, topic)) * transitions[source, target]
                store(beliefs, (now, target, topic), lanes)
                arriving = arriving + lanes
            for topic in range(0, width, WIDTH):
                if target == OPEN:
                    lanes = load(voices.topics, (review.voice, review.level, topic)) * total(arriving)
                else:
                    lanes = load(beliefs, (now, target, topic))
                if target < FIRST_SYNTACTIC:
                    lanes = lanes * (np.float32(1) / probability) * load(trellis.emission, (topic,))
                    store(trellis.history, (position, target, topic), lanes)
                else:
                    lanes = lanes * (_emit(emissions, word, SYNTACTIC, N_LABELS * width + target) / probability)
                store(beliefs, (now, target, topic), lanes)
                mass = mass + lanes
        sources, probability = targets, total(mass)
        out.probabilities[review.start + position, review.level] = probability


@step
def _label_token(
    emissions: Emissions, voices: Voices, word: int, review: Review, trellis: Trellis, position: int, out: TokenReading
) -> None:
    token, width, backward = review.start + position, len(trellis.emission), trellis.beliefs[position & 1]
    best, highest, topical = 0, np.float32(0), np.float32(0)
    for topic in range(width):
        belief = trellis.history[position, OPEN, topic] * backward[OPEN, topic]
        belief += trellis.history[position, CONTINUE, topic] * backward[CONTINUE, topic]
        best, highest, topical = topic if belief > highest else best, max(belief, highest), topical + belief
    if 2 * topical >= out.probabilities[token, review.level]:
        out.topics[token] = best
        for label in range(N_LABELS):
            liking = voices.labels[review.voice, review.level, label, best]
            uses = _emit(emissions, word, label, label * width + best)
            out.labels[token, label] = liking * uses / trellis.emission[best]


@step
def _backward(
    emissions: Emissions, voices: Voices, words: np.ndarray, review: Review, trellis: Trellis, out: TokenReading
) -> None:
    beliefs, width, n_classes = trellis.beliefs, len(trellis.emission), voices.transitions.shape[2]
    transitions = voices.transitions[review.voice]
    beliefs[:] = 1
    for position in range(review.end - review.start - 1, -1, -1):
        token, now = review.start + position, position & 1
        word, scale = words[token], np.float32(1) / out.probabilities[token, review.level]
        targets = _possible_classes(emissions, word, n_classes)
        if targets[0] == OPEN:
            _emit_by_topic(emissions, voices, review, word, trellis.emission)
            _label_token(emissions, voices, word, review, trellis, position, out)
            opening = only(0, 0)
            for topic in range(0, width, WIDTH):
                emission = load(trellis.emission, (topic,)) * scale
                chosen = load(voices.topics, (review.voice, review.level, topic))
                opening = opening + chosen * emission * load(beliefs, (now, OPEN, topic))
                store(beliefs, (now, CONTINUE, topic), load(beliefs, (now, CONTINUE, topic)) * emission)
            beliefs[now, OPEN] = total(opening)
        for target in range(FIRST_SYNTACTIC, targets[1]):
            factor = _emit(emissions, word, SYNTACTIC, N_LABELS * width + target) * scale
            for topic in range(0, width, WIDTH):
                store(beliefs, (now, target, topic), load(beliefs, (now, target, topic)) * factor)
        sources = _possible_classes(emissions, words[max(token - 1, review.start)], n_classes)
        for source in range(np.uint32(sources[0]), np.uint32(sources[1])):
            for topic in range(0, width, WIDTH):
                lanes = only(0, 0)
                for target in range(np.uint32(targets[0]), np.uint32(targets[1])):
                    lanes = lanes + load(beliefs, (now, target, topic)) * transitions[source, target]
                store(beliefs, (1 - now, source, topic), lanes)


@kernel
def read_reviews(
    emissions: Emissions,
    voices: Voices,
    words: np.ndarray,
    starts: np.ndarray,
    review_voices: np.ndarray,
    trellis: Trellis,
    out: TokenReading,
) -> None:
    """Fill `out`. Tokens get their topics and labels with the rating left open."""
    n_levels = voices.levels.shape[1]
    for doc in range(len(review_voices)):
        for level in range(n_levels + 1):
            review = Review(starts[doc], starts[doc + 1], review_voices[doc], level)
            _forward(emissions, voices, words, review, trellis, out)
            if level == n_levels:
                _backward(emissions, voices, words, review, trellis, out)
