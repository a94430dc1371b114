import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_authorsent.pipeline.markup import plain_view, strip_markup

nlp = spacy.blank("en")


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("I don&#39;t like &quot;it&quot; &amp; you", 'I don\'t like "it" & you'),
        ("great<br />bad", "great\nbad"),
        ('<a href="x?a=1&b=2" class=y>so</A> <b>go</b>od&nbsp;now', "so good now"),
        ("twice &amp;quot;", 'twice "'),
        ("<sarcasm> x <a and b> y, R&D; AT&T <3", "<sarcasm> x <a and b> y, R&D; AT&T <3"),
        ("see a&notes; b", "see a&notes; b"),
    ],
)
def test_markup_is_resolved_and_lookalikes_stay(source, plain):
    assert strip_markup(source)[0] == plain


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["ab", " ", "<b>", "</b>", "<br>", "&amp;", "&#233;", "é", "<"]), max_size=12))
def test_offsets_lead_to_the_same_token_and_back(pieces):
    source = "".join(pieces)
    view = plain_view(nlp.make_doc(source), nlp.tokenizer)
    for token in view.doc:
        start, end = view.to_source(token.idx, token.idx + len(token))
        assert strip_markup(source[start:end])[0] == token.text
        assert view.from_source(start, end) == (token.idx, token.idx + len(token))
