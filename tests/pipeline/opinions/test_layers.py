from itertools import pairwise

import numpy as np
import pytest
import spacy
from scipy.special import expit
from thinc.api import fix_random_seed

from spacy_authorsent.crf.products import product
from spacy_authorsent.pipeline.layers.hashed import hashed_encoder
from spacy_authorsent.pipeline.layers.heads import Tagged, opinion_tagger
from spacy_authorsent.pipeline.layers.lstm import bilstm
from spacy_authorsent.pipeline.word_batch import as_batch


def textbook_lstm(projected, weights):
    state = cell = np.zeros(len(weights))
    for gates in projected:
        admit, keep, show, candidate = np.split(gates + state @ weights, 4)
        cell = expit(keep) * cell + expit(admit) * np.tanh(candidate)
        state = expit(show) * np.tanh(cell)
        yield state


def test_lstm_matches_the_textbook_equations():
    fix_random_seed(0)
    layer, bounds = bilstm(16, 5).initialize(), np.array([0, 1, 8, 12, 14, 17, 22])
    inputs = np.random.normal(0, 3, (22, 5)).astype("f")
    projected, weights = layer.layers[0].predict(inputs).reshape(22, 2, -1), layer.get_param("W")
    states = layer.predict((inputs, bounds))
    for start, end in pairwise(bounds):
        forward = list(textbook_lstm(projected[start:end, 0], weights[0]))
        backward = list(textbook_lstm(projected[start:end, 1][::-1], weights[1]))[::-1]
        np.testing.assert_allclose(states[start:end], np.hstack([forward, backward]), atol=5e-4)


def test_every_parameter_of_the_tagger_has_the_gradient_of_finite_differences():
    fix_random_seed(0)
    batch = as_batch(list(spacy.blank("en").pipe(["Ann said it is good.  Bo left.", "", "He hates it"])))
    sizes = {"width": 8, "depth": 2, "lstm_width": 8, "min_count": 1, "max_features": 500}
    encoder = hashed_encoder(features=["forms"], word_vectors=True, dropout=0.0, **sizes)
    model = opinion_tagger(encoder=encoder, tag_set="HITSO", dropout=0.0).initialize(batch)
    tagged, backprop = model.begin_update(batch)
    d_words, d_sentences = (np.random.normal(size=part.shape).astype("f") for part in tagged[1:])
    scheme = tagged.chains["holder"].scheme
    allowed = scheme.encode([(0, 1), (6, 8)], len(d_words))[:, None] == np.arange(scheme.n_tags)
    backprop(Tagged({"holder": tagged.chains["holder"].loss(allowed)[1:]}, d_words, d_sentences))

    def loss():
        chains, words, sentences = model.predict(batch)
        return chains["holder"].loss(allowed)[0] + (words * d_words).sum() + (sentences * d_sentences).sum()

    learned = [(node, name) for node in model.walk() for name in node.grad_names]
    assert len(learned) == 14
    for node, name in learned:
        value, gradient = node.get_param(name), node.get_grad(name)
        # Partly along the gradient, so that the slope stands clear of float32 noise.
        direction = (gradient / np.linalg.norm(gradient) + np.random.normal(0, value.size**-0.5, value.shape)).astype(
            "f"
        )
        losses = []
        for step in (1e-3, -1e-3):
            node.set_param(name, value + step * direction)
            losses.append(loss())
        node.set_param(name, value)
        assert (losses[0] - losses[1]) / 2e-3 == pytest.approx((gradient * direction).sum(), rel=0.03, abs=0.01), name


def test_a_row_of_a_product_is_the_same_in_any_batch():
    random = np.random.default_rng(0)
    for width in (2, 31, 512):
        rows, matrix = random.normal(size=(200, 128)).astype("f"), random.normal(size=(128, width)).astype("f")
        whole = product(rows, matrix, matrix[0])
        np.testing.assert_allclose(whole, rows @ matrix + matrix[0], atol=1e-4)
        for start, end in ((0, 1), (5, 22), (47, 150)):
            assert np.array_equal(product(rows[start:end], matrix, matrix[0]), whole[start:end])
