"""Training a rater, and extending a trained one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from spacy_authorsent.errors import InputError
from spacy_authorsent.jast.coding import choose_levels, encode_authors, encode_levels, number_authors
from spacy_authorsent.jast.estimation import extend_posterior
from spacy_authorsent.jast.posterior import Posterior, sum_by_doc
from spacy_authorsent.jast.tables import Corpus, Sizes
from spacy_authorsent.progress import track
from spacy_authorsent.rating.aspects import AspectFigures, Mentions, discussed_topics, find_mentions, named_topics
from spacy_authorsent.rating.cues import SYMBOL, Cues
from spacy_authorsent.rating.effects import Effects
from spacy_authorsent.rating.head import SIGNALS, token_signals
from spacy_authorsent.rating.head_training import Evidence, fit_head
from spacy_authorsent.rating.hints import Seeds, discussed_aspects, word_hints
from spacy_authorsent.rating.model import Rater
from spacy_authorsent.rating.naming import TopicWords
from spacy_authorsent.rating.ngram_models import Design
from spacy_authorsent.rating.ordinal import check_on_scale, expected_ratings, median_ratings, scale_values
from spacy_authorsent.rating.ridge import N_FOLDS
from spacy_authorsent.rating.scores import SCORE_KEYS, rating_scores
from spacy_authorsent.rating.self_training import fit_unsupervised_head
from spacy_authorsent.rating.settings import RaterSettings
from spacy_authorsent.rating.texts import Reviews, Texts
from spacy_authorsent.rating.topic_training import TopicTrainer
from spacy_authorsent.rating.vocabulary import Vocabulary

JAST_FOLDS = 5


def train_rater(
    reviews: Reviews,
    settings: RaterSettings,
    cues: Cues,
    *,
    seeds: Seeds | None = None,
    domains: Sequence[Seeds] = (),
    checkpoint: Path | None = None,
    scheduler: str | None = None,
) -> Rater:
    """Without `seeds`, aspects are picked from the `domains` that the reviews seem to be about."""
    texts, ratings = _usable_texts(reviews.texts, settings, cues), _usable_ratings(reviews, settings)
    values, level_ratings = _choose_scale(texts, ratings, settings, cues)
    vocabulary, author_numbers = Vocabulary.learn(texts, cues, settings), number_authors(reviews.authors)
    authors = encode_authors(reviews.authors, author_numbers)
    corpus = Corpus(_encode(texts, vocabulary, cues), texts.starts, authors, encode_levels(ratings, level_ratings))
    if seeds is None:
        seeds = discussed_aspects(domains, vocabulary, corpus, settings.n_topics)
    hints = word_hints(settings, vocabulary, cues, corpus, reviews.items, seeds)

    random = np.random.default_rng(settings.seed)
    folds = random.permutation(texts.n_docs) % N_FOLDS
    sizes = Sizes(len(vocabulary), settings.n_topics, settings.n_classes, len(level_ratings))
    topics = TopicTrainer(settings, sizes, hints, corpus, checkpoint, scheduler)
    posterior = topics.fit(np.arange(texts.n_docs), checkpoint)

    def without_fold(fold: int) -> Posterior:
        # Where no rating was read, none can be given away.
        return posterior if settings.unsupervised else topics.fit(np.flatnonzero(folds % JAST_FOLDS != fold))

    signals, mentions = _read_out_of_fold(texts, cues, corpus, folds % JAST_FOLDS, without_fold, settings.n_topics)
    evidence = Evidence(texts, cues, reviews.authors, folds, signals)
    candidates = random.permutation(np.flatnonzero(~np.isnan(ratings) | settings.unsupervised))
    sample = _head_sample(candidates, texts.lengths, ratings, settings.head_tokens)
    design = Design.of(texts, sample, cues, settings.max_features)
    if settings.unsupervised:
        head, targets = fit_unsupervised_head(evidence, values, sample, design, settings.head_inputs)
        residuals, scores = ratings, dict.fromkeys(SCORE_KEYS)
    else:
        head, residuals, probabilities = fit_head(settings, evidence, ratings, values, sample, design)
        targets = ratings[sample]
        scores = rating_scores(targets, median_ratings(probabilities, values), expected_ratings(probabilities, values))
    author_effects = Effects.fit(reviews.authors, ratings, residuals)
    return Rater(
        settings,
        cues,
        vocabulary,
        posterior,
        level_ratings,
        values,
        head,
        author_effects,
        Effects.fit(reviews.groups, ratings, residuals),
        TopicWords(posterior, vocabulary.names(cues)).topic_names(list(seeds)),
        len(seeds),
        AspectFigures.fit(mentions, sample, targets - author_effects.means[authors[sample]]),
        scores,
    )


def extend_rater(rater: Rater, reviews: Reviews) -> Rater:
    """Count new reviews toward their authors and JAST's topics. The vocabulary and the head stay."""
    texts, ratings = _usable_texts(reviews.texts, rater.settings, rater.cues), _usable_ratings(reviews, rater.settings)
    check_on_scale(ratings, rater.values[0], rater.values[-1])
    residuals = ratings.copy()
    for docs, chunk in reviews.texts.chunks():
        analysis = rater.analyse(chunk, [reviews.authors[doc] for doc in docs], [None] * len(docs))
        residuals[docs] -= rater.head.links[0].expected(analysis.scores - analysis.author_parts, rater.values)
    authors = rater.authors.extended(reviews.authors, ratings, residuals)
    words, levels = _encode(texts, rater.vocabulary, rater.cues), encode_levels(ratings, rater.level_ratings)
    corpus = Corpus(words, texts.starts, authors.encode(reviews.authors), levels)
    return replace(
        rater,
        posterior=extend_posterior(rater.posterior, corpus, len(authors.names)),
        authors=authors,
        groups=rater.groups.extended(reviews.groups, ratings, residuals),
    )


