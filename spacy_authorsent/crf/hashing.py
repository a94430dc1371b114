"""Feature templates hashed to rows of a weight table, and sums over those rows."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from spacy_authorsent.crf.kernels import kernel

HASH_BITS = 22
N_SLOTS = 1 << HASH_BITS
NO_ROW = 0
MIXER = np.uint64(0x9E3779B97F4A7C15)
PAST_THE_EDGE = np.uint64(0x5BD1E9955BD1E995)
PART = re.compile(r"(\w+)(?:\[([+-]\d+)\])?")


class Templates(NamedTuple):
    """Template t joins `parts[ends[t]:ends[t + 1]]`, each an index into `columns` and an offset."""

    columns: tuple[str, ...]
    parts: np.ndarray
    ends: np.ndarray
    seeds: np.ndarray


@cache
def parse_templates(templates: tuple[str, ...]) -> Templates:
    """A template such as "word[-1]&shape" joins the previous word with this word's shape."""
    parsed = [PART.findall(template) for template in templates]
    columns = tuple(sorted({name for parts in parsed for name, _ in parts}))
    return Templates(
        columns,
        np.array([(columns.index(name), int(offset or 0)) for parts in parsed for name, offset in parts]),
        np.cumsum([0, *map(len, parsed)]),
        np.array([crc32(template.encode()) for template in templates], np.uint64),
    )


def hash_features(templates: Templates, columns: Sequence[np.ndarray], bounds: np.ndarray) -> np.ndarray:
    """(n_words, n_templates) slots, from one (n_words,) array of integers for each of `templates.columns`."""
    values = np.empty((len(templates.columns), bounds[-1]), np.uint64)
    for row, column in zip(values, columns, strict=True):
        row[:] = column
    slots = np.empty((bounds[-1], len(templates.seeds)), np.int32)
    _hash_features(values, templates.parts, templates.ends, templates.seeds, bounds, slots)
    return slots


@kernel
def _hash_features(
    values: np.ndarray, parts: np.ndarray, ends: np.ndarray, seeds: np.ndarray, bounds: np.ndarray, slots: np.ndarray
) -> None:
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        for word in range(first, stop):
            for template in range(len(seeds)):
                state = seeds[template] * MIXER
                for part in range(ends[template], ends[template + 1]):
                    other = word + parts[part, 1]
                    state ^= values[parts[part, 0], other] if first <= other < stop else PAST_THE_EDGE
                    state = (state ^ (state >> np.uint64(31))) * MIXER
                slots[word, template] = state >> np.uint64(64 - HASH_BITS)


def frequent_slots(slots: np.ndarray, min_count: int, limit: int) -> np.ndarray:
    """In rising order, the `limit` most frequent of the slots that occur `min_count` times."""
    counts = np.zeros(N_SLOTS, np.int64)
    np.add.at(counts, slots.ravel(), 1)
    common = np.flatnonzero(counts >= min_count)
    return np.sort(common[np.argsort(-counts[common], kind="stable")[:limit]]).astype(np.int32)


def slot_rows(known_slots: np.ndarray) -> np.ndarray:
    """(N_SLOTS,) each slot's row in a table that has one for each known slot, after `NO_ROW`."""
    rows = np.zeros(N_SLOTS, np.int32)
    rows[known_slots] = np.arange(1, len(known_slots) + 1)
    return rows


@kernel
def sum_rows(table: np.ndarray, rows: np.ndarray, sums: np.ndarray) -> None:
    """Add `table[rows[word]]` to `sums[word]`."""
    for word in range(rows.shape[0]):
        for template in range(rows.shape[1]):
            row = rows[word, template]
            if row != NO_ROW:
                for column in range(table.shape[1]):
                    sums[word, column] += table[row, column]


@kernel
def scatter_rows(d_sums: np.ndarray, rows: np.ndarray, d_table: np.ndarray) -> None:
    """The gradient of `sum_rows`, added to `d_table`."""
    for word in range(rows.shape[0]):
        for template in range(rows.shape[1]):
            row = rows[word, template]
            if row != NO_ROW:
                for column in range(d_table.shape[1]):
                    d_table[row, column] += d_sums[word, column]
