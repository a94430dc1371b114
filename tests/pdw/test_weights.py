"""Each term weight against a worked example.

    document  group  bowl  bat  oven   length  unique terms
    0         0      2     1    0      3       2
    1         0      1     3    0      4       2
    2         0      0     2    0      2       1
    3         1      1     0    4      5       2
    4         1      0     0    2      2       1

There are 1.6 unique terms in the mean document.
"""

from math import log

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency

from spacy_authorsent.errors import SettingError
from spacy_authorsent.pdw import weights
from spacy_authorsent.pdw.weights import bow_factors, sum_statistics, weigh_terms

COUNTS = csr_array(np.array([[2, 1, 0], [1, 3, 0], [0, 2, 0], [1, 0, 4], [0, 0, 2]], float))
GROUPS = np.array([0, 0, 0, 1, 1])
FOLDS = np.array([0, 1, 0, 1, 0])
STATISTICS = sum_statistics(COUNTS, GROUPS, FOLDS, (2, 2), 1.6).without([])
TWO_TERMS, ONE_TERM = 0.8 * 1.6 + 0.2 * 2, 0.8 * 1.6 + 0.2 * 1

WORKED = {
    weights.term_frequency: [[3, 1], [6, 0], [0, 6]],
    weights.term_frequency_idf: [[3 * log(5 / 4), log(5 / 4)], [6 * log(5 / 4), 0], [0, 6 * log(5 / 3)]],
    weights.relevance_frequency: [[3 * log(2 + 2 / 1), log(2 + 1 / 2)], [6 * log(2 + 3), 0], [0, 6 * log(2 + 2)]],
    weights.iqf_qf_icf: [
        [log(5 / 3) * log(3) * log(2), log(5 / 3) * log(2) * log(2)],
        [log(5 / 3) * log(4) * log(3), 0],
        [0, log(5 / 2) * log(3) * log(3)],
    ],
    weights.supervised_unique: [
        [(2 / 3 * log(3) + 1 / 3 * log(4)) / TWO_TERMS * (2 / 3 - 1 / 2), log(5) / TWO_TERMS * (1 / 2 - 2 / 3)],
        [(1 / 6 * log(3) + 3 / 6 * log(4)) / TWO_TERMS + 2 / 6 * log(2) / ONE_TERM, 0],
        [0, 4 / 6 * log(5) / TWO_TERMS + 2 / 6 * log(2) / ONE_TERM],
    ],
    weights.log_ratio: np.outer([log((2 / 3 + 0.4) / (1 / 2 + 0.4)), log(1.4 / 0.4), log(0.4 / 1.4)], [1, -1]),
}


@pytest.mark.parametrize("weight", WORKED)
def test_worked_example(weight):
    np.testing.assert_allclose(weigh_terms(weight, STATISTICS), WORKED[weight], atol=1e-12)


def test_chi_square_equals_scipys(monkeypatch):
    monkeypatch.setattr(weights, "SMOOTHING", 0.0)
    tables = [[[2, 1], [1, 1]], [[3, 0], [0, 2]], [[0, 3], [2, 0]]]
    expected = [chi2_contingency(table, correction=False).statistic / 5 for table in tables] * np.array([1, 1, -1])
    np.testing.assert_allclose(weigh_terms(weights.signed_chi_square, STATISTICS), np.outer(expected, [1, -1]))


def test_bow_takes_the_largest_factor_over_groups():
    np.testing.assert_allclose(bow_factors(weights.relevance_frequency, STATISTICS), [log(4), log(5), log(4)])
    np.testing.assert_allclose(bow_factors(weights.term_frequency, STATISTICS), 1)


def test_shards_add_up_and_unlabelled_documents_count_for_nothing():
    first = sum_statistics(COUNTS, np.array([0, 0, -1, -1, -1]), FOLDS, (2, 2), 1.6)
    second = sum_statistics(COUNTS[2:], GROUPS[2:], FOLDS[2:], (2, 2), 1.6)
    np.testing.assert_allclose(
        weigh_terms(weights.supervised_unique, (first + second).without([])), WORKED[weights.supervised_unique]
    )
    assert (first + second).without([0]).occurrences.tolist() == [[1, 1], [3, 0], [0, 4]]


@pytest.mark.parametrize("weight", [*WORKED, weights.signed_chi_square])
@pytest.mark.parametrize("held_out", [[0], [0, 1]])
def test_empty_groups_and_unseen_terms_give_finite_weights(weight, held_out):
    with np.errstate(all="raise"):
        statistics = sum_statistics(COUNTS, GROUPS, np.array([0, 1, 0, 0, 0]), (2, 3), 1.6).without(held_out)
        assert np.isfinite(weight(statistics, statistics.occurrences)).all()


@pytest.mark.parametrize("weight", [lambda statistics, tf: tf[:, 0], lambda statistics, tf: tf + np.nan])
def test_a_users_broken_weight_is_named(weight):
    with pytest.raises(SettingError, match="<lambda> must return finite"):
        weigh_terms(weight, STATISTICS)
