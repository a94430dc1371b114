import pytest
import spacy
from hypothesis import example, given, settings
from hypothesis import strategies as st

PIECES = [
    "said",
    "Maria Okafor",
    "not",
    "loved",
    "room",
    '"',
    "“",
    "”",
    "'",
    ":",
    "—",
    ".",
    "\n\n",
    " ",
    "&amp;",
    "<br>",
]
PIECES += ["😀", "👨‍👩‍👧", "שלום", "مرحبا", "他說：「好」。", "\x00", "\x1b[0m", "\u202e", "\u0301", "İ", "ß"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=40).flatmap(
    lambda pieces: st.sampled_from(["".join(pieces), " ".join(pieces)])
)


@pytest.fixture(scope="module", params=["sample", "bundled"])
def nlp(request, sample_nlp):
    return sample_nlp if request.param == "sample" else spacy.load("spacy_authorsent")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(text=TEXTS)
@example(text="")
@example(text=" \t\n\u3000 ")
@example(text="x" * 200_000)
@example(text="😀 " * 3000)
@example(text='" ' * 3000)
@example(text="<br><p></p>")
def test_offsets_stay_in_the_text_and_probabilities_sum_to_one(nlp, outputs, text):
    doc = nlp(text)
    found = outputs(doc)
    assert doc.text == text
    ranges = [*found["holders"], *(pair for aspect in found["aspects"] or () for pair in aspect["evidence"])]
    for index, opinion in enumerate(found["opinions"]):
        ranges += [opinion["sentence"], *opinion["expression"], *opinion["statement"], *opinion["target"]]
        ranges += [] if opinion["holder"] in ("author", "implicit") else [opinion["holder"]]
        assert 0 <= opinion["score"] <= 1
        assert opinion["parent"] is None or opinion["parent"] in set(range(len(found["opinions"]))) - {index}
    assert all(0 <= start < end <= len(text) for start, end in ranges)
    assert all(0 <= sentence[2] <= 1 for sentence in found["sentence_opinions"])
    distributions = [list(guess["probs"].values()) for guess in (found["profile"] or {}).values() if guess["probs"]]
    if found["rating"] is not None:
        distributions.append([probability for _, probability in found["rating_probs"]])
        assert 1 <= found["expected_rating"] <= 5
    for probabilities in distributions:
        assert min(probabilities) >= 0 and sum(probabilities) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("text", ["", " \n ", "<br>"])
def test_no_words_give_no_findings(nlp, text):
    doc = nlp(text)
    assert (doc._.rating, doc._.expected_rating, doc._.opinions) == (None, None, [])
    assert all(guess["label"] is None for guess in (doc._.profile or {}).values())


def test_markup_gives_the_clean_texts_result_at_its_own_offsets(nlp):
    clean = nlp('Maria Okafor said the room wasn\'t clean & was "awful". I loved the coffee.')
    marked = nlp(
        "<b>Maria Okafor</b> said the room wasn&#39;t clean &amp; was &quot;awful&quot;. I <i>loved</i> the coffee."
    )
    assert (marked._.rating_probs, marked._.profile) == (clean._.rating_probs, clean._.profile)

    def holders(doc):
        found = [opinion["holder"] for opinion in doc._.opinions]
        return [holder if isinstance(holder, str) else doc.text[slice(*holder)] for holder in found]

    assert holders(marked) == holders(clean)
    assert "Maria Okafor" in holders(clean)


@pytest.mark.parametrize(("usual", "saved"), [("\n", "\r\n"), (" ", "\xa0"), ("'", "’")])
def test_typography_changes_no_holder_and_no_rating(sample, usual, saved):
    nlp = spacy.load("spacy_authorsent")
    text = (sample / "articles/bridge.txt").read_text("utf-8") + "\nIt isn't good, and I don't like it."
    docs = [nlp(text), nlp(text.replace(usual, saved))]
    one, other = ([" ".join(span.text.split()) for span in doc.spans["holders"]] for doc in docs)
    assert one == other != []
    assert docs[0]._.expected_rating == pytest.approx(docs[1]._.expected_rating, abs=0.05)
