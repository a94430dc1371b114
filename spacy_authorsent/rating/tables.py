"""What a trained rater knows about aspects and authors, as lists of plain dicts."""

from collections.abc import Hashable
from itertools import pairwise
from typing import Any

import numpy as np

from spacy_authorsent.errors import InputError
from spacy_authorsent.jast.posterior import REVIEWS_AT_ONCE
from spacy_authorsent.jast.priors import shares
from spacy_authorsent.jast.tables import NEGATIVE, POSITIVE, UNKNOWN_AUTHOR
from spacy_authorsent.rating.effects import RATED, RATING_SUM, REVIEWS
from spacy_authorsent.rating.model import Rater
from spacy_authorsent.rating.naming import TopicWords
from spacy_authorsent.rating.texts import Texts

Row = dict[str, Any]
Z_95 = 1.96
N_WORDS = 10
N_AUTHOR_ASPECTS = 5
ENOUGH_REVIEWS = 5
# An author's interests and likings are shrunk as if this many of their words were the population's.
INTEREST_SHRINKAGE, LIKING_SHRINKAGE = 200, 5


def aspect_table(rater: Rater) -> list[Row]:
    """By topic id."""
    words = TopicWords(rater.posterior, rater.vocabulary.names(rater.cues))
    return [
        {
            "topic": topic,
            "name": rater.topic_names[topic],
            "seeded": topic < rater.n_seeded,
            "mention_share": mention_share,
            "word_share": word_share,
            "sentiment": sentiment,
            "effect": effect,
            "effect_low": effect - Z_95 * error,
            "effect_high": effect + Z_95 * error,
            "words": words.about(topic, N_WORDS),
            "positive_words": words.with_label(topic, POSITIVE, N_WORDS),
            "negative_words": words.with_label(topic, NEGATIVE, N_WORDS),
        }
        for topic, (mention_share, word_share, sentiment, effect, error) in enumerate(
            np.transpose(rater.aspect_figures).tolist()
        )
    ]


def by_influence(row: Row) -> tuple[bool, float]:
    """Sorts seeded aspects first, and then by how much they surely move the ratings."""
    return not row["seeded"], -row["effect_low"] * row["mention_share"]


def author_table(rater: Rater) -> list[Row]:
    effects, rows = rater.authors, []
    margins = (Z_95 * effects.standard_errors).tolist()
    for first, end in pairwise([*range(0, len(effects.names), REVIEWS_AT_ONCE), len(effects.names)]):
        own, population = _interests(rater, _label_counts(rater, np.arange(first, end)))
        ratios = own / population
        favourites = np.argsort(-ratios, axis=1, kind="stable")[:, :N_AUTHOR_ASPECTS].tolist()
        for author, topics, weights in zip(range(first, end), favourites, ratios.tolist(), strict=True):
            sums, harshness = effects.sums[author].tolist(), 0.0 - effects.means[author].item()
            rows.append(
                {
                    "author": effects.names[author],
                    "n_reviews": int(sums[REVIEWS]),
                    "n_rated": int(sums[RATED]),
                    "mean_rating": sums[RATING_SUM] / sums[RATED] if sums[RATED] else None,
                    "harshness": harshness,
                    "harshness_low": harshness - margins[author],
                    "harshness_high": harshness + margins[author],
                    "too_few_reviews": sums[RATED] < ENOUGH_REVIEWS,
                    "aspects": {rater.topic_names[topic]: weights[topic] for topic in topics},
                }
            )
    return rows


def author_facets(rater: Rater, author: Hashable) -> list[Row]:
    """For each topic, most discussed first: the author's interest, and their liking at each rating."""
    numbers = rater.authors.encode([author])
    if numbers[0] == UNKNOWN_AUTHOR:
        raise InputError(f"the rater knows no author {author!r}")
    counts, pooled = _label_counts(rater, numbers), _pooled_labels(rater)
    (own,), population = _interests(rater, counts)
    usual = (pooled[:, POSITIVE] + 1) / (pooled[:, POSITIVE] + pooled[:, NEGATIVE] + 2)
    positive, negative = counts[0, :, POSITIVE], counts[0, :, NEGATIVE]
    liking = (positive + LIKING_SHRINKAGE * usual) / (positive + negative + LIKING_SHRINKAGE)
    by_topic = np.transpose([liking, usual, counts[0].sum(axis=1)]).tolist()
    ratings = rater.level_ratings.tolist()
    return [
        {
            "topic": topic,
            "name": rater.topic_names[topic],
            "share": own[topic].item(),
            "population_share": population[topic].item(),
            "ratings": [
                {"rating": rating, "liking": liked, "population_liking": usually, "mentions": int(mentions)}
                for rating, (liked, usually, mentions) in zip(ratings, by_topic[topic], strict=True)
            ],
        }
        for topic in np.argsort(-own, kind="stable").tolist()
    ]


def likely_authors(rater: Rater, text: Texts, n_authors: int) -> list[Row]:
    """Who wrote one review, by Bayes' rule over each known author's topics, sentiments and syntax."""
    if not rater.authors.names:
        return []
    words = rater.vocabulary.encode(text, rater.cues.mark(text))
    log_weights = rater.posterior.log_evidence_by_author(words) + np.log(rater.authors.sums[:, REVIEWS] + 1)
    probabilities = shares(np.exp(log_weights - log_weights.max()))
    best = np.argsort(-log_weights, kind="stable")[:n_authors]
    return [{"author": rater.authors.names[author], "probability": probabilities[author].item()} for author in best]


def _label_counts(rater: Rater, authors: np.ndarray) -> np.ndarray:
    """(len(authors), R, L, T)."""
    _, _, labels, _ = rater.posterior.author_tables(authors, 0)
    return labels[..., : rater.settings.n_topics]


def _pooled_labels(rater: Rater) -> np.ndarray:
    """(R, L, T)."""
    _, _, labels, _ = rater.posterior.priors.split(rater.posterior.pooled[None])
    return labels[0, ..., : rater.settings.n_topics]


def _interests(rater: Rater, label_counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each author's share of words in each topic, and the population's."""
    population = shares(_pooled_labels(rater).sum(axis=(0, 1)) + 1)
    return shares(label_counts.sum(axis=(1, 2)) + INTEREST_SHRINKAGE * population), population
