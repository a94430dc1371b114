import numpy as np
import pytest

from spacy_authorsent.jast.priors import CONTENT, FUNCTION
from spacy_authorsent.jast.tables import Corpus
from spacy_authorsent.rating.aspects import clause_topics
from spacy_authorsent.rating.hints import discussed_aspects, word_hints
from spacy_authorsent.rating.ngrams import TRIGRAM, KeyTable, find_ngrams, spread_over_tokens
from spacy_authorsent.rating.settings import RaterSettings
from spacy_authorsent.rating.texts import Texts
from spacy_authorsent.rating.vocabulary import Vocabulary


@pytest.mark.parametrize(
    ("reviews", "sentiments"),
    [
        (["not very good"], [-0.7]),
        (["no bad"], [0.7]),
        (["not cheap , good"], [1]),
        (["not cheap but good"], [1]),
        (["not a b c d good"], [1]),
        (["it is not", "good"], [1]),
    ],
)
def test_negation_reaches_four_tokens_within_its_clause(cues, as_texts, reviews, sentiments):
    found = cues.mark(as_texts(reviews)).sentiment
    assert found[found != 0] == pytest.approx(sentiments)


def test_contrast_shifts_emphasis_within_its_sentence(cues, as_texts):
    marks = cues.mark(as_texts(["good . good but bad . bad", "although bad , good"]))
    assert marks.emphasis.tolist() == [1, 1, 0.5, 1.3, 1.3, 1.3, 1, 0.5, 0.5, 0.5, 1]


def test_the_subjectivity_filter_keeps_sentences_with_lexicon_words(cues, as_texts):
    texts = as_texts(["a b . it is good . c", "", "d e"])
    kept = texts.keep(cues.subjective_tokens(texts))

    assert [kept.types[token] for token in kept.tokens] == ["it", "is", "good", ".", "d", "e"]
    assert kept.lengths.tolist() == [4, 0, 2]


def test_chunks_join_back_into_the_same_reviews(as_texts, monkeypatch):
    monkeypatch.setattr("spacy_authorsent.rating.texts.TOKENS_AT_ONCE", 4)
    texts = as_texts(["a b", "", "c a d e f g", "b", "h"])
    chunks = [chunk for _, chunk in texts.chunks()]
    joined = Texts.join(chunks)

    assert len(chunks) > 2
    assert [joined.types[t] for t in joined.tokens] == [texts.types[t] for t in texts.tokens]
    assert joined.starts.tolist() == texts.starts.tolist()


def test_an_ngram_counts_once_and_is_shared_among_its_tokens(cues, as_texts):
    texts = as_texts(["a b a b", "a"])
    marks = cues.mark(texts)
    (ngrams, shares), amounts = find_ngrams(texts, marks), np.empty(5)
    only_last_trigram = np.zeros((5, 5))
    only_last_trigram[TRIGRAM, 3] = 3

    assert np.bincount(ngrams.entries.ravel(), shares.ravel())[: ngrams.starts[1]] == pytest.approx(1 / 3)
    assert np.diff(ngrams.starts).tolist() == [2 + 2 + 3 + 4 + 4, 5]
    assert ngrams.keys[ngrams.entries[0, 0]] == ngrams.keys[ngrams.entries[0, 4]]
    spread_over_tokens(only_last_trigram, marks.indices, amounts)
    assert amounts == pytest.approx([0, 1, 1, 1, 0])
    spread_over_tokens(np.ones((5, 5)), marks.indices, amounts)
    assert (amounts[:4].sum(), amounts[4]) == pytest.approx((20, 5))


def test_keys_are_found_as_by_a_dict():
    rng = np.random.default_rng(0)
    keys = np.unique(np.r_[rng.integers(2**32, size=5000), 0, 1, 2, 2**32 - 1]).astype(np.uint32)
    wanted = np.r_[keys[::-1], keys + np.uint32(1)]
    places = {key: place for place, key in enumerate(keys.tolist())}

    assert KeyTable.of(keys).find(wanted).tolist() == [places.get(key, len(keys)) for key in wanted.tolist()]


def test_negated_words_and_collocations_are_words_of_their_own(cues, as_texts):
    texts = as_texts(["the special effects is not good", "good"] * 12)
    vocabulary = Vocabulary.learn(texts, cues, RaterSettings(bigrams=True))
    names = vocabulary.names(cues)

    found = [names[word] for word in vocabulary.encode(texts, cues.mark(texts))[:7]]
    assert found == ["the", "special", "special effects", "is", "not", "not good", "good"]


def test_function_words_join_the_nearest_topic_in_their_clause():
    topics, clauses = np.array([-1, 4, -1, 2, -1, -1, -1, 7]), np.array([0, 0, 0, 0, 0, 1, 2, 2])
    assert clause_topics(topics, clauses).tolist() == [4, 4, 2, 2, 2, -1, 7, 7]


def encode(texts, cues):
    vocabulary = Vocabulary.learn(texts, cues, RaterSettings())
    nobody = np.full(texts.n_docs, -1)
    return vocabulary, Corpus(vocabulary.encode(texts, cues.mark(texts)), texts.starts, nobody, nobody)


@pytest.mark.parametrize("with_items", [False, True])
def test_subjects_are_kept_out_of_topics(cues, as_texts, with_items):
    reviews = [
        f"the {'wiper wiper wiper' if n % 20 == 0 else 'the the the'} {'wax' if n % 10 == 1 else 'it'} "
        f"{'price' if n // 10 % 10 == 0 else 'is'}"
        for n in range(100)
    ]
    vocabulary, corpus = encode(as_texts(reviews), cues)
    items = [n % 10 if with_items else None for n in range(100)]
    hints = word_hints(RaterSettings(), vocabulary, cues, corpus, items, {})
    roles = dict(zip(vocabulary.names(cues), hints.role, strict=True))

    assert (roles["wiper"], roles["price"]) == (FUNCTION, CONTENT)
    assert roles["wax"] == (FUNCTION if with_items else CONTENT)


def test_aspects_come_from_the_domain_that_fits(cues, as_texts):
    film = {"story": ["plot", "twist"], "acting": ["cast", "actor"], "music": ["song"]}
    goods = {"ease": ["easy", "simple"], "price": ["price"], "fit": ["size"]}
    vocabulary, corpus = encode(as_texts(["plot twist cast actor easy"] * 3), cues)

    assert set(discussed_aspects([goods, film], vocabulary, corpus, 20)) == {"story", "acting"}
