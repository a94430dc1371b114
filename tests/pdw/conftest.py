import numpy as np
import pytest
import spacy

from spacy_authorsent.pdw.corpus import build_corpus
from spacy_authorsent.pdw.shards import LocalEngine
from spacy_authorsent.pdw.training import encode_trait
from spacy_authorsent.pdw.views import Wording


@pytest.fixture(scope="session")
def make_settings():
    nlp = spacy.blank("en")
    return lambda **config: nlp.create_pipe("pdw_profiler", config=config).settings


@pytest.fixture(scope="session")
def invent():
    """Texts, authors and labels. A `signal` share of the words is particular to the label; authors have quirks."""

    def draw(n_authors, *, texts_each=1, signal=0.05, groups="abc", seed=0):
        random = np.random.default_rng(seed)
        texts, authors, labels = [], [], []
        for author in range(n_authors):
            label = groups[author % len(groups)]
            for _ in range(texts_each):
                words = [
                    f"{label}{random.integers(20)}" if random.random() < signal else f"w{random.zipf(1.3) % 1500}"
                    for _ in range(40)
                ]
                texts.append(" ".join([*words, *[f"quirk{seed}x{author}"] * 3]))
                authors.append(f"author{author}")
                labels.append(label)
        return texts, authors, labels

    return draw


@pytest.fixture(scope="session")
def make_corpus():
    def build(texts, authors, labels, settings, gold=None):
        gold = gold or encode_trait("trait", labels, authors, settings)[1]
        return build_corpus(texts, authors, {"trait": gold}, settings, Wording(), LocalEngine()), gold

    return build
