"""Hashed n-gram features. Each token ends one feature of every family."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from spacy_authorsent.jast.simd import kernel, step
from spacy_authorsent.rating.cues import Marks
from spacy_authorsent.rating.texts import Texts

WORD, PREFIX, BIGRAM, SKIPGRAM, TRIGRAM = range(5)
N_FAMILIES = 5
PREFIX_LENGTH = 5
MIXER = np.uint64(0x9E3779B97F4A7C15)
KEY_BITS = np.uint64(32)
BUCKET_SHIFT = 14
LENGTH_OFFSET = 5


class Ngrams(NamedTuple):
    """An entry is a distinct feature of a review."""

    starts: np.ndarray  # (n_docs + 1,) each review's first entry
    keys: np.ndarray  # (n_entries,) uint32
    repeats: np.ndarray  # (n_entries,)
    entries: np.ndarray  # (N_FAMILIES, n_tokens) the entry of each occurrence


class KeyTable(NamedTuple):
    """Sorted keys. Being hashes they are spread evenly, so their top bits lead almost straight to them."""

    keys: np.ndarray
    buckets: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray) -> "KeyTable":
        sizes = np.bincount(keys >> BUCKET_SHIFT, minlength=2**32 >> BUCKET_SHIFT)
        return cls(keys, np.r_[0, np.cumsum(sizes)].astype(np.int32))

    def find(self, wanted: np.ndarray) -> np.ndarray:
        """Each wanted key's place, or `len(keys)` if it is not there."""
        places = np.empty(len(wanted), np.uint32)
        _find_keys(self.keys, self.buckets, wanted, places)
        return places


@kernel
def _find_keys(keys: np.ndarray, buckets: np.ndarray, wanted: np.ndarray, places: np.ndarray) -> None:
    for index in range(len(wanted)):
        bucket, found = wanted[index] >> BUCKET_SHIFT, len(keys)
        for place in range(buckets[bucket], buckets[bucket + 1]):
            found = place if keys[place] == wanted[index] else found
        places[index] = found


def token_shares(texts: Texts, marks: Marks) -> np.ndarray:
    """How much each token counts. By the root of the length, long reviews neither saturate nor fade."""
    return marks.emphasis * ((texts.lengths + LENGTH_OFFSET) ** -0.5)[marks.docs]


def find_ngrams(texts: Texts, marks: Marks) -> tuple[Ngrams, np.ndarray]:
    """Also what each occurrence adds to its entry: a feature counts once a review, however often it occurs."""
    forms = [*texts.types, *(word[:PREFIX_LENGTH] for word in texts.types)]
    hashes = np.array([crc32(form.encode("utf-8", "surrogatepass")) for form in forms], np.uint64)
    entries = np.empty((N_FAMILIES, len(texts.tokens)), np.int64)
    keys, repeats = np.empty(entries.size, np.uint32), np.zeros(entries.size, np.int32)
    ngrams = Ngrams(np.zeros(texts.n_docs + 1, np.int64), keys, repeats, entries)
    slots = np.empty(4 * N_FAMILIES * texts.lengths.max() + 1, np.int64)
    _list_entries(hashes.reshape(2, -1).take(texts.tokens, axis=1), marks.negated, texts.starts, slots, ngrams)
    ngrams = Ngrams(ngrams.starts, keys[: ngrams.starts[-1]], repeats[: ngrams.starts[-1]], entries)
    return ngrams, token_shares(texts, marks) / repeats[entries]


@step
def _key(family: int, features: np.uint64) -> np.uint32:
    mixed = features + (np.uint64(family) << KEY_BITS)
    return np.uint32((mixed ^ mixed >> KEY_BITS) * MIXER >> KEY_BITS)


@kernel
def _list_entries(hashes: np.ndarray, negated: np.ndarray, starts: np.ndarray, slots: np.ndarray, out: Ngrams) -> None:
    """`slots` is an open-addressed table of one review's entries."""
    n_entries = 0
    for doc in range(len(starts) - 1):
        n_slots = 1
        while n_slots < 2 * N_FAMILIES * (starts[doc + 1] - starts[doc]):
            n_slots *= 2
        for slot in range(n_slots):
            slots[slot] = -1
        one_back = two_back = np.uint64(0)
        for token in range(starts[doc], starts[doc + 1]):
            negation = np.uint64(negated[token])
            word, prefix = (hashes[0, token] + negation) * MIXER, hashes[1, token] * MIXER + negation
            bigram = (word + one_back) * MIXER
            for family, features in enumerate((word, prefix, bigram, word + two_back, bigram + two_back)):
                key = _key(family, features)
                slot = key & (n_slots - 1)
                while slots[slot] >= 0 and out.keys[slots[slot]] != key:
                    slot = (slot + 1) & (n_slots - 1)
                if slots[slot] < 0:
                    slots[slot], out.keys[n_entries] = n_entries, key
                    n_entries += 1
                out.entries[family, token] = slots[slot]
                out.repeats[slots[slot]] += 1
            one_back, two_back = hashes[0, token], one_back
        out.starts[doc + 1] = n_entries


@kernel
def spread_over_tokens(by_occurrence: np.ndarray, indices: np.ndarray, amounts: np.ndarray) -> None:
    """Split each occurrence's amount evenly among the tokens that it is made of."""
    for token in range(len(indices)):
        bigram, skipgram = by_occurrence[BIGRAM, token] / 2, by_occurrence[SKIPGRAM, token] / 2
        trigram = by_occurrence[TRIGRAM, token] / 3
        amounts[token] = by_occurrence[WORD, token] + by_occurrence[PREFIX, token] + bigram + skipgram + trigram
        amounts[token - min(indices[token], 1)] += bigram + trigram
        amounts[token - 2 * (indices[token] >= 2)] += skipgram + trigram
