import numpy as np
import pytest

from spacy_authorsent.jast import JAST, sampling
from spacy_authorsent.jast.priors import word_priors


def noisy(texts):
    """With rare words and shuffled stretches, so that classes are in doubt and bounds are tight."""
    rng = np.random.default_rng(0)
    texts = [[*text[:40], *rng.permutation(text[40:])] for text in texts]
    return [[f"rare{rng.zipf(1.3)}" if rng.random() < 0.2 else str(word) for word in text] for text in texts]


@pytest.mark.parametrize("settings", [{}, {"priors": "paper"}, {"n_classes": 20, "n_topics": 17}])
def test_the_squeeze_changes_no_outcome(planted, same_model, monkeypatch, settings):
    texts, authors, ratings = planted.train

    def fit(**changed):
        monkeypatch.setattr(sampling, "word_priors", lambda *arguments: word_priors(*arguments)._replace(**changed))
        return JAST(min_count=1, **planted.settings | settings).fit(noisy(texts), authors, ratings)

    # An infinite ceiling sends every token to the exact weights; a negative one shows that the squeeze is asked.
    exact = fit(largest_share=np.float32(np.inf))
    assert same_model(fit(), exact)
    assert not same_model(fit(largest_share=np.float32(-1)), exact)
