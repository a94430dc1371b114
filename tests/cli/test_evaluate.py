import json
import os
import subprocess
import sys
from statistics import fmean

import pytest
import srsly


def scores_and_rows(authorsent, gold, model, folder):
    authorsent("evaluate", gold, *model, "-o", folder / "scores.json")
    authorsent("analyze", gold, *model, "-o", folder / "rows.jsonl")
    return srsly.read_json(folder / "scores.json"), list(srsly.read_jsonl(folder / "rows.jsonl"))


def test_rating_scores_follow_from_the_analysed_rows(authorsent, sample, tmp_path):
    scores, rows = scores_and_rows(authorsent, sample / "reviews.jsonl", [], tmp_path)
    assert scores == {
        "accuracy": pytest.approx(100 * fmean(row["rating"] == row["predicted_rating"] for row in rows), abs=1e-4),
        "mae": pytest.approx(fmean(abs(row["rating"] - row["predicted_rating"]) for row in rows), abs=1e-4),
        "rmse": pytest.approx(fmean((row["rating"] - row["expected_rating"]) ** 2 for row in rows) ** 0.5, abs=1e-4),
        "unrated": 0,
    }


def test_unusable_labels_are_refused(authorsent, sample, tmp_path):
    assert "no labels for" in authorsent("evaluate", sample / "articles", fails=True).stderr
    (tmp_path / "in.csv").write_text("text,rating\nGood,5\nGreat,90\n")
    assert "line 3: the rating 90 is off the scale" in authorsent("evaluate", tmp_path / "in.csv", fails=True).stderr


@pytest.mark.parametrize("corpus", ["ratings/amazon.test", "holders/mpqa.dev", "profiles/hotels.test"])
def test_an_independent_scorer_agrees(authorsent, real_data, tmp_path, corpus):
    scorer = os.environ.get("AUTHORSENT_SCORER") or pytest.skip("AUTHORSENT_SCORER names no independent scorer")
    task, gold, model = corpus.split("/")[0], tmp_path / "gold.jsonl", []
    rows = list(srsly.read_gzip_jsonl(real_data / f"{corpus}.jsonl.gz"))
    srsly.write_jsonl(gold, rows[::3])
    if task == "profiles":
        model = ["--model", tmp_path / "model"]
        srsly.write_jsonl(tmp_path / "train.jsonl", rows[1::3])
        authorsent("train", tmp_path / "train.jsonl", "--traits", "gender,age", "-o", model[1])
    ours, _ = scores_and_rows(authorsent, gold, model, tmp_path)
    theirs = json.loads(subprocess.check_output([sys.executable, scorer, task, gold, tmp_path / "rows.jsonl"]))
    assert len(theirs) >= 2
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, abs=2e-4)
