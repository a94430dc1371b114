"""Steering topics toward aspects, such as price or acting, and away from subjects, such as wipers or aliens."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from scipy import sparse

from spacy_authorsent.errors import SettingError
from spacy_authorsent.jast.coding import RARE_WORD, encode_authors, number_authors
from spacy_authorsent.jast.priors import CONTENT, FUNCTION, Hints
from spacy_authorsent.jast.start import is_frequent
from spacy_authorsent.jast.tables import Corpus
from spacy_authorsent.rating.cues import WORD, Cues
from spacy_authorsent.rating.settings import RaterSettings
from spacy_authorsent.rating.vocabulary import Vocabulary

Seeds = Mapping[str, Sequence[str]]
CLEAR_SENTIMENT = 0.35
# Words as common as "film" in film reviews would head every topic.
GENERIC_SHARE, GENERIC_COUNT = 0.0018, 500
# An aspect's coverage is the share of its seeds that each make up `COMMON_SHARE` of all tokens.
COMMON_SHARE, LEAST_COVERAGE, NEARLY_BEST = 8e-5, 0.2, 0.8
SEEDED_SHARE_OF_TOPICS = 0.75
# A subject is a word that, once used, comes back in the same review this much more than by chance,
SUBJECT_REPEATS = 0.15
# or one that keeps to some items. The ratio tells with many products, the excess with a few categories.
ITEM_RATIO, ITEM_EXCESS = 4, 0.25


def word_hints(
    settings: RaterSettings,
    vocabulary: Vocabulary,
    cues: Cues,
    corpus: Corpus,
    items: Sequence[Hashable],
    seeds: Seeds,
) -> Hints:
    """Seeded topics come first, in the order of `seeds`."""
    uses = sparse.csr_array(
        (np.ones(len(corpus.words), np.int32), corpus.words.copy(), corpus.starts.copy()),
        (corpus.n_docs, len(vocabulary)),
    )
    uses.sum_duplicates()
    hints, words = Hints.blank(len(vocabulary)), slice(1, 1 + len(vocabulary.words))
    is_content = cues.kinds(vocabulary.words) == WORD
    scores = cues.scores(vocabulary.words) * np.where(vocabulary.negated, -1, 1)
    hints.polarity[words] = np.sign(scores) * (np.abs(scores) >= CLEAR_SENTIMENT) * is_content
    if settings.topic_words != "all":
        if not cues.stop_words:
            is_content &= ~is_frequent(uses.sum(axis=0))[words]
        is_content &= np.array([any(map(str.isalpha, word)) for word in vocabulary.words], bool)
        hints.role[:] = CONTENT
        hints.role[words] = np.where(is_content, CONTENT, FUNCTION)
    if settings.topic_words == "aspects":
        hints.role[(_repeats_within_reviews(uses) > SUBJECT_REPEATS) | _belongs_to_items(uses, items)] = FUNCTION
        hints.role[uses.sum(axis=0) > max(GENERIC_SHARE * len(corpus.words), GENERIC_COUNT)] = FUNCTION
    hints.role[RARE_WORD] = FUNCTION

    rows = _seed_rows(vocabulary, seeds)
    if len(rows) > settings.n_topics:
        raise SettingError(f"aspect_seeds has {len(rows)} aspects, more than n_topics = {settings.n_topics}")
    for topic, (name, seed_rows) in reversed(list(enumerate(rows.items()))):
        if not seed_rows:
            raise SettingError(f"the training reviews hardly use any seed word of the aspect {name!r}")
        hints.seed_topic[seed_rows] = topic
    hints.polarity[words.stop :] = np.sign(hints.polarity[np.array(vocabulary.pair_rows)].sum(axis=0))
    return hints


def discussed_aspects(domains: Sequence[Seeds], vocabulary: Vocabulary, corpus: Corpus, n_topics: int) -> Seeds:
    """From the domains that fit the reviews best, the aspects that they discuss.

    Going by single aspects would not do: film reviews say "works", "easy" and "looks" often enough.
    """
    is_common = np.bincount(corpus.words, minlength=len(vocabulary)) >= COMMON_SHARE * len(corpus.words)
    coverages = [
        {name: is_common[rows].sum() / len(seeds[name]) for name, rows in _seed_rows(vocabulary, seeds).items()}
        for seeds in domains
    ]
    fits = [np.mean(list(coverage.values())) for coverage in coverages]
    found = [
        (share, name, seeds[name])
        for seeds, coverage, fit in zip(domains, coverages, fits, strict=True)
        for name, share in coverage.items()
        if fit >= max(NEARLY_BEST * max(fits), LEAST_COVERAGE) and share >= LEAST_COVERAGE
    ]
    return {name: words for _, name, words in sorted(found, reverse=True)[: int(SEEDED_SHARE_OF_TOPICS * n_topics)]}


def _repeats_within_reviews(uses: sparse.csr_array) -> np.ndarray:
    """For each word, the share of its uses that repeat it within a review, beyond what chance gives."""
    totals, in_reviews = uses.sum(axis=0), np.bincount(uses.indices, minlength=uses.shape[1])
    lengths = np.quantile(uses.sum(axis=1), (np.arange(32) + 0.5) / 32)
    chances = -np.expm1(-np.outer(totals, lengths / max(lengths.sum() / 32 * uses.shape[0], 1)))
    return 1 - (in_reviews + 1) / (uses.shape[0] * chances.mean(axis=1) + 1)


def _belongs_to_items(uses: sparse.csr_array, items: Sequence[Hashable]) -> np.ndarray:
    """Whether two reviews that use a word are about one item far more often than any two reviews are."""
    numbers = encode_authors(items, number_authors(items))
    known = np.flatnonzero(numbers >= 0)
    if not len(known):
        return np.zeros(uses.shape[1], bool)
    membership = sparse.csr_array((np.ones(len(known)), (numbers[known], known)), (numbers.max() + 1, len(items)))
    reviews = membership @ (uses > 0)
    totals, chance = reviews.sum(axis=0), ((membership.sum(axis=1) / len(known)) ** 2).sum()
    same_item = ((reviews * reviews).sum(axis=0) - totals) / np.maximum(totals * (totals - 1), 1)
    return same_item > min(ITEM_RATIO * chance, chance + ITEM_EXCESS * (1 - chance))


def _seed_rows(vocabulary: Vocabulary, seeds: Seeds) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, word in enumerate(vocabulary.words, 1):
        rows.setdefault(word, []).append(row)
    return {name: [row for word in words for row in rows.get(word.lower(), ())] for name, words in seeds.items()}
