"""Minimal pairs through the bundled rater, and what its files must not hold. The texts are model-written."""

import re

import numpy as np
import pytest
import spacy
import srsly

from spacy_authorsent import BUNDLED_PIPELINE


@pytest.fixture(scope="module")
def bundled():
    return spacy.load("spacy_authorsent")


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("The soup was tasty.", "The soup was not tasty."),
        ("The sequel is not dull.", "The sequel is dull."),
        ("I would recommend this shop.", "I wouldn't recommend this shop."),
        ("I can't recommend it enough.", "I can't recommend it."),
        ("The room was dirty, but the staff were lovely.", "The staff were lovely, but the room was dirty."),
        ("Although it starts badly, it is a wonderful read.", "Although it starts well, it is an awful read."),
        ("Critics called it dreadful, but I loved it.", "Critics called it wonderful, but I hated it."),
        ("My wife said it was terrible. I think it is fine.", "My wife said it was superb. I think it is poor."),
        ('"Total garbage," one buyer wrote. It works for me.', '"A real gem," one buyer wrote. It broke in a week.'),
    ],
)
def test_minimal_pairs(bundled, better, worse):
    high, low = bundled(better)._, bundled(worse)._
    assert high.rating >= 4 > low.rating
    assert high.expected_rating - low.expected_rating > 1


@pytest.mark.parametrize(
    ("frame", "adopted"),
    [
        ("Everyone says it is {}, and I agree.", True),
        ("Critics said it was {}. They were right.", True),
        ("As other reviewers have said, it is {}.", True),
        ("It came on Monday. Like others have mentioned, it is {}.", True),
        ("I agree with the reviewers who said that it is {}.", True),
        ("My wife says it is {}, and I couldn't agree more.", True),
        ("Everyone says it is {}, but I don't agree.", False),
        ("Critics said it was {}. They were not right.", False),
        ("I agree that it is blue, but my wife says it is {}.", False),
        ("Critics said it was {}. It is long. About that, I agree.", False),
    ],
)
def test_a_quotation_counts_if_the_writer_adopts_it(bundled, frame, adopted):
    high, low = (bundled(frame.format(word))._.expected_rating for word in ("excellent", "terrible"))
    assert high - low > 1 if adopted else high == low


def test_it_says_how_much_evidence_it_had(bundled):
    counts = [doc._.rating_evidence for doc in bundled.pipe(["Zxqv blorf.", "Awful.", "Awful, flimsy plastic."])]
    assert counts == [0, 1, 3]


@pytest.mark.parametrize(
    ("text", "aspects"),
    [("Excellent!", set()), ("Excellent acting!", {"acting"}), ("Fair price, awful smell.", {"price", "smell"})],
)
def test_an_aspect_is_listed_only_if_the_text_names_it(bundled, text, aspects):
    assert {aspect["name"] for aspect in bundled(text)._.aspects} == aspects


def test_it_is_small_and_knows_no_author_or_trait(bundled):
    assert sum(file.stat().st_size for file in BUNDLED_PIPELINE.rglob("*") if file.is_file()) < 20_000_000
    assert bundled.pipe_names == ["author_opinion", "opinion_holder", "jast_rater"]
    assert bundled.get_pipe("jast_rater").author_table() == []


def test_it_holds_no_reviewers_id_or_name(real_data):
    files = (real_data / f"ratings/{name}.train.jsonl.gz" for name in ("amazon", "polarity", "scale"))
    authors = {row["author"].lower().split("%40")[0] for file in files for row in srsly.read_gzip_jsonl(file)}
    names = [re.findall("[a-z0-9]+", author) for author in authors]
    texts = [file.read_text("utf-8") for file in BUNDLED_PIPELINE.rglob("*.json")]
    texts.append(np.load(BUNDLED_PIPELINE.parent / "lang/en/word_table.npz")["words"].tobytes().decode())
    words = re.findall("[a-z0-9]+", " ".join(texts).lower())
    assert {"joblo", "berardinelli"} <= {name[-1] for name in names}
    assert not {"berardinelli", *(name[0] for name in names if len(name) == 1)} & set(words)
    running = " ".join(words)
    assert not [name for name in names if len(name) > 1 and f" {' '.join(name)} " in running]
