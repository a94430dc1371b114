import json
import resource
import shutil

import pytest
import spacy
import srsly

QUICK = ["--components.jast_rater.n_iter", "20"]


def test_one_file_trains_all_that_it_has_labels_for(sample_nlp, sample_model):
    assert sample_nlp.pipe_names == ["author_opinion", "opinion_holder", "pdw_profiler", "jast_rater"]
    assert list(sample_nlp.meta["authorsent"]["quality"]) == ["opinions", "profiler", "rater"]
    assert str(sample_model.parent) not in (sample_model / "config.cfg").read_text()
    assert sorted(path.name for path in sample_model.parent.iterdir()) == ["all.jsonl", "model"]


def test_an_export_with_its_own_columns_on_a_base_pipeline(authorsent, sample, tmp_path):
    rows = srsly.read_jsonl(sample / "reviews.jsonl")
    lines = [f"{row['author']};{row['text']};{row['rating'] * 2}/10" for row in rows]
    (tmp_path / "export.csv").write_text("\n".join(["Export", "Guest;Comment;Stars", *lines]), "utf-16")
    (tmp_path / "seeds.csv").write_text("aspect,words\neating,breakfast coffee dinner\n")
    columns = ["--text-column", "comment", "--author-column", "guest", "--rating-column", "stars"]
    options = ["--encoding", "utf-16", "--base", "spacy_authorsent", "--aspect-seeds", "seeds.csv"]
    authorsent("train", "export.csv", "-o", "model", *columns, *options, *QUICK, cwd=tmp_path)
    nlp = spacy.load(tmp_path / "model")
    doc = nlp("Maria Okafor said it was cheap. Breakfast was fresh and delicious. A wonderful stay.")
    assert doc._.rating in (8, 10) and doc.spans["holders"][0].text == "Maria Okafor"
    assert "eating" in [aspect["name"] for aspect in doc._.aspects]
    assert nlp.config["components"]["jast_rater"]["n_iter"] == 20


def test_unsupervised_reads_no_rating_and_follows_the_lexicon(authorsent, sample, tmp_path):
    rows = [{**row, "rating": "junk"} for row in srsly.read_jsonl(sample / "reviews.jsonl")]
    srsly.write_jsonl(tmp_path / "in.jsonl", rows)
    good, bad = (
        ["delicious", "excellent", "friendly", "lovely", "great", "perfect"],
        ["rude", "dirty", "terrible", "poor", "awful", "noisy"],
    )
    ratings = []
    for sign in (1, -1):
        (tmp_path / "words.csv").write_text(
            "".join(f"{g},{sign}\n{b},{-sign}\n" for g, b in zip(good, bad, strict=True))
        )
        authorsent("train", "in.jsonl", "-o", "model", "--unsupervised", "--lexicon", "words.csv", *QUICK, cwd=tmp_path)
        ratings.append(spacy.load(tmp_path / "model")("The staff were friendly. The coffee was excellent.")._.rating)
    assert ratings == [1, 0]


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("text\nGood\n", [], "no ratings and no opinions"),
        ("text,rating\nGood,5\nFine,5\n", [], "every rating is 5.0"),
        ("text,rating\nGood,5\nBad,0\n", ["--scale", "1", "5"], "line 3: the rating 0 is off the scale"),
        ("text,rating\nGood,5\nBad,1\n", ["--traits", "age"], "column named 'age'"),
        ("text,rating\nGood,5\nBad,1\n", ["--lang", "qq"], "no language 'qq'"),
        ("text,rating\nGood,5\nBad,1\n", ["--components.jast_rater.n_topics", "1000000"], "n_topics must be"),
        ("text,rating\nGood,5\nBad,1\n", ["--components.jast_rater.n_topcs", "5"], "n_topcs"),
        ("text,rating\nGood,5\nBad,1\n", ["--components.ner.moves", "5"], "components.ner.moves is no setting"),
        ("text,rating\nGood,5\nBad,1\n", ["--config", "absent.cfg"], "absent.cfg"),
    ],
)
def test_mistakes_stop_before_training(authorsent, tmp_path, content, arguments, message):
    (tmp_path / "in.csv").write_text(content)
    result = authorsent("train", "in.csv", "-o", "model", *arguments, fails=True, cwd=tmp_path)
    assert message in result.stderr and "Training" not in result.stderr
    assert not (tmp_path / "model").exists()


def test_an_earlier_model_survives_strangers_and_a_full_disk(authorsent, sample, sample_model, tmp_path):
    model = shutil.copytree(sample_model, tmp_path / "model")
    contents = lambda: {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}  # noqa: E731
    before = contents()
    command = ["train", sample / "profiles.jsonl", "--traits", "trip", "-o", model]
    authorsent(*command, fails=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)))
    assert contents() == before
    (model / "notes.txt").write_text("mine")
    assert "notes.txt, which replacing it would lose" in authorsent(*command, fails=True).stderr


def test_update_adds_an_author(authorsent, sample_model, tmp_path):
    harsh = {"text": "The staff were friendly and helpful. The coffee was excellent.", "author": "new", "rating": 2}
    srsly.write_jsonl(tmp_path / "new.jsonl", [harsh] * 10)
    authorsent("update", "new.jsonl", "-m", sample_model, "-o", "updated", cwd=tmp_path)
    authorsent("tables", "-m", "updated", "--authors", "authors.jsonl", "--terms", "terms.jsonl", cwd=tmp_path)
    harshest = max(srsly.read_jsonl(tmp_path / "authors.jsonl"), key=lambda row: row["harshness"])
    assert (harshest["author"], harshest["training_reviews"], harshest["mean_rating"]) == ("new", 10, 2)
    assert {row["group"] for row in srsly.read_jsonl(tmp_path / "terms.jsonl")} == {"business", "family", "uk", "us"}


def test_explain_and_profile(authorsent, sample, sample_model, tmp_path):
    text = "Our kids loved the lift, but the staff were rude."
    reasons = json.loads(authorsent("explain", text, "-m", sample_model, "--author", "guest01", "--json").stdout)
    assert reasons["rating"]["author_known"] and reasons["profile"]["spelling"]["label"] == "uk"
    assert "= score" in authorsent("explain", text, "-m", sample_model).stdout
    authorsent("profile", sample / "profiles.jsonl", "-m", sample_model, "-o", tmp_path / "authors.jsonl")
    truth = {row["author"]: row["trip"] for row in srsly.read_jsonl(sample / "profiles.jsonl")}
    assert {row["author"]: row["predicted_trip"] for row in srsly.read_jsonl(tmp_path / "authors.jsonl")} == truth
