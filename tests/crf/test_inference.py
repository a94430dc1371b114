"""The CRF against enumeration of every tag sequence."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import logsumexp

from spacy_authorsent.crf.inference import Chain
from spacy_authorsent.crf.schemes import SPELLINGS, get_scheme

# Each tag set's legal sequences, and its spans, written down apart from the transition tables.
SPAN_PATTERNS = {"IO": "I+", "ISO": "S|I+", "HTO": "H*T", "HISO": "S|HI+", "HITSO": "S|HI*T", "HIO": "HI*"}


def random_chain(name, lengths, seed=0):
    scheme, random = get_scheme(name), np.random.default_rng(seed)
    emissions = random.normal(0, 2, (sum(lengths), scheme.n_tags))
    return Chain(scheme, emissions, random.normal(0, 1, scheme.legal.shape), np.cumsum([0, *lengths]))


def enumerate_paths(name, chain):
    """Every legal path of a one-sentence chain, with its score and its spans."""
    pattern, edge = re.compile(SPAN_PATTERNS[name]), chain.scheme.n_tags
    for path in product(range(edge), repeat=len(chain.emissions)):
        spelled = "".join(chain.scheme.tags[tag] for tag in path)
        if not pattern.sub("", spelled).strip("O"):
            moves = sum(chain.transitions[a, b] for a, b in pairwise([edge, *path, edge])) if path else 0.0
            score = moves + sum(chain.emissions[word, tag] for word, tag in enumerate(path))
            yield path, score, [match.span() for match in pattern.finditer(spelled)]


@pytest.mark.parametrize("name", SPELLINGS)
@pytest.mark.parametrize("length", range(7))
def test_matches_enumeration(name, length):
    chain = random_chain(name, [length], seed=length)
    paths, scores, spans = zip(*enumerate_paths(name, chain), strict=True)
    log_partition = logsumexp(scores)
    marginals, span_probabilities = np.zeros_like(chain.emissions), defaultdict(float)
    for path, probability, own in zip(paths, np.exp(scores - log_partition), spans, strict=True):
        marginals[np.arange(length), list(path)] += probability
        for span in own:
            span_probabilities[span] += probability

    assert chain.log_partition() == pytest.approx([log_partition])
    assert chain.marginals() == pytest.approx(marginals)
    best = int(np.argmax(scores))
    assert tuple(chain.best_path()) == paths[best]
    assert list(map(tuple, chain.scheme.decode(chain.best_path(), chain.bounds))) == spans[best]
    for floor in (1e-6, 0.05):
        found, probabilities = chain.likely_spans(floor)
        expected = {span: p for span, p in span_probabilities.items() if p >= floor}
        assert dict(zip(map(tuple, found.tolist()), probabilities, strict=True)) == pytest.approx(expected)


def partial_gold(chain, spans, unknown):
    allowed = chain.scheme.encode(spans, len(chain.emissions))[:, None] == np.arange(chain.scheme.n_tags)
    allowed[unknown] = True
    return allowed


@pytest.mark.parametrize("name", SPELLINGS)
def test_loss_of_partial_gold_matches_enumeration(name):
    chain = random_chain(name, [5])
    allowed = partial_gold(chain, [(0, 2)], [3, 4])
    paths = list(enumerate_paths(name, chain))
    kept = [score for path, score, _ in paths if allowed[np.arange(5), list(path)].all()]
    expected = logsumexp([score for _, score, _ in paths]) - logsumexp(kept)
    assert chain.loss(allowed)[0] == pytest.approx(expected)
    assert chain.probability(allowed) == pytest.approx([np.exp(-expected)])


@pytest.mark.parametrize("name", SPELLINGS)
def test_gradient_matches_finite_differences(name):
    chain = random_chain(name, [4, 0, 1, 3])
    allowed = partial_gold(chain, [(0, 3), (4, 5)], [6, 7])
    _, *gradients = chain.loss(allowed)
    for field, gradient in zip(("emissions", "transitions"), gradients, strict=True):
        for index in np.ndindex(gradient.shape):
            step = np.zeros_like(gradient)
            step[index] = 1e-6
            up, down = (replace(chain, **{field: getattr(chain, field) + s}).loss(allowed)[0] for s in (step, -step))
            assert gradient[index] == pytest.approx((up - down) / 2e-6, abs=1e-6)


def test_unannotated_words_teach_nothing():
    chain = random_chain("HITSO", [6, 2])
    loss, d_emissions, d_transitions = chain.loss(np.ones(chain.emissions.shape, bool))
    assert loss == 0 and not d_emissions.any() and not d_transitions.any()


def test_sentences_in_a_batch_do_not_touch():
    batch = random_chain("HIO", [3, 0, 5])
    alone = replace(batch, emissions=batch.emissions[3:], bounds=np.array([0, 5]))
    assert np.array_equal(batch.marginals()[3:], alone.marginals())
    assert np.array_equal(batch.best_path()[3:], alone.best_path())


def test_extreme_scores_stay_finite():
    chain = random_chain("HITSO", [2000])
    chain = replace(chain, emissions=chain.emissions * 1e4)
    assert chain.marginals().sum(axis=1) == pytest.approx(1)
    assert np.isfinite(chain.loss(partial_gold(chain, [(5, 9)], []))[0])


def test_arguments_are_checked_before_a_kernel_sees_them():
    chain = random_chain("HIO", [3])
    for change in ({"bounds": np.array([0, 9])}, {"bounds": np.array([0, 5, 3])}, {"transitions": np.zeros((2, 2))}):
        with pytest.raises(ValueError, match="must"):
            replace(chain, **change)
    inside_first = np.array([[False, False, True]] * 3)
    with pytest.raises(ValueError, match="no legal path"):
        chain.loss(inside_first)
