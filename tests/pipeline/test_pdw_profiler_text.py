import pickle
import random

import pytest
import spacy
from spacy.tokens import Doc

from spacy_authorsent.pipeline import tokenizer
from spacy_authorsent.pipeline.text import doc_text

PIECES = [
    "don't",
    "(don't)",
    "U.S.",
    "a-b",
    ":)",
    ":",
    ")",
    "http://a.org/x",
    "好",
    "é",
    "10km.",
    " ",
    " ",
    "  ",
    "\n",
    "\xa0",
]
TEXTS = ["".join(random.Random(seed).choices(PIECES, k=seed % 40)) for seed in range(300)]


def primed(lang):
    return spacy.blank(lang, config={"nlp": {"tokenizer": {"@tokenizers": "authorsent.PrimedTokenizer.v1"}}})


def tokens(doc):
    return [(token.text, token.idx, token.norm_) for token in doc]


@pytest.mark.parametrize("lang", ["en", "es", "zh"])
def test_the_primed_tokenizer_gives_spacys_tokens(lang):
    stock, ours = spacy.blank(lang), primed(lang)
    expected = [tokens(stock(text)) for text in TEXTS]
    with ours.memory_zone():
        assert [tokens(ours(text)) for text in TEXTS] == expected
    for nlp in (ours, pickle.loads(pickle.dumps(ours)), primed(lang).from_bytes(ours.to_bytes())):
        assert [tokens(nlp(text)) for text in TEXTS] == expected


def test_the_primed_tokenizers_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(tokenizer, "CACHED_CHUNKS", 10)
    nlp = primed("en")
    for number in range(100):
        nlp(f"word{number}")
    assert len(nlp.tokenizer._primed) == 10


def test_doc_text():
    nlp = spacy.blank("en")
    assert [doc_text(nlp(text)) for text in TEXTS] == TEXTS
    assert doc_text(Doc(nlp.vocab, ["a", " ", "b"], [True, False, True])) == "a  b "
