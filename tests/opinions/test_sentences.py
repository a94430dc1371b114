import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_authorsent.opinions.sentences import MAX_SENTENCE_WORDS


@pytest.mark.parametrize(
    "sentences",
    [
        ["He left.", '"It is over," she said.'],
        ['She said: "It is over."', '"Why?" Okafor asked.', "Nobody knew."],
        ["“Stop!” he cried.", "“It hurts.", "Please.”", "They stopped."],
        ["Lt. Col. Ann J. Smith met Dr. Lee in the U.S. on Monday.", "They flew to the U.K.", "The trip was short."],
        ["it was dull .", "really ? !", "yes ."],
        ["It costs $3.50 (or so.)", "Well... maybe not."],
        ['"We won." — Maria Okafor'],
    ],
)
def test_splits(read, sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in read(text).sentence_offsets()] == sentences


def test_a_line_break_ends_a_headline_but_not_a_wrapped_line(read):
    assert len(read("Bridge opens\nThe mayor spoke.").sentences) == 2
    assert len(read("The bridge that\nwas opened by\nMayor Okafor sways.\n\nNo end").sentences) == 2


def test_text_without_punctuation_is_cut(read):
    assert read("word " * 600).sentences.lengths.tolist() == [MAX_SENTENCE_WORDS, MAX_SENTENCE_WORDS, 100]


@pytest.mark.parametrize(
    ("text", "quotations"),
    [
        ('He said "yes" and “no”.', ['"yes"', "“no”"]),
        ("``Go,'' he said of the boys' 5\" nails.", ["``Go,''"]),
        ('It is over," he said.', ['It is over,"']),
        ('He said "it is bad. The food was fine.', ['"it is bad.']),
        ("“One. Two.\n\n“Three.” Four.", ["“One. Two. “Three.”"]),
        ("“One.\n\nTwo “three”.", ["“One.", "“three”"]),
        ("'We said \"no\" to it,' she said.", ["'We said \"no\" to it,'"]),
        ("\"It is 'fine' now,\" she said.", ["\"It is 'fine' now,\""]),
        ("Er sagte „nein“ dazu.", ["„nein“"]),
    ],
)
def test_pairs_quote_marks(read, text, quotations):
    sentences = read(text).sentences
    found = [np.flatnonzero(sentences.quotations == number) for number in np.unique(sentences.quotations) if number]
    assert [sentences.words.text(words[0], words[-1] + 1) for words in found] == quotations


PIECES = st.sampled_from([*"\"'“”‘’「」.!?:,—-() \n", "\n\n", "said", "Ann", " he ", "<br>", "&quot;", "U.S."])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(PIECES, max_size=25).map("".join), min_size=1, max_size=4))
def test_a_document_is_read_the_same_in_any_batch(read, texts):
    together, alone = read(*texts), [read(text) for text in texts]
    assert together.sentence_offsets() == [offsets for batch in alone for offsets in batch.sentence_offsets()]
    quoted = [flag for batch in alone for flag in (batch.sentences.quotations > 0).tolist()]
    assert (together.sentences.quotations > 0).tolist() == quoted
