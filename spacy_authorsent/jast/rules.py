"""Rating a review by JAST alone. Each rule gives (n_docs, R) probabilities of the rating levels."""

import numpy as np

from spacy_authorsent.jast.posterior import Posterior, Reading, sum_by_doc
from spacy_authorsent.jast.priors import shares
from spacy_authorsent.jast.tables import N_LABELS, NO_TOPIC

INDEPENDENT_TOKENS = 30


def by_likelihood(reading: Reading, starts: np.ndarray, token_weights: np.ndarray | float = 1.0) -> np.ndarray:
    """Bayes' rule. Words are not as independent as the model has it, so long reviews are tempered."""
    log_likelihoods = sum_by_doc((np.log(reading.tokens.probabilities[:, :-1]).T * token_weights).T, starts)
    tempered = log_likelihoods / np.maximum(np.diff(starts) / INDEPENDENT_TOKENS, 1)[:, None] ** 0.5
    return shares(np.exp(tempered - tempered.max(axis=1, keepdims=True)) * reading.level_priors)


def by_paper(posterior: Posterior, reading: Reading, starts: np.ndarray, authors: np.ndarray) -> np.ndarray:
    """The paper's equation 3, summed over the topic-labels that occur in the review."""
    topics, labels = reading.tokens.topics, reading.tokens.labels.argmax(axis=1)
    weights = np.zeros((len(authors), posterior.sizes.n_levels))
    for doc in range(len(authors)):
        voice, tokens = posterior.voices(authors[doc : doc + 1]), slice(starts[doc], starts[doc + 1])
        topical = topics[tokens] != NO_TOPIC
        occurs = np.zeros((N_LABELS, posterior.sizes.topic_width), bool)
        occurs[labels[tokens][topical], topics[tokens][topical]] = True
        phi = (voice.topics[0, :-1, None] * voice.labels[0, :-1])[:, occurs]
        weights[doc] = (phi * (phi == phi.max(axis=0))).sum(axis=1)
    return shares(np.where(weights.any(axis=1, keepdims=True), weights, reading.level_priors))


def lexical_choice(probabilities: np.ndarray, balance: np.ndarray, margin: float) -> tuple[np.ndarray, np.ndarray]:
    """Where the two likeliest ratings are within `margin`, and which of them the lexicon's `balance` picks."""
    best_two = np.sort(np.argsort(probabilities, axis=1, kind="stable")[:, -2:], axis=1)
    lower, higher = np.take_along_axis(probabilities, best_two, axis=1).T
    return (np.abs(higher - lower) < margin) & (balance != 0), np.where(balance > 0, best_two[:, 1], best_two[:, 0])
