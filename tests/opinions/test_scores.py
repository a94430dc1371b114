import numpy as np
import pytest
from scipy.special import expit

from spacy_authorsent.opinions.calibration import Calibration, fit_calibration
from spacy_authorsent.opinions.metrics import field_scores, holder_scores


def test_holder_scores_of_a_worked_example():
    gold = [[[0, 3], [5, 9]], ["author"], ["author", [2, 4]], ["implicit"], []]
    predicted = [[[5, 9]], [], [[1, 4], "author"], ["author"], [[0, 1]]]
    scores = holder_scores(*([[{"holder": holder} for holder in row] for row in rows] for rows in (gold, predicted)))
    expected = {
        "holder_span_f": 1 / 3,
        "holder_accuracy": 2 / 3,
        "author_f": 1 / 2,
        "author_given_f": 1,
        "opinion_f": 3 / 4,
    }
    assert scores == pytest.approx(expected)


def test_field_scores_of_a_worked_example():
    gold = [
        {"holder": [0, 3], "expression": [[4, 8]], "polarity": "both", "source": "w,ann"},
        {"holder": [9, 11], "expression": [[12, 18]], "polarity": "uncertain-negative", "source": "w,ann,bo"},
    ]
    predicted = [
        {"holder": [0, 3], "expression": [[4, 8]], "polarity": "neutral"},
        {"holder": [9, 11], "expression": [[16, 18]], "polarity": "positive", "parent": 0},
    ]
    scores = field_scores([gold], [predicted])
    assert (scores["expression_f"], scores["expression_overlap_f"], scores["target_f"]) == (0.5, 0.75, None)
    assert (scores["polarity_accuracy"], scores["parent_f"]) == (0.5, 1)


def test_calibration_recovers_the_true_probabilities_and_a_near_best_threshold():
    random = np.random.default_rng(0)
    logits = random.normal(0, 4, 20_000)
    truth = random.random(len(logits)) < expit(0.5 * logits - 1)
    calibration = fit_calibration(Calibration(), [logits], truth, truth.sum())
    assert (*calibration.weights, calibration.bias) == pytest.approx((0.5, -1), abs=0.05)

    def f_at(threshold):
        found = calibration(logits) >= threshold
        return 2 * (found & truth).sum() / (found.sum() + truth.sum())

    assert f_at(calibration.threshold) > max(map(f_at, np.linspace(0.05, 0.95, 19))) - 0.003


def test_calibration_without_evidence_stays_where_it_starts():
    assert fit_calibration(Calibration(), [np.zeros(0)], np.zeros(0), 0) == Calibration()
