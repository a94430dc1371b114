import random
import shutil

import pytest

from spacy_authorsent.errors import InputError, SettingError
from spacy_authorsent.io.corpora.formats import READERS, convert
from spacy_authorsent.io.corpora.sentences import Sentence
from spacy_authorsent.io.values import parse_opinions


def words(row, field="opinions"):
    """Each opinion as the words of its holder, expression, and statement or target."""

    def spell(ranges):
        return "|".join(row["text"][start:end] for start, end in ranges)

    return [
        (
            found["holder"] if isinstance(found["holder"], str) else spell([found["holder"]]),
            spell(found["expression"]),
            spell(found.get("statement") or found["target"]),
        )
        for found in row[field]
    ]


def counts(conversion):
    return {cause.split(",")[0]: len(places) for cause, places in conversion.notes.items()}


def test_brat(corpus):
    conversion = convert("brat", corpus("brat"))
    assert [(row["text"], words(row)) for row in conversion.rows] == [
        ("Prices rose.", []),
        ('Maria Okafor said, "Rents are unfair.', [("Maria Okafor", "said", '"Rents are unfair.')]),
        ('We will fight."', [("implicit", "", 'We will fight."')]),
        ("It is thought that she will win.", [("implicit", "is thought", "she will win")]),
    ]
    row = conversion.rows[1]
    assert (row["id"], row["doc"], row["author_labelled"]) == ("story-1", "story", False)
    assert row["annotations"] == {"a1": row["opinions"], "b2": []}
    assert [row["opinions"][0]["why"] for row in conversion.rows[2:]] == ["outside", "unnamed"]
    assert counts(conversion) == {"sources": 1, "attributions that cover no words": 1}
    assert conversion.report()[0].endswith("story_a1.ann, line 7")


def test_brat_files_side_by_side_and_shifted_offsets(corpus, tmp_path):
    folder = corpus("brat", "Prices rose.", "Old prices rose.")
    for name in ("one", "two"):
        shutil.copytree(folder / "text", tmp_path / "plain" / name)
        shutil.copy(folder / "attributions/story_a1.ann", tmp_path / "plain" / name / "story.ann")
    (tmp_path / "plain/unread.txt").write_text("Nobody annotated this.")
    conversion = convert("brat", tmp_path / "plain")
    assert {row["doc"] for row in conversion.rows} == {"one/story", "two/story"}
    assert counts(conversion)["spans whose offsets cover other words than they quote"] == 14
    assert counts(conversion)["texts with no .ann file"] == 1


def test_line_ends_that_windows_changed(corpus):
    assert convert("brat", corpus("brat", "\n", "\r\n")).rows == convert("brat", corpus("brat")).rows
    assert "inside a word" in convert("mpqa", corpus("mpqa", "\n", "\r\n")).report()[0]


def test_mpqa(corpus):
    conversion = convert("mpqa", corpus("mpqa"))
    first, second = conversion.rows
    assert words(first) == [("author", "foolish", "")] and first["opinions"][0]["author_mention"] == [0, 1]
    assert second["text"] == "Mayor Ito hates the plan, and he said that it failed"
    assert words(second) == [("Mayor Ito", "hates", "the plan,")]
    assert words(second, "objective_speech") == [("he said", "that it failed", "")]
    assert (first["subjective"], second["subjective"], second["original"]) == (True, False, True)
    assert (second["id"], second["opinions"][0]["source"], second["opinions"][0]["depth"]) == (
        "day/piece-1",
        "w,ito",
        2,
    )
    assert counts(conversion) == {
        "opinions and speech events outside every sentence": 1,
        "links to an attitude or target that does not exist": 1,
        "targets outside their opinion's sentence": 1,
    }


def test_semeval(corpus):
    (row,) = convert("semeval", corpus("semeval")).rows
    assert words(row) == [("author", "loved", "the pool"), ("Dad", "found|cold", ""), ("author", "cold", "it")]
    assert [opinion["polarity"] for opinion in row["opinions"]] == ["positive", "negative", None]
    assert row["doc"] == "hotel/review7"
    assert len(convert("semeval", corpus("semeval", '["Dad"]', '["Mum"]')).report()) == 1


