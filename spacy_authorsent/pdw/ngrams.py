"""Count the n-grams of integer sequences, by 64-bit hash, in one pass."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_authorsent.compiled import compile_kernel

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_EMPTY = np.uint64(0)
# One record holds all that a lookup touches, so that a term costs one cache miss.
_SLOT = np.dtype([("key", np.uint64), ("term", np.int64), ("entry", np.int64), ("origin", np.int64)])
MAX_SIZE = 8


class Units(NamedTuple):
    """Documents as runs of words or characters: document i is `ids[bounds[i]:bounds[i + 1]]`."""

    ids: NDArray[np.uint32]
    bounds: NDArray[np.int64]  # (n_documents + 1,)
    keys: NDArray[np.uint64]  # (n_ids,) what each id hashes as


class NgramCounts(NamedTuple):
    """A document by n-gram matrix in CSR form, with its n-grams numbered as first seen."""

    offsets: NDArray[np.int64]  # (n_documents + 1,)
    terms: NDArray[np.int32]  # (n_entries,)
    counts: NDArray[np.float32]  # (n_entries,)
    keys: NDArray[np.uint64]  # (n_terms,) the same in every corpus and process
    starts: NDArray[np.int64]  # (n_terms,) where in the units each first occurs
    sizes: NDArray[np.int64]  # (n_terms,) its length in units


def count_ngrams(units: Units, shortest: int, longest: int) -> NgramCounts:
    """Count each document's runs of `shortest` to `longest` units."""
    most_ngrams = np.diff(units.bounds) * (longest - shortest + 1)
    # Pages of these that are never written take no memory.
    terms = np.empty(most_ngrams.sum(), np.int32)
    counts = np.empty(len(terms), np.float32)
    offsets = np.zeros(len(units.bounds), np.int64)
    table = np.zeros(1, _SLOT)
    document = n_terms = 0
    while document < len(most_ngrams):
        needed = 2 * (n_terms + int(most_ngrams[document]))
        grown = np.zeros(max(4 * len(table), 1 << needed.bit_length()), _SLOT)
        _rehash(table, grown)
        table = grown
        document, n_terms = _count_until_full(
            units, shortest, longest, table, offsets, terms, counts, document, n_terms
        )
    slots = np.empty(n_terms, _SLOT)
    used = table[table["key"] != _EMPTY]
    slots[used["term"]] = used
    starts, extra_units = np.divmod(slots["origin"], MAX_SIZE)
    end = offsets[-1]
    return NgramCounts(offsets, terms[:end], counts[:end], slots["key"].copy(), starts, extra_units + 1)


@compile_kernel(inline="always")
def _extend(key: np.uint64, unit: np.uint64) -> np.uint64:
    mixed = (key ^ unit) * _MULTIPLIER
    return (mixed ^ (mixed >> np.uint64(29))) | np.uint64(1)


@compile_kernel(inline="always")
def _find(table: NDArray[np.void], key: np.uint64) -> np.int64:
    """The slot that holds `key`, or the empty one where it belongs."""
    mask = len(table) - 1
    slot = np.int64(key >> np.uint64(1)) & mask
    while table[slot]["key"] != key and table[slot]["key"] != _EMPTY:
        slot = (slot + 1) & mask
    return slot


@compile_kernel()
def _rehash(table: NDArray[np.void], grown: NDArray[np.void]) -> None:
    for slot in range(len(table)):
        if table[slot]["key"] != _EMPTY:
            grown[_find(grown, table[slot]["key"])] = table[slot]


@compile_kernel()
def _count_until_full(
    units: Units,
    shortest: int,
    longest: int,
    table: NDArray[np.void],
    offsets: NDArray[np.int64],
    terms: NDArray[np.int32],
    counts: NDArray[np.float32],
    document: int,
    n_terms: int,
) -> tuple[int, int]:
    """Count whole documents while the table is sure to stay half empty; return where it got to."""
    ids, bounds, unit_keys = units
    while document < len(bounds) - 1:
        first, last = bounds[document], bounds[document + 1]
        if 2 * (n_terms + (last - first) * (longest - shortest + 1)) > len(table):
            break
        first_entry = entry = offsets[document]
        for start in range(first, last):
            key = _MULTIPLIER
            for extra_units in range(min(longest, last - start)):
                key = _extend(key, unit_keys[ids[start + extra_units]])
                if extra_units + 1 < shortest:
                    continue
                slot = table[_find(table, key)]
                if slot["key"] == _EMPTY:
                    slot["key"], slot["term"], slot["entry"] = key, n_terms, -1
                    slot["origin"] = start * MAX_SIZE + extra_units
                    n_terms += 1
                if slot["entry"] < first_entry:
                    slot["entry"], terms[entry], counts[entry] = entry, slot["term"], 0
                    entry += 1
                counts[slot["entry"]] += 1
        document += 1
        offsets[document] = entry
    return document, n_terms
