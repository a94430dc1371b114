import pytest

from spacy_authorsent.errors import InputError
from spacy_authorsent.training.splits import hold_out


def test_groups_stay_on_one_side_and_no_row_is_lost():
    rows = [{"id": number, "doc": f"d{number % 20}" if number % 3 else None} for number in range(300)]
    kept, held = hold_out(rows, 30, ["doc"])
    assert 30 <= len(held) <= 60
    assert sorted(kept + held, key=lambda row: row["id"]) == rows
    assert {row["doc"] for row in kept} & {row["doc"] for row in held} <= {None}


def test_one_huge_group_is_kept_for_training():
    rows = [{"doc": "big"}] * 90 + [{"doc": "small"}] * 30
    assert hold_out(rows, 5, ["doc"])[1] == rows[90:]


def test_a_single_group_cannot_be_split():
    with pytest.raises(InputError, match="--dev"):
        hold_out([{"doc": "a"}] * 5, 1, ["doc"])
