import csv
import json
import os
import resource
import signal
import subprocess
import sys
import time

import pytest
import spacy
import srsly
from spacy.tokens import DocBin

from spacy_authorsent.io.rows import Source
from spacy_authorsent.pipeline.examples import make_doc

ADDED = ["predicted_rating", "expected_rating", "rating_evidence", "author_known", "predicted_opinions"]


@pytest.fixture(scope="module")
def reviews(sample):
    return sample / "reviews.jsonl"


@pytest.fixture(scope="module")
def analysed(authorsent, reviews, sample_model):
    printed = authorsent("analyze", reviews, "-m", sample_model, "-o", "-").stdout
    return [json.loads(line) for line in printed.splitlines()]


def read_table(path):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_rows_keep_their_fields_and_gain_the_pipelines_results(analysed, reviews, sample_nlp):
    for row, result in zip(srsly.read_jsonl(reviews), analysed, strict=True):
        doc = sample_nlp(make_doc(sample_nlp, row))
        assert list(result)[:9] == [*row, *ADDED]
        assert result.items() >= row.items()
        assert (result["expected_rating"], result["predicted_opinions"]) == (doc._.expected_rating, doc._.opinions)
        assert result["predicted_trip"] == doc._.profile["trip"]["label"]


def test_gold_is_never_read_and_processes_change_nothing(authorsent, analysed, reviews, sample_model):
    spoiled = [{**row, "rating": "junk", "opinions": 7} for row in srsly.read_jsonl(reviews)] * 3
    lines = "\n".join(map(json.dumps, spoiled))
    printed = authorsent("analyze", "-", "-m", sample_model, "-o", "-", "--n-process", 2, input=lines).stdout
    assert (
        list(map(json.loads, printed.splitlines()))
        == [{**row, "rating": "junk", "opinions": 7} for row in analysed] * 3
    )


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_tables_hold_the_same_results(authorsent, analysed, reviews, sample_model, tmp_path, name):
    authorsent("analyze", reviews, "-m", sample_model, "-o", tmp_path / name)
    for (fields, _), row in zip(Source(tmp_path / name).records(), analysed, strict=True):
        assert list(fields) == list(row)
        assert float(fields["expected_rating"]) == pytest.approx(row["expected_rating"])
        assert json.loads(fields["predicted_opinions"]) == row["predicted_opinions"]


def test_docs_come_out_and_go_in(authorsent, analysed, reviews, sample_model, tmp_path):
    authorsent("analyze", reviews, "-m", sample_model, "-o", tmp_path / "out.spacy", "--n-process", 2)
    docs = DocBin(store_user_data=True).from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab)
    assert [doc._.opinions for doc in docs] == [row["predicted_opinions"] for row in analysed]
    authorsent("analyze", tmp_path / "out.spacy", "-m", sample_model, "-o", tmp_path / "again.jsonl")
    # srsly's parser would change the last digit of a float.
    assert list(map(json.loads, (tmp_path / "again.jsonl").read_text("utf-8").splitlines())) == analysed


def test_a_folder_of_articles_gives_speakers_by_group(authorsent, sample, tmp_path):
    tables = ["--holders", tmp_path / "h.csv", "--opinions", tmp_path / "o.csv", "--group-by", "id"]
    authorsent("analyze", sample / "articles", *tables)
    holders, opinions = read_table(tmp_path / "h.csv"), read_table(tmp_path / "o.csv")
    assert {row["id"] for row in holders if row["holder"].endswith("Maria Okafor")} == {"bridge.txt", "tram.txt"}
    assert sum(int(row["opinions"]) for row in holders) == len(opinions)


def test_piped_text_gets_a_summary_that_shows_markup_as_text(authorsent):
    printed = authorsent("analyze", "-", input="Maria Okafor said the [bold]plan\x1b[2J was a disaster.").stdout
    assert "Maria Okafor" in printed and "[bold]plan" in printed and "\x1b" not in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv does not exist"),
        (["in.csv", "-o", "in.csv"], "in.csv is also an input"),
        (["in.csv", "-o", "out.doc"], "out.doc: the name must end in"),
        (["in.csv", "--model", "nowhere"], "nowhere is neither"),
        (["in.csv", "--n-process", "0"], "--n-process must be"),
        (["in.csv", "--encoding", "klingon"], "not a text encoding"),
        (["in.csv", "--holders", "h.csv", "--group-by", "outlet"], "no column named 'outlet'"),
        (["in.csv", "--reprot", "r.html"], "unknown argument --reprot"),
        (["broken.csv", "-o", "out.csv"], "broken.csv, line 3"),
    ],
)
def test_mistakes_get_a_message_and_write_nothing(authorsent, tmp_path, arguments, message):
    files = {"in.csv": "id,text\n1,Good\n", "broken.csv": "id,text\n1,Good\n2,Bad,really\n"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert message in authorsent("analyze", *arguments, fails=True, cwd=tmp_path).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx", "out.parquet"])
def test_running_out_of_room_leaves_the_earlier_output(authorsent, analysed, reviews, sample_model, tmp_path, name):
    (tmp_path / name).write_text("earlier")
    # A limit on file size fails a write as a full disk does, and needs no privilege.
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))  # noqa: E731
    result = authorsent("analyze", reviews, "-m", sample_model, "-o", tmp_path / name, fails=True, preexec_fn=limit)
    assert "too large" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_killed_run_leaves_the_earlier_output(reviews, tmp_path):
    (tmp_path / "many.jsonl").write_text(reviews.read_text() * 300)
    (tmp_path / "out.jsonl").write_text("earlier")
    command = [sys.executable, "-m", "spacy_authorsent", "analyze", "many.jsonl", "-o", "out.jsonl"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        while not any(os.path.getsize(draft) for draft in tmp_path.glob(".out*/**/out.jsonl")):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGKILL)
    assert (tmp_path / "out.jsonl").read_text() == "earlier"


def test_a_component_can_be_left_out(authorsent, sample):
    printed = authorsent("analyze", sample / "articles", "-o", "-", "--without", "jast_rater").stdout
    assert list(json.loads(printed.splitlines()[0])) == ["id", "text", "predicted_opinions"]
    assert "jast_rater" in authorsent("analyze", sample / "articles", "--without", "rater", fails=True).stderr
