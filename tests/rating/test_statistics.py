import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from spacy_authorsent.errors import InputError
from spacy_authorsent.rating import ridge
from spacy_authorsent.rating.aspects import AspectFigures, Mentions
from spacy_authorsent.rating.calibration import fit_coefficients, fit_link
from spacy_authorsent.rating.effects import Effects
from spacy_authorsent.rating.ordinal import median_ratings, scale_values, sigmoid


def as_matrix(dense):
    rows = sparse.csr_array(dense.astype(np.float32))
    return ridge.Matrix(rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), rows.data, dense.shape[1])


def test_each_lane_is_scikit_learns_ridge_on_its_own_rows(monkeypatch):
    monkeypatch.setattr(ridge, "TOLERANCE", 1e-5)
    rng = np.random.default_rng(0)
    features, nuisance = rng.random((60, 25)) * (rng.random((60, 25)) < 0.3), rng.normal(size=(60, 2))
    targets, variances = rng.normal(3, 1, 60), rng.uniform(0.5, 2, (25, 16)).astype(np.float32)
    masks = ridge.training_masks(np.arange(60) % ridge.N_FOLDS)
    weights = ridge.fit_ridge(as_matrix(features), variances, as_matrix(nuisance), targets, masks, 0.7)

    for lane in (0, 9, ridge.WHOLE):
        rows, scales = masks[:, lane] > 0, np.sqrt(variances[:, lane])
        peer = Ridge(alpha=0.7).fit(np.hstack([features * scales, nuisance])[rows], targets[rows])
        assert weights[:, lane] == pytest.approx(peer.coef_[:25] * scales, abs=2e-3)


@pytest.fixture(scope="module")
def ordinal_sample():
    rng = np.random.default_rng(0)
    features, thresholds = rng.normal(size=(20_000, 3)) * [1, 5, 1], np.array([-3, -1, 0.5])
    scores = features @ [1.5, -0.2, -0.5]
    ratings = 1.0 + ((scores + rng.logistic(size=len(scores)))[:, None] > thresholds).sum(axis=1)
    return features, scores, thresholds, ratings


def test_coefficients_are_recovered_unless_their_sign_is_ruled_out(ordinal_sample):
    features, _, _, ratings = ordinal_sample
    values = np.arange(1.0, 5)

    assert fit_coefficients(features, ratings, values, np.zeros(3)) == pytest.approx([1.5, -0.2, -0.5], rel=0.06)
    assert fit_coefficients(features, ratings, values, np.array([0.5, 0, 0.5]))[2] > 0


def test_the_link_is_calibrated_and_ordered(ordinal_sample):
    _, scores, thresholds, ratings = ordinal_sample
    grid = np.linspace(-4, 4, 9)
    probabilities = fit_link(10 * scores + 7, ratings, np.arange(1.0, 6)).probabilities(10 * grid + 7)
    above = 1 - probabilities.cumsum(axis=1)

    assert above[:, :3] == pytest.approx(sigmoid(grid[:, None] - thresholds), abs=0.02)
    assert (np.diff(above[:, :4], axis=0) > 0).all()
    assert 0 < probabilities[4, 4] < 1e-3  # No review had five stars.


def test_the_best_rating_is_the_median():
    assert median_ratings(np.array([[0.4, 0.25, 0.35], [0.1, 0.2, 0.7]]), np.array([1, 2, 3])).tolist() == [2, 3]


@pytest.mark.parametrize(
    ("ratings", "scale", "values"),
    [
        ([5, 1, 5], None, [1, 5]),
        ([2, 4], [1, 5], [1, 2, 3, 4, 5]),
        ([1, 2], [1, 2.5, 0.5], [1, 1.5, 2, 2.5]),
        ([0.25, 0.5], [0, 1], [0, 0.25, 0.5, 1]),
        ([0.1], [0, 0.3, 0.1], [0, 0.1, 0.2, 0.3]),
    ],
)
def test_scales(ratings, scale, values):
    assert scale_values(np.array(ratings, float), scale).tolist() == values


def test_a_continuous_scale_keeps_its_ends_and_refuses_what_is_off_it():
    ratings = np.random.default_rng(0).random(5000)
    values = scale_values(ratings, [0, 1])

    assert (len(values), values[0], values[-1]) == (101, 0, 1)
    with pytest.raises(InputError, match="7 is off the scale from 1 to 5"):
        scale_values(np.array([3.0, 7]), [1, 5])


def test_author_intervals_cover_the_true_effects():
    rng = np.random.default_rng(0)
    truth, authors = rng.normal(0, 0.5, 2000), np.r_[np.arange(2000), rng.integers(2000, size=6000)]
    residuals = truth[authors] + rng.normal(size=len(authors))
    effects = Effects.fit(authors.tolist(), residuals, residuals)

    assert effects.shrinkage == pytest.approx(4, rel=0.15)
    assert np.mean(np.abs(effects.means[:-1] - truth) < 1.96 * effects.standard_errors) == pytest.approx(0.95, abs=0.02)


def test_a_review_is_left_out_of_its_own_authors_effect():
    residuals = np.array([1, 3, np.nan, 5, 7])
    effects = Effects([], np.zeros((0, 4)), 2.0, 1.0).extended(["a", "a", "a", None, None], residuals, residuals)

    assert effects.without_own(effects.encode(["a", "a", "a", None, "b"]), residuals).tolist() == [1, 1 / 3, 1, 0, 0]


def test_aspect_intervals_cover_the_true_effects():
    rng = np.random.default_rng(0)
    truth, counts = rng.normal(size=200), rng.random((4000, 200)) < 0.05
    sentiments = counts * rng.uniform(-1, 1, counts.shape)
    ratings = sentiments @ truth + counts[:, 0] + rng.normal(size=4000)
    figures = AspectFigures.fit(Mentions(counts, sentiments), np.arange(4000), ratings)

    assert np.mean(np.abs(figures.effects - truth) < 1.96 * figures.standard_errors) == pytest.approx(0.94, abs=0.04)
    assert figures.mention_shares.mean() == pytest.approx(0.05, abs=0.002)
