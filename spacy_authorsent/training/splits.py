"""Holding rows out without splitting a document or an author."""

import random
from collections.abc import Sequence

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.rows import Row


def hold_out(rows: Sequence[Row], n_rows: int, together: Sequence[str]) -> tuple[list[Row], list[Row]]:
    """The kept rows, and about `n_rows` held out, both in their order.

    Rows stay together by the first of the `together` fields that they have.
    """
    groups: dict[object, list[int]] = {}
    for index, row in enumerate(rows):
        key = next(((name, row[name]) for name in together if row.get(name) is not None), index)
        groups.setdefault(key, []).append(index)
    if len(groups) < 2:
        raise InputError(f"cannot hold out any of these {len(rows)} rows, as they belong together; give --dev")
    shuffled = random.Random(0).sample(list(groups.values()), len(groups))
    held: set[int] = set()
    for group in shuffled:
        if len(held) < n_rows and len(held) + len(group) <= 2 * n_rows and len(held) + len(group) < len(rows):
            held.update(group)
    if not held:
        held.update(sorted(shuffled, key=len)[0])
    return [row for index, row in enumerate(rows) if index not in held], [rows[index] for index in sorted(held)]
