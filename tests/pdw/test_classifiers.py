import numpy as np
import pytest
from scipy.sparse import csr_array, hstack
from scipy.special import log_softmax, softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from spacy_authorsent.errors import ModelError
from spacy_authorsent.pdw import ridge
from spacy_authorsent.pdw.classifiers import Scaling, calibrate, fit_logistic, fit_naive_bayes
from spacy_authorsent.pdw.forest import Forest
from spacy_authorsent.pdw.scores import NO_LABEL, trait_scores

RANDOM = np.random.default_rng(0)
GROUPS = RANDOM.integers(3, size=150)
FEATURES = (RANDOM.normal(size=(150, 6)) + GROUPS[:, None] * [1, -1, 0.5, 0, 0, 0]).astype(np.float32)


@pytest.mark.parametrize("as_matrix", [np.asarray, csr_array])
def test_forest_arrays_vote_as_scikit_learn_does(as_matrix):
    fitted = RandomForestClassifier(10, random_state=0).fit(FEATURES[:100], GROUPS[:100] + 1)
    forest = Forest.from_state(Forest.from_scikit_learn(fitted, 4)._asdict(), 6, 4)
    expected = np.pad(fitted.predict_proba(FEATURES[100:]), [(0, 0), (1, 0)])
    np.testing.assert_allclose(forest.vote(as_matrix(FEATURES[100:])), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "value"), [("children", 0), ("children", -2), ("children", 10**6), ("features", 6), ("roots", -1)]
)
def test_a_forest_that_could_loop_or_stray_is_refused(name, value):
    state = Forest.from_scikit_learn(RandomForestClassifier(2, random_state=0).fit(FEATURES, GROUPS), 3)._asdict()
    state[name][0] = value
    with pytest.raises(ModelError, match="forest"):
        Forest.from_state(state, 6, 3)


@pytest.mark.parametrize("scale", [1e-4, 10.0])
def test_naive_bayes_takes_negative_and_tiny_features(scale):
    features = FEATURES.astype(float) * scale
    shifted = features - features.min(axis=0)
    if scale < 1:
        shifted *= 100 / shifted.sum(axis=1).mean()
    expected = MultinomialNB().fit(shifted, GROUPS).predict_log_proba(shifted)
    np.testing.assert_allclose(
        log_softmax(fit_naive_bayes(features, GROUPS, 3).scores(features), 1), expected, atol=1e-4
    )


@pytest.mark.parametrize("groups", [GROUPS, GROUPS // 2, GROUPS // 2 * 2])
def test_logistic_arrays_score_as_scikit_learn_does(groups):
    expected = make_pipeline(StandardScaler(), LogisticRegression(C=0.3)).fit(FEATURES, groups)
    probs = softmax(
        fit_logistic(FEATURES, groups, 3, Scaling(np.zeros(6, bool), np.zeros(6)), 0.3).scores(FEATURES), axis=1
    )
    np.testing.assert_allclose(probs[:, expected.classes_], expected.predict_proba(FEATURES), atol=3e-3)


@pytest.mark.parametrize("sharpness", [0.0, 0.1, 2.0])
def test_calibration_recovers_a_planted_sharpness(sharpness):
    random = np.random.default_rng(1)
    scores = random.normal(size=(20_000, 3))
    groups = (sharpness * scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    assert calibrate(scores, groups, np.ones(len(groups)))[0].sharpness == pytest.approx(sharpness, rel=0.05, abs=0.02)


def test_ridge_converges_to_the_closed_form(invent, make_settings, make_corpus, monkeypatch):
    monkeypatch.setattr(ridge, "STEPS", 60)
    texts, authors, labels = invent(40)
    corpus, gold = make_corpus(
        texts, authors, [None, *labels[1:]], make_settings(views=[{"unit": "word"}, {"unit": "character"}])
    )
    rows = hstack(corpus.reader.read(texts)).toarray().astype(float)
    rows -= rows.mean(axis=0)
    trains_on = np.array([[0, 1], [1, 1], [1, 0], [1, 0], [1, 1]], np.float32)
    targets = np.array([[1, -1], [-0.5, 0], [-0.5, 1]], np.float32)
    variances = RANDOM.uniform(0.1, 9, (rows.shape[1], 2)).astype(np.float32)
    found = ridge.fit_ridge(corpus, "trait", ridge.Columns(trains_on, targets), variances)
    for column in range(2):
        seen = (gold.folds >= 0) & (trains_on[gold.folds, column] == 1)
        normal = rows[seen].T @ rows[seen] + np.diag(ridge.PENALTY / variances[:, column])
        expected = np.linalg.solve(normal, rows[seen].T @ targets[gold.groups[seen], column])
        np.testing.assert_allclose(found[:, column], expected, atol=1e-5)


def test_scores_equal_scikit_learns_and_an_abstention_is_wrong():
    guesses = np.random.default_rng(2).integers(5, size=150)
    scores = trait_scores(GROUPS.tolist(), [None if guess == 4 else guess for guess in guesses.tolist()])
    assert scores["accuracy"] == np.mean(guesses == GROUPS)
    assert scores["macro_f"] == pytest.approx(f1_score(GROUPS, guesses, labels=range(4), average="macro"))
    assert list(scores["confusion"]["0"]) == ["0", "1", "2", "3", NO_LABEL]
    assert [list(row.values()) for row in scores["confusion"].values()] == confusion_matrix(GROUPS, guesses)[
        :4
    ].tolist()
