import gzip
import json

import pytest
from openpyxl import Workbook

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.labels import Labels, read_labelled
from spacy_authorsent.io.rows import Columns, Source

CLEAN = 'id,text,author,rating\n1,"Café, lovely\nand quiet",007,4.5\n2,Bad; very bad,NA,1\n3,No stars,,\n'
EXPECTED = [
    ("1", "Café, lovely\nand quiet", "007", 4.5),
    ("2", "Bad; very bad", "NA", 1.0),
    ("3", "No stars", None, None),
]
SAVED_AS = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "semicolons": 'id;text;author;rating\n1;"Café, lovely\nand quiet";007;4,5\n2;"Bad; very bad";NA;1\n3;No stars;;\n',
    "tabs": 'id\ttext\tauthor\trating\n1\t"Café, lovely\nand quiet"\t007\t4.5\n'
    "2\tBad; very bad\tNA\t1\n3\tNo stars\t\t",
    "crlf": 'id,text,author,rating\r\n1,"Café, lovely\nand quiet",007,4.5\r\n2,Bad; very bad,NA,1\r\n3,No stars,,\r\n',
    "title": "Text\nExported on 2 May, by the shop\n\n" + CLEAN,
    "separator hint": "sep=,\n" + CLEAN,
    "spaces after commas": CLEAN.replace(",", ", ").replace(",  ", ", "),
    "header case": CLEAN.replace("id,text,author,rating", "ID, Text ,AUTHOR,Rating "),
    "empty rows": CLEAN.replace("\n2,", "\n\n,,,\n2,") + "\n,,,\n",
    "empty columns": CLEAN.replace("rating\n", "rating,,\n").replace("4.5\n", "4.5,,\n"),
    "written ratings": CLEAN.replace("4.5", "4.5 stars").replace("NA,1", "NA,1/5"),
}


def read(path, labels=None, **options):
    rows = read_labelled(Source(path, **options), labels or Labels())
    return [(row["id"], row["text"], row["author"], row["rating"]) for row in rows]


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("form", SAVED_AS)
def test_exports_give_the_clean_rows(tmp_path, form):
    assert read(save(tmp_path, "REVIEWS.CSV", SAVED_AS[form])) == EXPECTED


def test_gzipped_json_lines_and_arrays(tmp_path):
    rows = [dict(zip(["id", "Text", "author", "rating"], row, strict=True)) for row in EXPECTED]
    lines = "\r\n\r\n".join(map(json.dumps, rows))
    assert read(save(tmp_path, "a.jsonl.gz", gzip.compress(lines.encode("utf-8-sig")))) == EXPECTED
    assert read(save(tmp_path, "a.json", json.dumps(rows, indent=2))) == EXPECTED


def test_workbook_with_a_title_and_a_notes_sheet(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet("Data")
    for row in [["Export"], [], ["ID", "Text", "Author", "Rating"], *([int(row[0]), *row[1:]] for row in EXPECTED)]:
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == EXPECTED
    workbook.copy_worksheet(sheet)
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="'Data', 'Data Copy' all hold rows"):
        read(tmp_path / "a.xlsx")


def test_one_column_keeps_its_commas(tmp_path):
    rows = read(save(tmp_path, "a.csv", 'text\nGood, really\n"Bad, ""very"""\n'))
    assert [row[1] for row in rows] == ["Good, really", 'Bad, "very"']


