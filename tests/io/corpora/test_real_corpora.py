"""The converters on the makers' own files, against rows that were prepared from them by other code."""

import pytest
import srsly

from spacy_authorsent.io.corpora.formats import convert, unpacked


@pytest.fixture
def native(real_data):
    if not (real_data / "native").is_dir():
        pytest.skip("the corpora's native files are absent")
    return real_data / "native"


@pytest.fixture
def agreement(real_data):
    """The share of a corpus's prepared rows whose `summary` some converted row has."""

    def share(name, rows, summary, but=()):
        prepared = [row for file in real_data.glob(f"{name}.*jsonl.gz") for row in srsly.read_gzip_jsonl(file)]
        prepared = [row for row in prepared if row.get("doc") not in but]
        converted = set(map(summary, rows))
        return sum(summary(row) in converted for row in prepared) / len(prepared)

    return share


def labels(row):
    fields = ("holder", "expression", "statement", "target", "polarity", "source", "strong", "why")
    return row["doc"], row["text"], *sorted(str([opinion.get(name) for name in fields]) for opinion in row["opinions"])


def review(row):
    return row["id"], row["text"], row["author"], round(row["rating"], 6), row.get("label3"), row.get("label4")


def test_polarity(native, agreement):
    archive = native / "review_polarity.tar.gz"
    rows = convert("polarity", archive, bylines=native / "polarity_authors.tsv").rows
    assert agreement("ratings/polarity", rows, review) == 1
    from_pages = [
        row for row in convert("polarity", archive, bylines=native / "polarity_html_sample").rows if row["author"]
    ]
    assert len(from_pages) == 10 and all(row in rows for row in from_pages)


def test_scale(native, agreement):
    assert agreement("ratings/scale", convert("scale", native / "scaledata.tar.gz").rows, review) == 1


def test_semeval(native, agreement):
    assert agreement("holders/opener", convert("semeval", native / "semeval22_opener_en").rows, labels) == 1


def test_mpqa(native, agreement):
    with unpacked(native / "mpqa_2_0_database.tar.gz") as folder:
        rows = convert("mpqa", folder).rows
        # The prepared rows take these texts' offsets as bytes, and so cut words in half.
        shifted = {"/".join(file.parts[-2:]) for file in folder.glob("*/docs/*/*") if not file.read_bytes().isascii()}
    assert len(shifted) < 10
    assert agreement("holders/mpqa", rows, lambda row: (row["id"], row["text"], row["original"]), shifted) == 1
    # Which mention of a holder is the nearest can be judged in more than one way.
    assert agreement("holders/mpqa", rows, labels, shifted) > 0.99


def test_polnear(native, real_data):
    with unpacked(native / "polnear.tar.gz") as folder:
        rows = convert("brat", folder / "polnear/dev").rows
    by_text = {(row["doc"], row["text"]): row for row in rows}
    prepared = list(srsly.read_gzip_jsonl(real_data / "holders/polnear.dev.jsonl.gz"))
    # The two sentence splitters differ here and there.
    pairs = [(row, by_text[row["doc"], row["text"]]) for row in prepared if (row["doc"], row["text"]) in by_text]
    assert len(pairs) > 0.85 * len(prepared)
    same = [
        labels(row) == labels({**ours, "opinions": ours.get("annotations", {}).get(row["annotator"], ours["opinions"])})
        for row, ours in pairs
    ]
    assert sum(same) > 0.995 * len(pairs)


def test_pan(native, real_data):
    prepared = {
        row["author"]: row for file in real_data.glob("profiles/hotels.*") for row in srsly.read_gzip_jsonl(file)
    }
    rows = convert("pan", native / "pan14_sample").rows
    assert len(rows) == 20
    assert rows == [{**prepared[row["author"]], "id": row["id"]} for row in rows]
