import csv
import datetime
import errno
import json

import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.atomic import check_output_files, check_output_folder, replacing
from spacy_authorsent.io.rows import Source
from spacy_authorsent.io.writers import write_rows

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", "'=kept"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.json", "a.csv", "a.tsv.gz", "a.xlsx", "a.parquet"])
@settings(max_examples=15, derandomize=True, deadline=None)
@given(texts=st.lists(st.text(min_size=1) | st.sampled_from(FORMULAS), min_size=1, max_size=5))
def test_any_text_comes_back_unchanged(tmp_path_factory, name, texts):
    path = tmp_path_factory.mktemp("out") / name
    rows = [{"id": f"r{number}", "text": text} for number, text in enumerate(texts)]
    write_rows(path, rows)
    assert [record.fields for record in Source(path).records()] == rows


def test_formulas_open_as_text(tmp_path):
    rows = [{"=name": text, "score": -0.5, "written": "-3,5"} for text in FORMULAS]
    write_rows(tmp_path / "a.csv", rows)
    with open(tmp_path / "a.csv", encoding="utf-8-sig", newline="") as stream:
        assert list(csv.reader(stream)) == [
            ["'=name", "score", "written"],
            *(["'" + f, "-0.5", "-3,5"] for f in FORMULAS),
        ]
    write_rows(tmp_path / "a.xlsx", rows)
    sheet = load_workbook(tmp_path / "a.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [(text, "s") for text in ["=name", *FORMULAS]]
    assert sheet["B2"].value == -0.5


def test_a_field_that_appears_late_gets_its_column_and_type(tmp_path):
    day = datetime.date(2020, 5, 2)
    rows = [{"id": 1, "stars": 4, "tags": ["a"]}] * 3000 + [{"id": "x", "stars": 4.5, "day": day}]
    write_rows(tmp_path / "a.parquet", rows)
    written = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist()
    assert written[0] == {"id": "1", "stars": 4.0, "tags": ["a"], "day": None}
    assert written[-1] == {"id": "x", "stars": 4.5, "tags": None, "day": day}


def test_json_stays_valid(tmp_path):
    write_rows(tmp_path / "a.jsonl", [{"cut": "\ud83d", "gap": [float("nan")]}])
    assert json.loads((tmp_path / "a.jsonl").read_text("utf-8")) == {"cut": "\ud83d", "gap": [None]}


def test_excel_refuses_what_it_would_cut(tmp_path):
    with pytest.raises(InputError, match="row 2: 'text' has 40,000 characters"):
        write_rows(tmp_path / "a.xlsx", [{"text": "x" * 40_000}])
    assert not list(tmp_path.iterdir())


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    def rows():
        yield {"text": "new"}
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a.jsonl"
    path.write_text("old")
    with pytest.raises(OSError, match="No space"):
        write_rows(path, rows())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_folder_is_replaced_whole(tmp_path):
    for name in ("old", "new"):
        with replacing(tmp_path / "model") as draft:
            draft.mkdir()
            (draft / name).touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "new"]


def test_outputs_never_replace_inputs_or_strangers(tmp_path):
    source = tmp_path / "data" / "a.csv"
    source.parent.mkdir()
    source.touch()
    (tmp_path / "link.csv").symlink_to(source)
    with pytest.raises(InputError, match="also an input"):
        check_output_files([tmp_path / "link.csv"], [source])
    with pytest.raises(InputError, match="also another output"):
        check_output_files([tmp_path / "b.csv", tmp_path / "data/../b.csv"], [source])
    with pytest.raises(InputError, match=r"holds .*a\.csv"):
        check_output_folder(tmp_path, [source], lambda entry: True)
    with pytest.raises(InputError, match="would lose"):
        check_output_folder(source.parent, [], lambda entry: False)