def test_folder_of_texts_is_read_in_order_with_paths_as_ids(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("b/one.TXT", "a.txt", "results.csv", ".hidden.txt"):
        save(tmp_path, name, name)
    assert [row[:2] for row in read(tmp_path)] == [("a.txt", "a.txt"), ("b/one.TXT", "b/one.TXT")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_or_refused(tmp_path, encoding):
    path = save(tmp_path, "a.csv", CLEAN.encode(encoding))
    assert read(path, encoding=encoding) == EXPECTED
    with pytest.raises(InputError, match=r"a\.csv is not UTF-8.*--encoding"):
        read(path)


@pytest.mark.parametrize(
    ("written", "rating"),
    [
        ("4", 4),
        (" 4.0", 4),
        ("3,5", 3.5),
        ("4/5", 4),
        ("4 Stars", 4),
        ("4.0 out of 5 stars", 4),
        ("★★★☆☆", 3),
        ("3½", 3.5),
        ("-1", -1),
        ("87 points", 87),
        ("N/A", None),
        (None, None),
        (0, 0),
    ],
)
def test_ratings_as_written(tmp_path, written, rating):
    assert read(save(tmp_path, "a.jsonl", json.dumps({"text": "x", "rating": written})))[0][3] == rating


def test_trait_labels_ignore_letter_case(tmp_path):
    path = save(tmp_path, "a.csv", "text,Trip\na,Family\nb,family \nc,\n")
    assert [row["trip"] for row in read_labelled(Source(path), Labels(["trip"]))] == ["Family", "Family", None]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "text,rating\n", "has no rows"),
        ("a.csv", "body,rating\nx,1\n", "line 1: no column named 'text'.*--text-column"),
        ("a.csv", "text,Text\nx,y\n", "line 1: two columns"),
        ("a.csv", 'Title\ntext,rating\n"a\nb",1\ngood, very,5\n', "line 5: 3 cells under a header of 2"),
        ("a.csv", "text,rating\ngood\n", "line 2: 1 cells"),
        ("a.csv", 'text,rating\nok,1\n"open,2\nlost,3\n', "line 3: broken row"),
        ("a.csv", "text,rating\nx,great\n", "line 2: the rating 'great' is not a number"),
        ("a.csv", "text,rating\nx,6/5\n", "line 2: .*above its own scale"),
        ("a.csv", "text,rating\nx,4/5\ny,8/10\n", "line 3: .*out of 10, but earlier ones are out of 5"),
        ("a.csv", "text,rating\na,1\nb,55\nc,3\nd,5\n", "line 3: the rating 55 is off the scale of the others, 1 to 5"),
        ("a.csv", "text,rating\na,80\nb,95\nc,9\n", "line 4: the rating 9 is off"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n"b"\n', "line 2: expected a JSON object"),
        ("a.jsonl", '{"text": "a"}\n{"body": "b"}\n', "line 2: no field named 'text'"),
        ("a.jsonl", '{"text": "a", "rating": Infinity}', "line 1: .*not a finite number"),
        ("a.jsonl", '{"text": "a", "opinions": [{"holder": [0, 2]}]}', "line 1: .*outside the text"),
        ("a.jsonl", '{"text": "a", "opinions": [{"holder": "author", "target": [0, 1]}]}', "line 1: the target has 0"),
        ("a.jsonl", '{"text": "a", "opinions": [{"holder": "Kim"}]}', "line 1: the holder 'Kim'"),
        ("a.txt", "x" * 1_000_001, "the limit is 1,000,000"),
        ("a.jsonl.gz", gzip.compress(b'{"text": "a"}\n' * 99)[:-9], "cannot read"),
        ("a.xlsx", "text\nx", "as an Excel workbook"),
        ("a.parquet", "text\nx", "as Parquet"),
        ("a.spacy", "text\nx", "as a spaCy DocBin"),
        ("a.docx", "x", "cannot read this kind of file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read(save(tmp_path, name, content))
    assert name in str(caught.value)


def test_a_stated_scale_decides(tmp_path):
    path = save(tmp_path, "a.csv", "text,rating\na,1\nb,55\nc,3\n")
    assert len(read(path, Labels(scale=(0, 100)))) == 3
    with pytest.raises(InputError, match="line 2: the rating 1 is off the scale, 2 to 100"):
        read(path, Labels(scale=(2, 100)))


def test_a_named_column_must_exist(tmp_path):
    with pytest.raises(InputError, match="no column named 'reviewer'"):
        read(save(tmp_path, "a.csv", CLEAN), columns=Columns(author="reviewer"))


def test_ratings_are_not_read_when_not_wanted(tmp_path):
    assert read(save(tmp_path, "a.csv", "text,rating\nx,great\n"), Labels(ratings=False))[0][3] is None
