import numpy as np
import pytest
from scipy.sparse import csr_array

from spacy_authorsent.pdw.corpus import Gold
from spacy_authorsent.pdw.features import BagOfWords, DocumentWeights
from spacy_authorsent.pdw.folds import deal_folds
from spacy_authorsent.pdw.shards import LocalEngine
from spacy_authorsent.pdw.training import train_profiler
from spacy_authorsent.pdw.views import Wording

BOW = {"representation": "bow", "first_order": False, "term_weights": ["authorsent.TfRf.v1"]}


@pytest.mark.parametrize("seed", range(5))
def test_folds_keep_authors_whole_and_groups_even_in_any_order(seed):
    random = np.random.default_rng(seed)
    authors = random.integers(60, size=300)
    groups = np.where(random.random(300) < 0.1, -1, authors % 3)
    folds = deal_folds(authors.astype(str), groups, 5, seed)
    assert ((folds == -1) == (groups == -1)).all()
    placed = set(zip(authors[folds >= 0], folds[folds >= 0], strict=True))
    assert len(placed) == len({author for author, _ in placed})
    for group in range(3):
        assert np.ptp(np.bincount([fold for author, fold in placed if author % 3 == group], minlength=5)) <= 1
    order = random.permutation(300)
    assert (deal_folds(authors[order].astype(str), groups[order], 5, seed) == folds[order]).all()


@pytest.mark.parametrize(("representation", "config"), [(DocumentWeights, {}), (BagOfWords, BOW)])
def test_a_folds_labels_reach_no_feature_used_to_validate_it(
    invent, make_settings, make_corpus, representation, config
):
    settings, data = make_settings(**config), invent(45)
    corpus, gold = make_corpus(*data, settings)
    relabelled = Gold(np.where(gold.folds == 2, (gold.groups + 1) % 3, gold.groups), gold.folds)
    before = representation(corpus, "trait", gold, settings)
    after = representation(make_corpus(*data, settings, relabelled)[0], "trait", relabelled, settings)

    def changed(fold):
        return [
            bool((csr_array(old) != csr_array(new)).nnz)
            for old, new in zip(before.split(fold), after.split(fold), strict=True)
        ]

    assert changed(2) == [False, False]
    assert changed(0) == [True, True]


def test_the_classifier_learns_from_features_that_never_saw_their_own_label(invent, make_settings, make_corpus):
    settings, data = make_settings(), invent(45)
    corpus, gold = make_corpus(*data, settings)
    relabelled = Gold(np.where(np.arange(45) == 7, (gold.groups + 1) % 3, gold.groups), gold.folds)
    before, _ = DocumentWeights(corpus, "trait", gold, settings).whole()
    after, _ = DocumentWeights(make_corpus(*data, settings, relabelled)[0], "trait", relabelled, settings).whole()
    assert ((before == after).all(axis=1) == (gold.folds == gold.folds[7])).all()


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_give_chance_accuracy_and_confidence(invent, make_settings, seed):
    # Each author's quirk would give their label away, were their texts on both sides of a split.
    texts, authors, labels = invent(200, texts_each=3, signal=0.1, groups="ab", seed=seed)
    shuffled = np.random.default_rng(seed).permutation(labels[::3]).repeat(3).tolist()
    model, scores = train_profiler(texts, authors, {"trait": shuffled}, make_settings(), Wording(), LocalEngine())
    assert scores["trait"]["accuracy"] < 0.6
    new_texts, _, _ = invent(300, signal=0.1, groups="ab", seed=99)
    assert model.predict(new_texts)[0]["trait"].max(axis=1).mean() < 0.58


def test_true_labels_give_calibrated_probabilities(invent, make_settings):
    texts, authors, labels = invent(900, signal=0.03)
    model, scores = train_profiler(texts, authors, {"trait": labels}, make_settings(), Wording(), LocalEngine())
    new_texts, _, _ = invent(1500, signal=0.03, seed=1)
    probs = model.predict(new_texts)[0]["trait"]
    accuracy = np.mean(probs.argmax(axis=1) == np.arange(1500) % 3)
    assert accuracy > 0.7
    assert probs.max(axis=1).mean() == pytest.approx(accuracy, abs=0.05)
    assert scores["trait"]["accuracy"] == pytest.approx(accuracy, abs=0.05)
    short = model.predict([" ".join(text.split()[:4]) for text in new_texts])[0]["trait"]
    assert short.max(axis=1).mean() == pytest.approx(np.mean(short.argmax(axis=1) == np.arange(1500) % 3), abs=0.08)
