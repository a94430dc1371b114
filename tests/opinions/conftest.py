import re

import pytest
import spacy

from spacy_authorsent.lang.words import get_lexicon
from spacy_authorsent.opinions.holders import Opinion
from spacy_authorsent.pipeline.word_batch import WordBatch


@pytest.fixture(scope="session")
def read():
    nlp = spacy.blank("en")
    return lambda *texts: WordBatch(map(nlp.make_doc, texts), get_lexicon("en"), tokenizer=nlp.tokenizer)


@pytest.fixture(scope="session")
def marked(read):
    """From a text with its holders in braces: its sentences, and each one's opinions as a tagger would give them."""

    def run(text):
        batch = read(re.sub("[{}]", "", text))
        chosen = [[] for _ in range(len(batch.sentences))]
        for index, match in enumerate(re.finditer("{(.*?)}", text)):
            start = match.start() - 2 * index
            words = int(batch.starts.searchsorted(start)), int(batch.starts.searchsorted(start + len(match[1])))
            chosen[batch.sentences.of_word[words[0]]].append(Opinion(words, 0.8))
        return batch.sentences, chosen

    return run
