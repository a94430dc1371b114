"""Minimal pairs and whole documents through the bundled pipeline. The texts are model-written."""

import pytest
import spacy


@pytest.fixture(scope="module")
def bundled():
    return spacy.load("spacy_authorsent")


def summary(doc, field):
    """Each opinion's holder, by name where it has one, with the text of a field."""
    return [
        (o["holder_name"] or o["holder"], " ".join(doc.text[start:end] for start, end in o[field]))
        for o in doc._.opinions
    ]


@pytest.mark.parametrize(
    ("text", "holder", "theirs", "mine"),
    [
        ("Critics called it dreadful, but I loved it.", "Critics", "dreadful", "loved"),
        ("Critics called it marvellous, but I hated it.", "Critics", "marvellous", "hated"),
        ("My neighbour said the mixer was rubbish, yet I think it is splendid.", "My neighbour", "rubbish", "splendid"),
        ("I adore this kettle, though my sister says it is hideous.", "my sister", "hideous", "adore"),
    ],
)  # fmt: skip
def test_a_quoted_view_is_kept_apart_from_the_writers(bundled, text, holder, theirs, mine):
    statements = dict(summary(bundled(text), "statement"))
    assert statements.keys() == {holder, "author"}
    assert theirs in statements[holder] and mine not in statements[holder]


@pytest.mark.parametrize(
    ("own", "not_own"),
    [
        ("The new law is a shameful mess.", '"The new law is a shameful mess," the senator said.'),
        ("The train was wonderfully comfortable.", "The train left at noon."),
        ("I think the verdict is unjust.", "Her lawyer thinks the verdict is unjust."),
    ],
)
def test_the_writers_own_opinion(bundled, own, not_own):
    assert bundled(own)[:]._.author_opinion > 0.5 > bundled(not_own)[:]._.author_opinion


def test_negation_reverses_polarity(bundled):
    docs = bundled.pipe(f"The soup is {view}." for view in ("good", "not good", "not bad", "bad"))
    assert [doc._.opinions[0]["polarity"] for doc in docs] == ["positive", "negative"] * 2


def test_a_nested_opinion_points_to_its_parent(bundled):
    opinions = bundled("Rivera said that Kowalski believes the budget will fail.")._.opinions
    assert [(o["holder_name"], o["parent"]) for o in opinions] == [("Rivera", None), ("Kowalski", 0)]


def test_a_quotation_keeps_its_speaker_across_paragraphs(bundled):
    text = "Mayor Maria Okafor opened the bridge.\n\n“It is superb,” she said. “We are proud.\n\n“More will follow.”"
    assert summary(bundled(text), "statement") == [
        ("Maria Okafor", "“It is superb,”"),
        ("Maria Okafor", "“We are proud."),
        ("Maria Okafor", "“More will follow.”"),
    ]


@pytest.mark.parametrize(
    "text", ["Update: it broke today. Awful.", "That said, it is a great pump.", "Cons: too loud."]
)
def test_the_habits_of_reviews_are_not_attributions(bundled, text):
    assert {opinion["holder"] for opinion in bundled(text)._.opinions} <= {"author"}
