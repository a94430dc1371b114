import pytest

from spacy_authorsent.errors import InputError
from spacy_authorsent.io import partitions
from spacy_authorsent.io.rows import Source
from spacy_authorsent.io.writers import write_rows

ROWS = [{"id": number, "text": "é\u2028" * (number % 7)} for number in range(5000)]


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(partitions, "SMALLEST_PART_BYTES", 1)


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
@pytest.mark.parametrize("n_parts", [2, 7, 101])
def test_parts_hold_every_row_once(tmp_path, name, n_parts):
    write_rows(tmp_path / name, ROWS)
    parts = partitions.partition(Source(tmp_path / name), n_parts)
    assert n_parts - 2 <= len(parts) <= n_parts and len(parts) > 1
    assert [record.fields for part in parts for record in part.records()] == ROWS


def test_a_late_part_knows_its_true_lines(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "a"}\n' * 99 + "broken\n")
    last = partitions.partition(Source(tmp_path / "a.jsonl"), 4)[-1]
    with pytest.raises(InputError, match="line 100:"):
        list(last.records(true_line_numbers=True))
