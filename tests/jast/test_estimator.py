import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from spacy_authorsent.errors import InputError, NotTrainedError, SettingError
from spacy_authorsent.jast import JAST
from spacy_authorsent.jast.coding import choose_levels
from spacy_authorsent.jast.rules import by_paper, lexical_choice
from spacy_authorsent.jast.selection import choose_sizes


@pytest.fixture(scope="module")
def model(planted):
    function_words = [f"function{word_class}_{i}" for word_class in (2, 3) for i in range(3)]
    return JAST(lexicon=planted.lexicon, function_words=function_words, **planted.settings | {"n_iter": 300}).fit(
        *planted.train
    )


def test_planted_topics_and_author_preferences_are_recovered(model, planted):
    counts, overlap = model.posterior_.topic_word_counts.sum(axis=1), np.zeros((4, 4))
    for word, row in model.vocabulary_.items():
        if word.startswith("topic"):
            overlap[int(word[5])] += counts[row]
    _, found = linear_sum_assignment(overlap, maximize=True)
    _, _, labels, _ = model.posterior_.author_tables(np.arange(12), 0)
    interests = labels.sum(axis=(1, 2))[:, found]

    assert overlap[range(4), found].sum() > 0.9 * sum(
        word.startswith("topic") for text in planted.train[0] for word in text
    )
    assert interests / interests.sum(axis=1, keepdims=True) == pytest.approx(planted.interests, abs=0.1)
    assert sum(word.startswith("topic2_good") for word in model.top_words(found[2], label=2, n_words=8)) >= 6


def test_knowing_the_author_lowers_perplexity(model, planted):
    texts, authors, _ = planted.test
    assert 1 < model.perplexity(texts, authors) < model.perplexity(texts) < len(model.vocabulary_) / 2


@pytest.mark.parametrize("rated", [slice(0), slice(40), slice(None)], ids=["none", "some", "all"])
def test_ratings_are_learned_from_any_share_of_them(planted, rated):
    texts, authors, all_ratings = planted.train
    ratings = [None] * len(texts)
    ratings[rated] = all_ratings[rated]
    model = JAST(lexicon=planted.lexicon, **planted.settings).fit(texts, authors, ratings)

    assert np.mean((model.predict(*planted.test[:2]) > 0.5) == planted.test[2]) > 0.85


def test_flipping_the_lexicon_flips_the_sentiment(planted):
    flipped = {word: -score for word, score in planted.lexicon.items()}
    model = JAST(lexicon=flipped, **planted.settings).fit(*planted.train[:2])

    assert np.mean((model.predict(*planted.test[:2]) > 0.5) == planted.test[2]) < 0.1


def test_the_seed_fixes_the_model_for_any_thread_count(planted, same_model):
    one, *more = (JAST(n_threads=n, **planted.settings).fit(*planted.train) for n in (1, 2, 3, 9))

    assert all(same_model(one, other) for other in more)
    assert not same_model(one, JAST(seed=1, **planted.settings).fit(*planted.train))
    assert (one.n_tokens_, one.n_iter_) == (360 * 60, 60)
    assert one.posterior_.word_counts[:-1].sum() == one.n_tokens_


def test_blocks_barely_change_perplexity(planted):
    exact, blocked = (JAST(n_blocks=n, **planted.settings | {"n_topics": 8}).fit(*planted.train) for n in (1, 12))

    assert blocked.perplexity(*planted.test[:2]) == pytest.approx(exact.perplexity(*planted.test[:2]), rel=0.05)


@pytest.mark.parametrize(
    "settings", [{}, {"n_topics": 1, "n_classes": 2}, {"priors": "paper", "tilt": 0}, {"run_length": 1}]
)
def test_odd_corpora_give_finite_answers(settings):
    texts = [[], ["a"], ["a"] * 500, [], ["b", "a"]]
    model = JAST(n_iter=7, lexicon={"b": 1}, **settings).fit(texts, ["x", None, "y", None, None], [1, None, 5, 3, 1])

    assert np.isfinite(model.perplexity([["a", "unseen"], []], ["x", "stranger"]))
    assert model.predict_proba([[], ["b"]]).sum(axis=1) == pytest.approx(1)


def test_unknown_authors_are_not_one_author(planted):
    model = JAST(**planted.settings | {"n_iter": 2}).fit(planted.train[0], [None, "", np.nan] * 120)

    assert model.authors_ == {}
    assert len(model.posterior_.authors.cells) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[]],), "no tokens"),
        ((["a text"],), "list of tokens"),
        (([["a"]], ["x", "y"]), "1 reviews but 2 authors"),
        (([["a"]], ["x"], ["high"]), "number or None"),
        (([["a"]], ["x"], [np.inf]), "finite"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        JAST().fit(*arguments)


@pytest.mark.parametrize(
    "settings", [{"n_topics": 0}, {"n_topics": 10**6}, {"n_classes": 1}, {"n_iter": 2.5}, {"priors": "flat"}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(SettingError, match=next(iter(settings))):
        JAST(**settings)


def test_an_untrained_model_says_so():
    with pytest.raises(NotTrainedError):
        JAST().perplexity([["a"]])
    with pytest.raises(NotTrainedError):
        JAST().top_words(0)


def test_many_ratings_are_binned_into_ordered_levels():
    assert choose_levels(np.array([5.0, 1, 5, 3]), 5).tolist() == [1, 3, 5]
    assert choose_levels(np.arange(100.0), 4) == pytest.approx([12, 37, 62, 87], abs=1)
    assert len(choose_levels(np.r_[np.full(1000, 10.0), np.arange(10.0)], 5)) == 5


def test_the_papers_rule_sums_each_topic_label_toward_the_rating_that_likes_it_most(model):
    words, author = ["topic0_good0", "topic0_good1", "topic1_bad0"], np.int32([0])
    reading, voice = model.read([words], ["author0"]), model.posterior_.voices(author)
    first, _, second = reading.tokens.topics
    good = voice.topics[0, 1, first] * voice.labels[0, 1, 2, first]
    bad = voice.topics[0, 0, second] * voice.labels[0, 0, 0, second]

    found = by_paper(model.posterior_, reading, np.array([0, 3]), author)
    assert found[0] == pytest.approx(np.array([bad, good]) / (bad + good))


def test_the_lexicon_breaks_only_near_ties():
    probabilities = np.array([[0.1, 0.46, 0.44], [0.1, 0.44, 0.46], [0.1, 0.7, 0.2], [0.1, 0.46, 0.44]])
    is_close, choices = lexical_choice(probabilities, np.array([2, -1, 5, 0]), margin=0.05)

    assert is_close.tolist() == [True, True, False, False]
    assert choices[:2].tolist() == [2, 1]


def test_perplexity_prefers_the_planted_sizes_to_smaller_ones(planted):
    choice = choose_sizes(*planted.train, n_topics=[1, 4], n_classes=[2, 4], n_iter=60)

    assert (choice.n_topics, choice.n_classes) == (4, 4)
    assert set(choice.perplexities) == {(1, 4), (4, 4), (4, 2)}
