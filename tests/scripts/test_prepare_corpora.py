import gzip
import shutil
from collections import Counter

import pytest
import srsly

from scripts.corpus_splits import drop_seen, split_by_field, split_ratings
from scripts.prepare_corpora import main


def test_each_authors_reviews_are_dealt_evenly_and_copies_dropped():
    rows = [
        {"text": f"{author} {n}", "author": author}
        for author, count in [("a", 13), ("b", 10), ("c", 3)]
        for n in range(count)
    ]
    splits = split_ratings([*rows, {"text": "a 0", "author": "b"}, {"text": "anon", "author": None}], min_reviews=10)
    assert Counter(row["author"] for row in splits["newcomers"]) == {"c": 3, None: 1}
    dealt = Counter((row["author"], row["fold"]) for row in splits["train"] + splits["test"])
    assert sorted(dealt.values()) == [2] * 7 + [3] * 3
    assert {row["fold"] for row in splits["test"]} == {0}


def test_documents_stay_whole_and_reprints_stay_in_the_first_split():
    rows = [{"doc": doc, "text": text} for doc in range(20) for text in ("reprint", f"own {doc}")]
    splits = split_by_field(rows, "doc", {"train": 0.75, "test": 0.25})
    train, test = ({row["doc"] for row in splits[name]} for name in ("train", "test"))
    assert (len(train), len(test), len(train | test)) == (15, 5, 20)
    assert [len(rows) for rows in drop_seen(splits).values()] == [30, 5]


def test_from_assets_prepares_what_it_can_and_fails_on_the_rest(tmp_path, capsys):
    assets, output = tmp_path / "assets", tmp_path / "data"
    (assets / "ntusd").mkdir(parents=True)
    (assets / "ntusd/positive.txt").write_bytes("成功\r\n".encode("cp950"))
    (assets / "ntusd/negative.txt").write_bytes("失敗\n".encode("cp950"))
    (assets / "review_polarity.tar.gz").write_text("<html>Not found</html>")
    (assets / "polnear.zip").write_text("<html>Not found</html>")
    reviews = [{"reviewerID": "R", "asin": str(n), "reviewText": f"Review {n}", "overall": 4.0} for n in range(10)]
    srsly.write_gzip_jsonl(assets / "reviews_Automotive_5.json.gz", reviews)
    (tmp_path / "pan").mkdir()
    for name in "abcd":
        (tmp_path / f"pan/{name}.xml").write_text("<author><document>Hi.</document></author>")
    shutil.make_archive(assets / "pan14-english-reviews", "zip", tmp_path / "pan")
    with pytest.raises(SystemExit) as failure:
        main([str(output), "--assets", str(assets), "--source"])
    for cause in ("review_polarity.tar.gz has the checksum", "scale_data.tar.gz is missing", "cannot unpack"):
        assert cause in str(failure.value)
    assert "holders/mpqa: FETCH BY HAND" in capsys.readouterr().out
    sizes = {
        file.name.removesuffix(".jsonl.gz"): len(list(srsly.read_gzip_jsonl(file))) for file in output.glob("*/*.gz")
    }
    assert sizes == {"amazon.train": 8, "amazon.test": 2, "hotels.train": 3, "hotels.test": 1}
    assert [file.read_text("utf-8") for file in sorted((output / "lexicons/ntusd").iterdir())] == ["失敗\n", "成功\n"]


def test_from_a_folder(tmp_path, capsys):
    source, content = tmp_path / "source", gzip.compress(b'{"text": "Good."}\n')
    with pytest.raises(SystemExit, match="holds no prepared corpus"):
        main([str(tmp_path / "data"), "--source", str(source)])
    (source / "ratings").mkdir(parents=True)
    (source / "ratings/wine.train.jsonl.gz").write_bytes(content)
    for output in (tmp_path / "data", source):
        main([str(output), "--source", str(source)])
        assert (output / "ratings/wine.train.jsonl.gz").read_bytes() == content
    assert "profiles/hotels: not in" in capsys.readouterr().out