def test_pan(corpus):
    conversion = convert("pan", corpus("pan"))
    assert conversion.rows == [
        {"id": "ann", "author": "ann", "text": "Café <b>one</b>.\n\nTwo & three.", "gender": "female", "age": "65-xx"},
        {"id": "bob", "author": "bob", "text": "Hi."},
    ]
    assert counts(conversion) == {"authors with no line in truth.txt": 1, "labelled authors with no .xml file": 1}
    assert convert("pan", corpus("pan", "65-xx", "ireland")).rows[0]["variety"] == "ireland"
    assert convert("pan", corpus("pan", "65-xx", "XX")).rows[0]["age"] is None


@pytest.mark.parametrize(("bylines", "authors"), [("pages", [None, "Ada+Quill"]), ("bylines.tsv", ["007", None])])
def test_polarity(corpus, bylines, authors):
    folder = corpus("polarity")
    conversion = convert("polarity", folder, bylines=folder / bylines)
    assert conversion.rows == [
        {"id": "cv000_17", "text": "a dull film . \n", "author": authors[0], "rating": 0},
        {"id": "cv000_42", "text": "a fine film . \n", "author": authors[1], "rating": 1},
    ]
    assert counts(conversion) == {"reviews with no byline": 1}


def test_scale(corpus):
    assert convert("scale", corpus("scale")).rows == [
        {"id": "5", "text": "a joy . see it !", "author": "Ada+Quill", "rating": 0.8, "label3": 2, "label4": 3},
        {"id": "6", "text": "slow .", "author": "Ada+Quill", "rating": 0.25, "label3": 0, "label4": 0},
    ]


def test_amazon(corpus):
    conversion = convert("amazon", corpus("amazon") / "reviews.json")
    assert conversion.rows == [{"id": "R1_007", "text": "Fits well.", "author": "R1", "item": "007", "rating": 5}]
    assert counts(conversion) == {"reviews with no text": 1}


@pytest.mark.parametrize(
    ("format_name", "old", "new", "message"),
    [
        ("brat", "Cue 28 32", "Cue 28 320", r"a1.ann, line 2: the offsets 28 320 lie outside"),
        ("brat", "T2\tCue 28 32", "T2\tCue 28", r"a1.ann, line 2: not a brat annotation"),
        ("brat", "Cue:T4", "Cue:T44", r"a1.ann, line 9: the event refers to T44"),
        ("mpqa", "99\t900,905", "99\t900-905", r"lre.2.0, line 12: not an MPQA annotation"),
        ("mpqa", "1\t0,28", "1\t0,280", r"gatesentences.mpqa.2.0, line 3: the offsets 0,280 lie outside"),
        ("semeval", '"0:2"', '"0:200"', r"dev.json, item 1: Source has '0:200'"),
        ("semeval", '"Positive"', '"Glad"', r"dev.json, item 1: the polarity 'Glad'"),
        ("semeval", '"Target"', '"Aim"', r"dev.json, item 1: Target must look like"),
        ("semeval", '"sent_id"', "sent_id", r"dev.json, line 1: not valid JSON"),
        ("pan", "&amp;", "&", r"ann.xml, line 5: not valid XML"),
        ("pan", "author>", "html>", r"ann.xml, line 1: expected an <author>"),
        ("pan", "cyd:::MALE:::", "cyd MALE ", r"truth.txt, line 2: expected AUTHOR"),
        ("pan", "cyd", "ann", r"truth.txt, line 2: ann is already labelled"),
        ("polarity", "dull", "d\udce9j\udce0", r"cv000_17.txt is not UTF-8 text: name its encoding"),
        ("scale", "0.25\n", "", r"rating.Ada\+Quill has 1 lines, but id.Ada\+Quill has 2"),
        ("scale", "0.25", "poor", r"rating.Ada\+Quill, line 2: the rating 'poor'"),
        ("amazon", "1.0}", "7}", r"reviews.json, line 2: the rating 7 is off the scale"),
        ("amazon", '"R2"', "null", r"reviews.json, line 2: expected the fields"),
    ],
)
def test_malformed_input_names_file_line_and_cause(corpus, format_name, old, new, message):
    with pytest.raises(InputError, match=message):
        convert(format_name, corpus(format_name, old, new))


