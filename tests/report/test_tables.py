import pytest
import spacy

from spacy_authorsent.extensions import register_extensions
from spacy_authorsent.report import highlight, make_tables

TEXT = 'Kim Lee said <b>Ray</b> hates it. "Fine," she added. I adore the <script> price.'


def span(words):
    start = TEXT.index(words)
    return [start, start + len(words)]


def opinion(holder, name, polarity, cue, sentence, parent=None, statement=None):
    return {
        "holder": holder if holder == "author" else span(holder),
        "holder_name": name,
        "polarity": polarity,
        "expression": [span(cue)],
        "statement": [span(statement)] if statement else [],
        "target": [],
        "sentence": span(sentence),
        "score": 0.9,
        "parent": parent,
    }


def make(author, rating, sentiment):
    register_extensions()
    doc = spacy.blank("en")(TEXT)
    first = "Kim Lee said <b>Ray</b> hates it."
    doc._.author, doc._.expected_rating = author, rating
    doc._.opinions = [
        opinion("Kim Lee", "Kim Lee", None, "said", first, statement="<b>Ray</b> hates it"),
        opinion("Ray", "Ray", "negative", "hates", first, parent=0),
        opinion("she", "KIM LEE", "positive", "added", '"Fine," she added.'),
        opinion("author", None, "positive", "adore", "I adore the <script> price."),
    ]
    aspect = {"topic": 7, "name": "price", "weight": 1.0, "sentiment": sentiment, "contribution": sentiment / 2}
    doc._.aspects = [{**aspect, "evidence": [span("price")]}] if sentiment else []
    return doc


@pytest.fixture(scope="module")
def docs():
    return [make("a", 5.0, 1.0), make("a", 2.0, -0.5), make("b", 3.0, 0), make(None, 1.0, 0)]


def test_opinion_rows_are_readable(docs):
    rows = make_tables(docs[:1]).opinions
    assert [(row["holder"], row["mention"], row["quoted_by"], row["statement"]) for row in rows] == [
        ("Kim Lee", "Kim Lee", "", "Ray hates it"),
        ("Ray", "Ray", "Kim Lee", ""),
        ("KIM LEE", "she", "", ""),
        ("(the writer)", "", "", ""),
    ]


def test_holders_total_within_groups(docs):
    assert make_tables(docs).holders[0] == {
        **{"holder": "Kim Lee", "opinions": 8, "documents": 4},
        **{"positive": 4, "negative": 0, "neutral": 0, "net_polarity": 0.5},
    }
    grouped = make_tables(docs, group_by="author").holders
    assert [(row["author"], row["opinions"]) for row in grouped if row["holder"] == "Ray"] == [
        (None, 1),
        ("a", 2),
        ("b", 1),
    ]


def test_aspects_and_authors(docs):
    tables = make_tables(docs)
    [price] = tables.aspects
    assert (price["mention_share"], price["sentiment"], price["mean_contribution"]) == (0.5, 0.25, 0.125)
    assert price["positive_example"] == "I adore the <script> price."
    summary = [(row["author"], row["mean_expected_rating"], row["own_opinions"]) for row in tables.authors]
    assert summary == [("a", 3.5, 2), ("b", 3.0, 1)]


def test_the_notebook_view_marks_overlaps_and_escapes_text(docs):
    html = highlight(docs[0])._repr_html_()
    assert '<mark class="holder said" title="Ray, negative">Ray</mark>' in html
    assert '<mark class="own up" title="price +0.50">price</mark>' in html
    assert "&lt;script&gt;" in html and "<script" not in html
