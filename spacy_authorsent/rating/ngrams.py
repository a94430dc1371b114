"""Hashed n-gram features. Each token ends one feature of every family."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from spacy_authorsent.rating.cues import Marks
from spacy_authorsent.rating.texts import Texts

PREFIX_LENGTH = 5
# How far back each family's tokens lie: word, prefix, bigram, skip-gram, trigram.
FAMILIES = ((0,), (0,), (0, 1), (0, 2), (0, 1, 2))
REACH = 2
SPREAD = np.array([[(back in family) / len(family) for family in FAMILIES] for back in range(REACH + 1)])
MIXER = np.uint64(0x9E3779B97F4A7C15)
KEY_BITS = np.uint64(32)
LENGTH_OFFSET = 5


class Ngrams(NamedTuple):
    """An entry is a distinct feature of a review. They are sorted by review, then key."""

    docs: np.ndarray  # (n_entries,)
    keys: np.ndarray  # (n_entries,) uint32
    entries: np.ndarray  # (families, n_tokens) the entry of each occurrence
    shares: np.ndarray  # (families, n_tokens) what each occurrence adds to its entry's value


def token_shares(texts: Texts, marks: Marks) -> np.ndarray:
    """How much each token counts. By the root of the length, long reviews neither saturate nor fade."""
    return marks.emphasis * ((texts.lengths + LENGTH_OFFSET) ** -0.5)[marks.docs]


def find_ngrams(texts: Texts, marks: Marks) -> Ngrams:
    """A feature counts once a review, however often it occurs."""
    words = _hashes(texts.types)[texts.tokens]
    prefixes = _hashes([word[:PREFIX_LENGTH] for word in texts.types])[texts.tokens]
    earlier = np.zeros((REACH + 1, len(words)), np.uint64)
    for back in range(1, REACH + 1):
        earlier[back, back:] = words[:-back] * (marks.indices[back:] >= back)
    current = (words + marks.negated) * MIXER
    bigrams = (current + earlier[1]) * MIXER
    keys = np.array([current, prefixes * MIXER + marks.negated, bigrams, current + earlier[2], bigrams + earlier[2]])
    keys += np.arange(len(FAMILIES), dtype=np.uint64)[:, None] << KEY_BITS
    keys ^= keys >> KEY_BITS
    keys = keys * MIXER >> KEY_BITS | marks.docs.astype(np.uint64) << KEY_BITS
    distinct, entries, repeats = np.unique(keys.ravel(), return_inverse=True, return_counts=True)
    entries = entries.reshape(keys.shape)
    docs = (distinct >> KEY_BITS).astype(np.int64)
    return Ngrams(docs, distinct.astype(np.uint32), entries, token_shares(texts, marks) / repeats[entries])


def spread_over_tokens(by_occurrence: np.ndarray, marks: Marks) -> np.ndarray:
    """Split each occurrence's amount evenly among the tokens that it is made of."""
    # Not a matrix product, whose rounding would depend on the batch.
    by_distance = (SPREAD[:, :, None] * by_occurrence).sum(axis=1)
    amounts = by_distance[0]
    for back in range(1, REACH + 1):
        moved = by_distance[back] * (marks.indices >= back)
        amounts += by_distance[back] - moved
        amounts[:-back] += moved[back:]
    return amounts


def _hashes(words: list[str]) -> np.ndarray:
    return np.array([crc32(word.encode("utf-8", "surrogatepass")) for word in words], np.uint64)