@pytest.mark.parametrize("format_name", READERS)
def test_nothing_to_read(format_name, tmp_path):
    with pytest.raises(InputError, match="holds no"):
        convert(format_name, tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        convert(format_name, tmp_path / "absent")


def test_bad_options(tmp_path):
    with pytest.raises(SettingError, match="one of 'amazon'"):
        convert("conll", tmp_path)
    with pytest.raises(SettingError, match="only the polarity"):
        convert("pan", tmp_path, bylines=tmp_path)


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_archives(corpus, tmp_path, kind):
    def packed(*change):
        return tmp_path / shutil.make_archive(tmp_path / "packed", kind, corpus("pan", *change))

    archive = packed()
    conversion = convert("pan", archive)
    assert conversion.rows == convert("pan", corpus("pan")).rows
    assert conversion.report()[0].endswith(str(archive / "bob.xml"))
    with pytest.raises(InputError) as error:
        convert("pan", packed("&amp;", "&"))
    assert str(error.value).startswith(str(archive / "ann.xml"))
    archive.write_bytes(archive.read_bytes()[:150])
    with pytest.raises(InputError, match="cannot unpack"):
        convert("pan", archive)


@pytest.mark.parametrize("seed", range(20))
def test_placed_ranges_cover_the_same_words(seed):
    choose = random.Random(seed)
    document = "".join(choose.choices("ab \n\xa0é", k=40))
    first, last = sorted(choose.choices(range(41), k=2))
    sentence = Sentence(document, first, last)
    for _ in range(50):
        start, end = choose.choices(range(45), k=2)
        expected = " ".join(document[max(start, first) : min(end, last)].split())
        assert [sentence.text[a:b] for a, b in sentence.place([(start, end)])] == ([expected] if expected else [])


@pytest.mark.parametrize("format_name", READERS)
def test_fuzzed_files_give_valid_rows_or_an_input_error(corpus, format_name):
    choose, folder = random.Random(0), corpus(format_name)
    junk = [b"", b"\n", b"\t", b" ", b"0", b"99", b"-1", b'"', b":", b";", b",", b"[]", b"null", b"<", b"\0", b"\xff"]
    options = {"bylines": folder / "bylines.tsv"} if format_name == "polarity" else {}
    files, outcomes = sorted(file for file in folder.rglob("*") if file.is_file()), set()
    for _ in range(40 if format_name == "brat" else 250):
        file = choose.choice(files)
        content = damaged = file.read_bytes()
        for _ in range(choose.randint(1, 3)):
            start = choose.randint(0, len(damaged))
            damaged = damaged[:start] + choose.choice(junk) + damaged[start + choose.choice([0, 1, 2, 9, 999]) :]
        file.write_bytes(damaged)
        try:
            rows = convert(format_name, folder, **options).rows
        except InputError as error:
            assert str(folder) in str(error)
            outcomes.add("refused")
        else:
            for row in rows:
                parse_opinions(row.get("opinions"), len(row["text"]))
            outcomes.add("read")
        file.write_bytes(content)
    assert outcomes == {"refused", "read"}


def test_the_command(authorsent, corpus):
    folder = corpus("pan")
    result = authorsent("convert", "pan", folder, "-o", folder / "rows.csv")
    assert "left out: 1, first at" in result.stderr and "Wrote 2 rows" in result.stderr
    assert '"female"' in (folder / "rows.csv").read_text("utf-8")
    reviews = corpus("amazon")
    assert (
        "is also an input"
        in authorsent("convert", "amazon", reviews, "-o", reviews / "reviews.json", fails=True).stderr
    )
