"""Ridge regression, and the JAST paper's three baselines (its section 4.3)."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import OneHotEncoder
from spacy.training import Example

from benchmarks.rating.corpora import Corpus, Outcome, authors_of, gold_ratings, inputs, token_lists
from spacy_authorsent.jast import JAST
from spacy_authorsent.jast.tables import NEGATIVE, NO_TOPIC, POSITIVE
from spacy_authorsent.lang.sentiment import aspect_domains, word_lists
from spacy_authorsent.rating.aspects import clause_topics, sum_by_topic
from spacy_authorsent.rating.cues import Cues, Marks

Examples = Sequence[Example]
Lexicon = Mapping[str, float]


def _nearest(train: Examples, test: Examples, expected: np.ndarray) -> Outcome:
    values = np.unique(gold_ratings(train))
    nearest = values[np.abs(expected[:, None] - values).argmin(axis=1)]
    return Outcome(gold_ratings(test), nearest, np.clip(expected, values[0], values[-1]))


def _from_positive_share(train: Examples, test: Examples, positive: np.ndarray, negative: np.ndarray) -> Outcome:
    """Ratings in proportion to the positive share; only the scale's two ends are read from `train`."""
    low, high = gold_ratings(train).min(), gold_ratings(train).max()
    return _nearest(train, test, low + (high - low) * (positive + 1e-6) / (positive + negative + 2e-6))


def _author_columns(train: Examples, test: Examples) -> sparse.csr_array:
    encoder = OneHotEncoder(handle_unknown="ignore").fit(np.c_[authors_of(train)])
    return sparse.csr_array(encoder.transform(np.c_[authors_of([*train, *test])]))


def _regress(features: sparse.csr_array, train: Examples, test: Examples) -> Outcome:
    """The penalty is the one that does best on every fifth training review."""
    seen, ratings, held_out = features[: len(train)], gold_ratings(train), np.arange(len(train)) % 5 == 0

    def fit_quality(penalty: float) -> float:
        return Ridge(alpha=penalty).fit(seen[~held_out], ratings[~held_out]).score(seen[held_out], ratings[held_out])

    model = Ridge(alpha=max((0.03, 0.1, 0.3, 1, 3, 10), key=fit_quality)).fit(seen, ratings)
    return _nearest(train, test, model.predict(features[len(train) :]))


def ridge(train: Examples, test: Examples) -> Outcome:
    """On TF-IDF of word unigrams and bigrams, and the author's id."""
    vectorizer, texts = (
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        [e.text for e in (*train, *test)],
    )
    words = sparse.vstack([vectorizer.fit_transform(texts[: len(train)]), vectorizer.transform(texts[len(train) :])])
    return _regress(sparse.hstack([words, _author_columns(train, test)], format="csr"), train, test)


def _mark(corpus: Corpus, examples: Examples, lexicon: Lexicon) -> tuple[Marks, list[str]]:
    texts, _ = corpus.component().reader.read(inputs(examples))
    marks = Cues(dict(lexicon), [], word_lists("en")["negators"], [], []).mark(texts)
    return marks, [texts.types[token] for token in texts.tokens.tolist()]


def lexical(corpus: Corpus, lexicon: Lexicon) -> Outcome:
    """The majority of the lexicon's words, with negation."""
    marks, _ = _mark(corpus, corpus.test, lexicon)
    counts = (np.bincount(marks.docs, sign * marks.sentiment > 0, len(corpus.test)) for sign in (1, -1))
    return _from_positive_share(corpus.train, corpus.test, *counts)


def jst(corpus: Corpus, lexicon: Lexicon, n_topics: int) -> Outcome:
    """Lin and He's model is JAST with one author a review, one rating and no hidden Markov model.

    As in their paper it sees the test reviews, without stop words, and reads each one's label shares.
    """
    stop_words = corpus.nlp.Defaults.stop_words
    reviews = [
        [w for w in words if w.isalpha() and w not in stop_words] for words in token_lists(corpus.test + corpus.train)
    ]
    model = JAST(lexicon=lexicon, n_topics=n_topics, n_classes=2, run_length=1, n_levels=1, priors="paper")
    model.fit(reviews, range(len(reviews)))
    _, _, labels, _ = model.posterior_.author_tables(np.arange(len(corpus.test)), 0)
    counts = labels.sum(axis=(1, 3))
    return _from_positive_share(corpus.train, corpus.test, counts[:, POSITIVE], counts[:, NEGATIVE])


def facet_regression(corpus: Corpus, lexicon: Lexicon, domain: str, *, by_author: bool) -> Outcome:
    """Regress ratings on the lexicon's sentiment about each seed facet.

    A word is about the nearest seed in its clause, where the original uses a dependency parse.
    """
    seeds, examples = aspect_domains("en")[domain], corpus.train + corpus.test
    facet_of = {word: facet for facet, words in enumerate(seeds.values()) for word in words}
    marks, words = _mark(corpus, examples, lexicon)
    facets = clause_topics(np.array([facet_of.get(word, NO_TOPIC) for word in words]), marks.clauses)
    where = (np.where(facets == NO_TOPIC, len(seeds), facets), marks.docs, (len(examples), len(seeds) + 1))
    signs = np.sign(marks.sentiment)
    opinions = sum_by_topic(signs, *where) / (sum_by_topic(np.abs(signs), *where) + 1)
    columns = [sparse.csr_array(opinions)]
    if by_author:
        authors = _author_columns(corpus.train, corpus.test)
        columns += [authors, *(authors * (0.3 * facet[:, None]) for facet in opinions.T)]
    return _regress(sparse.hstack(columns, format="csr"), corpus.train, corpus.test)
