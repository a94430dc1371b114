from math import log

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from spacy_authorsent.pdw.transformer import PDWTransformer
from spacy_authorsent.pdw.weights import log_ratio, term_frequency

OUT_OF_FOLD = "fit_transform works out of fold, so it differs from fit and then transform"


def inapplicable(transformer):
    names = ["check_transformer_general", "check_transformer_data_not_an_array"]
    return dict.fromkeys(names, OUT_OF_FOLD) if transformer.representation == "pdw" else {}


@parametrize_with_checks([PDWTransformer(), PDWTransformer(representation="bow")], expected_failed_checks=inapplicable)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_document_weights_follow_equation_5():
    counts = np.array([[2, 0], [1, 0], [0, 3], [0, 1], [0, 0], [0, 0]])
    transformer = PDWTransformer(term_frequency, normalize=False, n_folds=2).fit(counts, [0, 0, 1, 1, 0, 1])
    # Each fold's weight is the other fold's count, so their mean is half of the group's.
    np.testing.assert_allclose(transformer.transform([[1, 2]]), [[log(6 / 3) * 3 / 2, 2 * log(6 / 3) * 4 / 2]])


def test_in_a_pipeline(invent):
    texts, authors, labels = invent(150, signal=0.15)
    pipeline = make_pipeline(CountVectorizer(), PDWTransformer(), LogisticRegression(C=1e4))
    pipeline.fit(texts, labels, pdwtransformer__groups=authors)
    new_texts, _, new_labels = invent(150, signal=0.15, seed=1)
    assert pipeline.score(new_texts, new_labels) > 0.9
    assert pipeline[:-1].get_feature_names_out().tolist() == ["pdw_a", "pdw_b", "pdw_c"]


def test_groups_stop_an_authors_texts_from_labelling_each_other(invent):
    texts, authors, labels = invent(200, texts_each=4, signal=0, groups="ab")
    counts, is_b = CountVectorizer().fit_transform(texts), np.array(labels) == "b"

    def accuracy(features):
        return np.mean(features.argmax(axis=1) == is_b)

    assert accuracy(PDWTransformer(log_ratio).fit_transform(counts, labels)) > 0.8
    assert accuracy(PDWTransformer(log_ratio).fit_transform(counts, labels, authors)) == pytest.approx(0.5, abs=0.06)
