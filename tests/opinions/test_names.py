import pytest

from spacy_authorsent.opinions.names import name_holders
from spacy_authorsent.opinions.recovery import recover_names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Mayor Maria Okafor spoke. {Okafor} said so, and {she} agreed. {The mayor} left.", ["Maria Okafor"] * 3),
        ("{Mr. Okafor} said no. Later {David Okafor} said yes.", ["David Okafor"] * 2),
        ("{David Okafor} and {David Okafor Jr.} differ. {Okafor Jr.} said no, {Okafor} yes.",
         ["David Okafor", "David Okafor Jr.", "David Okafor Jr.", "David Okafor"]),
        ("Maria Okafor met John Okafor. {Mrs. Okafor} said no, {Mr. Okafor} yes.", ["Maria Okafor", "John Okafor"]),
        ("{Mr. Okafor} said no and {Mrs. Okafor} yes.", ["Mr. Okafor", "Mrs. Okafor"]),
        ("{Dr. Lee} said no, and so did {Mr. Chen, an engineer,} later.", ["Lee", "Chen"]),
        ("{John Smith} spoke to {Mary Jones}. {He} agreed, and {she} did not.", ["John Smith", "Mary Jones"] * 2),
        ("{George W. Bush} spoke, as {George Bush} does. {Jeb Bush} did not.", ["George W. Bush"] * 2 + ["Jeb Bush"]),
        ("Maria Okafor left. {An aide to Okafor} said so, as did {Okafor's lawyer}.",
         ["An aide to Okafor", "Okafor's lawyer"]),
        ("{The United Nations} objected. {The UN} said {it} would act.", ["United Nations"] * 3),
        ("SELMA, N.C.—Maria Okafor spoke. {Okafor} said no.", ["Maria Okafor"]),
        ("They met Anna van der Berg, {who} said no.", ["Anna van der Berg"]),
        ("{Critics} said {they} hated it. {He} shrugged.", ["Critics", "Critics", None]),
    ],
)  # fmt: skip
def test_resolves(marked, text, names):
    sentences, chosen = marked(text)
    name_holders(sentences, chosen)
    assert [opinion.name for opinions in chosen for opinion in opinions] == names


@pytest.mark.parametrize(
    ("text", "holder"),
    [
        ("Then {Suhar} To ruled. Many feared Suhar To greatly.", "Suhar To"),
        ("Then {Suhar} To ruled.", "Suhar"),
        ("Then {Suhar} To ruled. Suhar To won, but Suhar lost.", "Suhar"),
        ("{Suhar} said so. Suhar said no.", "Suhar"),
    ],
)
def test_recovers_a_name_only_from_repeated_company(marked, text, holder):
    sentences, chosen = marked(text)
    recover_names(sentences, chosen)
    assert sentences.words.text(*chosen[0][0].holder) == holder
