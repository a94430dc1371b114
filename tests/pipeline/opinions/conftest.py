from random import Random

import pytest
import spacy
import srsly
from thinc.api import Adam, fix_random_seed

from spacy_authorsent.pipeline.examples import make_example
from spacy_authorsent.training.stages import stage_config


@pytest.fixture(scope="session")
def news(sample):
    return list(srsly.read_jsonl(sample / "news.jsonl"))


@pytest.fixture(scope="session")
def train():
    """Train a config on rows for a few steps."""

    def run(rows, overrides=None, config="opinions", steps=60):
        fix_random_seed(0)
        nlp = spacy.util.load_model_from_config(stage_config(config, overrides), auto_fill=True)
        examples = [make_example(nlp, row) for row in rows]
        nlp.initialize(lambda: examples)
        random, optimizer = Random(0), Adam(0.01)
        for _ in range(steps):
            nlp.update(random.sample(examples, min(16, len(examples))), sgd=optimizer)
        return nlp

    return run


@pytest.fixture(scope="session")
def nlp(train, news):
    return train(news, steps=120)


@pytest.fixture(scope="session")
def score():
    return lambda nlp, rows: nlp.evaluate([make_example(nlp, row) for row in rows])
