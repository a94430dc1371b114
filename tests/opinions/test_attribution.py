import pytest

from spacy_authorsent.opinions.attribution import apply_rules
from spacy_authorsent.opinions.holders import Opinion
from spacy_authorsent.opinions.linking import link_stated_parents
from spacy_authorsent.opinions.names import name_holders
from spacy_authorsent.opinions.records import add_lexical_polarity

FIELDS = {"author", "statement"}


def attribute(sentences, chosen):
    apply_rules(sentences, chosen, FIELDS)
    for opinions in chosen:
        link_stated_parents(opinions)
    name_holders(sentences, chosen)
    return [(o.name, *(sentences.words.text(*span) for span in o.statement)) for found in chosen for o in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"It sways. We know," {Ann Lee} said. "Stay off.\n\n"Please." It rained.',
         [("Ann Lee", '"It sways.'), ("Ann Lee", 'We know,"'), ("Ann Lee", '"Stay off.'), ("Ann Lee", '"Please."')]),
        ('{Ann Lee} said "yes".\n\n"No." So said {Bo Chen}.',
         [("Ann Lee", '"yes"'), ("Bo Chen", '"No."'), ("Bo Chen",)]),
        ("OKAFOR: We will win. It is ours.\nDr. Chen: Not so fast.\nUpdate: it is off.\nParis: rain all day.",
         [("OKAFOR", "We will win."), ("OKAFOR", "It is ours."), ("Chen", "Not so fast.")]),
        ('"It is a disaster." — Maria Okafor, mayor', [("Maria Okafor", '"It is a disaster."')]),
        ("“It is a disaster.”\n— Maria Okafor", [("Maria Okafor", "“It is a disaster.”"), ("Maria Okafor",)]),
        ("Addendum: it broke today. Honey: it is sweet.\nPROS: it is cheap.\nHeight: two feet tall.", []),
        ("Zyxqua: we will win. It rained.", [("Zyxqua", "we will win.")]),
        ('It was "fine" - It rained later.', []),
        ('{He} said "it is bad. The food was fine.', [(None, '"it is bad.')]),
    ],
)  # fmt: skip
def test_attributes(marked, text, expected):
    assert attribute(*marked(text)) == expected


def test_a_quoted_sentence_is_not_the_writers_and_its_i_is_the_speaker(marked):
    sentences, chosen = marked('{Ann Lee} said: "It sways. {I} hate it."')
    chosen[1].append(Opinion("author", 0.9))
    attribute(sentences, chosen)
    quoted, inner = chosen[1]
    assert (quoted.holder, inner.parent, inner.name) == ("implicit", quoted, "Ann Lee")


def test_the_writers_i_is_the_author_and_ends_a_statement(marked):
    sentences, chosen = marked("{Critics} called it dreadful, but {I} loved it.")
    chosen[0][0].statement = [(2, 9)]
    assert attribute(sentences, chosen) == [("Critics", "it dreadful"), (None,)]
    assert chosen[0][1].holder == "author"


def test_the_parent_is_the_innermost_statement(marked):
    sentences, chosen = marked("{Ann} said {Bo} thinks {Cy} hates it.")
    ann, bo, cy = chosen[0]
    ann.statement, bo.statement = [(2, 7)], [(4, 7)]
    attribute(sentences, chosen)
    assert [ann.parent, bo.parent, cy.parent] == [None, ann, bo]


@pytest.mark.parametrize(
    ("words", "polarity"),
    [("said it is good", "positive"), ("said it is not good", "negative"), ("said it is Monday", "neutral"),
     ("condemned the great wonderful plan", "negative")],
)  # fmt: skip
def test_polarity_from_the_lexicon(marked, words, polarity):
    sentences, chosen = marked("{Ann} " + words)
    chosen[0][0].expression, chosen[0][0].statement = (1, 2), [(2, len(sentences.words))]
    add_lexical_polarity(sentences, chosen)
    assert chosen[0][0].polarity == polarity
