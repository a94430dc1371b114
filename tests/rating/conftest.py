import numpy as np
import pytest

from spacy_authorsent.jast.tables import offsets_of
from spacy_authorsent.rating.cues import Cues
from spacy_authorsent.rating.texts import Texts


@pytest.fixture(scope="session")
def as_texts():
    def convert(sentences):
        numbers = {}
        tokens = [numbers.setdefault(word, len(numbers)) for sentence in sentences for word in sentence.split()]
        return Texts(list(numbers), np.array(tokens, np.int32), offsets_of([len(s.split()) for s in sentences]))

    return convert


@pytest.fixture(scope="session")
def cues():
    lexicon = {"good": 1.0, "bad": -1.0, "no": -0.5}
    return Cues(lexicon, ["the", "is", "it", "very"], ["not", "no"], ["but"], ["although"])
