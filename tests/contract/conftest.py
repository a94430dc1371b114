import json

import pytest
import srsly

from spacy_authorsent.pipeline.examples import make_doc

DOC_OUTPUTS = ("rating", "expected_rating", "rating_probs", "rating_evidence", "aspects", "opinions", "profile")


@pytest.fixture(scope="session")
def outputs():
    """Everything that the four components set on a Doc, as plain data."""

    def read(doc):
        found = {name: doc._.get(name) for name in (*DOC_OUTPUTS, "sentence_opinions", "author_known")}
        found["holders"] = [[span.start_char, span.end_char] for span in doc.spans.get("holders", ())]
        found["topics"] = [[token._.topic, token._.topic_sentiment] for token in doc]
        found["author_opinion"] = doc[:3]._.author_opinion
        assert json.loads(json.dumps(found, allow_nan=False)) == found
        return found

    return read


@pytest.fixture(scope="session")
def rows(sample):
    articles = [{"text": path.read_text("utf-8")} for path in sorted((sample / "articles").iterdir())]
    odd = [{"text": ""}, {"text": "Critics said &quot;awful&quot;.<br>I loved the room.", "author": "stranger"}]
    return [*list(srsly.read_jsonl(sample / "reviews.jsonl"))[:12], *articles, *odd]


@pytest.fixture(scope="session")
def analyse(outputs, rows):
    return lambda nlp, **options: list(map(outputs, nlp.pipe((make_doc(nlp, row) for row in rows), **options)))


@pytest.fixture(scope="session")
def expected(sample_nlp, rows, outputs):
    found = [outputs(sample_nlp(make_doc(sample_nlp, row))) for row in rows]
    assert all(any(row[name] for row in found) for name in found[0])
    return found
