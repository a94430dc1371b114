import pkgutil
import random
from collections import Counter

import numpy as np
import pytest
import snowballstemmer
import spacy.lang
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

from spacy_authorsent.errors import SettingError
from spacy_authorsent.lang.stems import ALGORITHMS
from spacy_authorsent.pdw.views import TermCounter, View, Wording
from spacy_authorsent.pdw.vocabulary import Frequencies, TermIndex, inverse_frequency, tf_idf

ENGLISH = Wording("en", frozenset({"the", "i", "don't", "were"}))


def terms(texts, view, wording=ENGLISH):
    counted = TermCounter(texts, wording).count(view)
    offsets, ids, counts, keys, *_ = counted.ngrams
    names = counted.spell(np.arange(len(keys)))
    assert len(set(names)) == len(names)
    return [{names[ids[entry]]: counts[entry] for entry in range(*offsets[row : row + 2])} for row in range(len(texts))]


@pytest.mark.parametrize("seed", range(8))
def test_ngram_counts_equal_a_plain_count(seed):
    choose = random.Random(seed)
    texts = ["".join(choose.choices("ab \0é好😀\ud800", k=choose.choice([0, 1, 3, 40, 900]))) for _ in range(12)]
    shortest = choose.randint(1, 4)
    longest = choose.randint(shortest, 8)
    sizes = range(shortest, longest + 1)
    expected = [Counter(text[i : i + n] for n in sizes for i in range(len(text) - n + 1)) for text in texts]
    assert terms(texts, View("character", shortest, longest)) == expected


def test_no_texts_and_no_terms():
    assert terms([], View("word")) == terms([], View("character")) == []
    assert terms(["", "the"], View("stem")) == [{}, {}]


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        (View("word"), {"the": 2, "ponies": 1, ",": 1, "don't": 1, "running": 1, "42": 1, "usa": 1, "!": 2}),
        (View("stem", 1, 2), {"poni": 1, "run": 1, "usa": 1, "poni run": 1, "run usa": 1}),
        (
            View("style"),
            {"The": 1, "<Word>": 1, ",": 1, "don’t": 1, "the": 1, "<word>": 1, "<number>": 1, "<WORD>": 1, "!": 2},
        ),
    ],
)
def test_units(view, expected):
    assert terms(["The Ponies, don’t the running 42 USA!!"], view) == [expected]


def test_other_scripts_and_languages():
    assert terms(["हिन्दी 很好ok"], View("word")) == [{"हिन्दी": 1, "很": 1, "好": 1, "ok": 1}]
    assert terms(["corriendo"], View("stem"), Wording("es")) == [{"corr": 1}]
    assert terms(["running"], View("stem"), Wording("xx")) == [{"running": 1}]


def test_ngrams_do_not_cross_documents():
    assert terms(["a b", "c"], View("word", 2, 2)) == [{"a b": 1}, {}]


def test_the_most_frequent_shared_terms_are_chosen_from_merged_shards():
    shards = [["a a a b c", "spam spam spam spam spam"], ["a b b c", "d"]]
    counted = [TermCounter(texts, ENGLISH).count(View("word")).ngrams for texts in shards]
    merged = Frequencies.of(counted[0]).merge(Frequencies.of(counted[1]))
    assert merged.most_frequent(10).occurrences.tolist() == [4, 3, 2]
    index = TermIndex(merged.most_frequent(2).keys)
    assert index.count_matrix(counted[1]).toarray().tolist() == [[1, 2], [0, 0]]


def test_normalised_tf_idf_equals_scikit_learns():
    counts = np.random.default_rng(0).poisson(0.7, (20, 9)).astype(float)
    counts[[0, 7, -1]] = 0
    idf = inverse_frequency((counts > 0).sum(axis=0), len(counts), smooth=True)
    expected = TfidfTransformer().fit_transform(np.log1p(counts)).toarray()
    np.testing.assert_allclose(tf_idf(csr_array(counts), idf, normalize=True).toarray(), expected)


@pytest.mark.parametrize(
    "setting",
    [
        {},
        {"unit": "line"},
        {"unit": "word", "size": 2},
        {"unit": "word", "longest": 9},
        {"unit": "word", "shortest": 2},
    ],
)
def test_bad_views_are_refused(setting):
    with pytest.raises(SettingError, match="view"):
        View.from_setting(setting)


def test_every_listed_stemmer_exists():
    assert set(ALGORITHMS.values()) <= set(snowballstemmer.algorithms())


def test_every_spacy_language_that_pystemmer_knows_is_listed():
    stemmers = pytest.importorskip("Stemmer")
    for language in pkgutil.iter_modules(spacy.lang.__path__):
        if language.name not in ALGORITHMS:
            with pytest.raises(KeyError):
                stemmers.Stemmer(language.name)
