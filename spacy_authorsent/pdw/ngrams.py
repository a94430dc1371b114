"""Count the n-grams of integer sequences, by 64-bit hash, in one pass."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_authorsent.compiled import compile_kernel

MAX_SIZE = 8
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_EMPTY = np.uint64(0)
# One small record holds all that a lookup needs, so that it costs one cache miss. `place` is where the
# term stands among the entries of the last document that had it.
_SLOT = np.dtype([("key", np.uint64), ("term", np.int32), ("place", np.int32)])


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
    sizes: NDArray[np.uint8]  # (n_terms,) its length in units


def count_ngrams(units: Units, shortest: int, longest: int) -> NgramCounts:
    """Count each document's runs of `shortest` to `longest` units."""
    most_ngrams = np.diff(units.bounds) * (longest - shortest + 1)
    # Pages of these that are never written take no memory.
    room = most_ngrams.sum()
    found = NgramCounts(
        np.zeros(len(units.bounds), np.int64),
        np.empty(room, np.int32),
        np.empty(room, np.float32),
        np.empty(room, np.uint64),
        np.empty(room, np.int64),
        np.empty(room, np.uint8),
    )
    table = np.zeros(1, _SLOT)
    document = n_terms = 0
    while document < len(most_ngrams):
        needed = 2 * (n_terms + int(most_ngrams[document]))
        table = np.zeros(max(4 * len(table), 1 << needed.bit_length()), _SLOT)
        document, n_terms = _count_until_full(units, shortest, longest, table, found, document, n_terms)
    offsets, terms, counts, keys, starts, sizes = found
    end = offsets[-1]
    return NgramCounts(offsets, terms[:end], counts[:end], keys[:n_terms], starts[:n_terms], sizes[:n_terms])


@compile_kernel(inline="always")
def _extend(key: np.uint64, unit: np.uint64) -> np.uint64:
    mixed = (key ^ unit) * _MULTIPLIER
    return (mixed ^ (mixed >> np.uint64(29))) | np.uint64(1)


@compile_kernel(inline="always")
def _find(table: NDArray[np.void], key: np.uint64) -> np.void:
    """The slot that holds `key`, or the empty one where it belongs."""
    mask = len(table) - 1
    index = np.int64(key >> np.uint64(1)) & mask
    while table[index]["key"] != key and table[index]["key"] != _EMPTY:
        index = (index + 1) & mask
    return table[index]


@compile_kernel()
def _count_until_full(
    units: Units, shortest: int, longest: int, table: NDArray[np.void], found: NgramCounts, document: int, n_terms: int
) -> tuple[int, int]:
    """Go on from `document` with an empty table, while it is sure to stay half empty; return how far it got."""
    ids, bounds, unit_keys = units
    offsets, terms, counts, keys, starts, sizes = found
    for term in range(n_terms):
        slot = _find(table, keys[term])
        slot["key"], slot["term"] = keys[term], term
    while document < len(bounds) - 1:
        first, last = bounds[document], bounds[document + 1]
        if 2 * (n_terms + (last - first) * (longest - shortest + 1)) > len(table):
            break
        first_entry = end = offsets[document]
        for start in range(first, last):
            key = _MULTIPLIER
            for size in range(1, min(longest, last - start) + 1):
                key = _extend(key, unit_keys[ids[start + size - 1]])
                if size < shortest:
                    continue
                slot = _find(table, key)
                if slot["key"] == _EMPTY:
                    slot["key"], slot["term"] = key, n_terms
                    keys[n_terms], starts[n_terms], sizes[n_terms] = key, start, size
                    n_terms += 1
                entry = first_entry + slot["place"]
                if entry < end and terms[entry] == slot["term"]:
                    counts[entry] += 1
                else:
                    slot["place"], terms[end], counts[end] = end - first_entry, slot["term"], 1
                    end += 1
        document += 1
        offsets[document] = end
    return document, n_terms