def _usable_texts(texts: Texts, settings: RaterSettings, cues: Cues) -> Texts:
    if not settings.subjective_only:
        return texts
    return Texts.join(chunk.keep(cues.subjective_tokens(chunk)) for _, chunk in texts.chunks())


def _usable_ratings(reviews: Reviews, settings: RaterSettings) -> np.ndarray:
    return np.full(reviews.texts.n_docs, np.nan) if settings.unsupervised else reviews.ratings


def _choose_scale(
    texts: Texts, ratings: np.ndarray, settings: RaterSettings, cues: Cues
) -> tuple[np.ndarray, np.ndarray]:
    """The ratings that the head predicts, and those that JAST's levels stand for."""
    if not (cues.kinds(texts.types) < SYMBOL).any():
        raise InputError("there are no reviews with words to train on")
    if settings.unsupervised:
        if not cues.scores(texts.types).any() or texts.n_docs < 2:
            raise InputError("training without ratings needs two or more reviews, and a lexicon with words of theirs")
        values = scale_values(np.zeros(0), settings.scale or [0, 1])
        return values, choose_levels(values, settings.n_levels)
    rated = ratings[~np.isnan(ratings)]
    if not len(rated):
        raise InputError("no review has a rating; to learn from a lexicon instead, train with unsupervised = true")
    values = scale_values(rated, settings.scale)
    if rated.min() == rated.max():
        raise InputError(f"every rating is {rated[0]:g}, and training needs at least two different ones")
    return values, choose_levels(rated, settings.n_levels)


def _encode(texts: Texts, vocabulary: Vocabulary, cues: Cues) -> np.ndarray:
    return np.concatenate([vocabulary.encode(chunk, cues.mark(chunk)) for _, chunk in texts.chunks()])


def _head_sample(candidates: np.ndarray, lengths: np.ndarray, ratings: np.ndarray, n_tokens: int) -> np.ndarray:
    """The first of the candidates, up to `n_tokens`, and always the lowest and the highest rated."""
    n_docs = max(np.searchsorted(np.cumsum(lengths[candidates]), n_tokens, "right"), 2)
    return np.union1d(candidates[:n_docs], candidates[[ratings[candidates].argmin(), ratings[candidates].argmax()]])


def _read_out_of_fold(
    texts: Texts, cues: Cues, corpus: Corpus, folds: np.ndarray, without_fold: Callable[[int], Posterior], n_topics: int
) -> tuple[np.ndarray, Mentions]:
    """Read each review by a model that never saw its fold's ratings."""
    signals = np.zeros((len(SIGNALS), texts.n_docs))
    mentions = Mentions(*np.zeros((2, texts.n_docs, n_topics), np.float32))
    for fold in track(range(JAST_FOLDS), "Cross-validating", unit="folds"):
        posterior = without_fold(fold)
        named = named_topics(posterior)
        for docs, chunk in texts.chunks(np.flatnonzero(folds == fold)):
            marks, part = cues.mark(chunk), corpus.select(docs)
            reading = posterior.read(part.words, part.starts, part.authors)
            signals[:, docs] = sum_by_doc(token_signals(chunk, marks, reading).T, chunk.starts).T
            topics = discussed_topics(reading.tokens.topics, named[part.words], marks.docs)
            mentions.counts[docs], mentions.sentiments[docs] = find_mentions(topics, marks, reading, n_topics)
    return signals, mentions
