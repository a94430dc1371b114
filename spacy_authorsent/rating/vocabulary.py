"""The words that JAST sees: plain words, negated words, and optionally collocations."""

from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from spacy_authorsent.checks import check_array
from spacy_authorsent.jast.coding import RARE_WORD, choose_words
from spacy_authorsent.rating.cues import WORD, Cues, Marks
from spacy_authorsent.rating.settings import RaterSettings
from spacy_authorsent.rating.texts import Texts

PAIR_SHIFT = 32
COLLOCATION_COUNT, COLLOCATION_SHARE = 10, 0.2


@dataclass
class Vocabulary:
    """Row 0 is the rare word, then come `words`, then `pairs`."""

    words: list[str]
    negated: np.ndarray  # (len(words),) bool
    pairs: np.ndarray  # Sorted int64: the rows of two adjacent words. The second token stands for both.
    negation: bool

    def __len__(self) -> int:
        return 1 + len(self.words) + len(self.pairs)

    @cached_property
    def _rows(self) -> list[dict[str, int]]:
        rows: list[dict[str, int]] = [{}, {}]
        for row, (word, negated) in enumerate(zip(self.words, self.negated.tolist(), strict=True), 1):
            rows[negated][word] = row
        return rows

    def names(self, cues: Cues) -> list[str]:
        negator = next(iter(cues.negators), "")
        names = ["", *(f"{negator} {w}" if negated else w for w, negated in zip(self.words, self.negated, strict=True))]
        return names + [f"{names[first]} {names[second]}" for first, second in zip(*self.pair_rows, strict=True)]

    @property
    def pair_rows(self) -> tuple[np.ndarray, np.ndarray]:
        return np.divmod(self.pairs, 1 << PAIR_SHIFT)

    def encode(self, texts: Texts, marks: Marks) -> np.ndarray:
        by_type = np.array([list(map(rows.get, texts.types, repeat(RARE_WORD))) for rows in self._rows], np.int32)
        words = by_type[_is_negated(marks, self.negation).view(np.int8), texts.tokens]
        if len(self.pairs):
            pairs = _adjacent_pairs(words, marks)
            places = np.searchsorted(self.pairs, pairs)
            is_known = self.pairs.take(places, mode="clip") == pairs
            words[is_known] = 1 + len(self.words) + places[is_known]
        return words

    @classmethod
    def learn(cls, texts: Texts, cues: Cues, settings: RaterSettings) -> "Vocabulary":
        numbers = {word: number for number, word in enumerate(texts.types)}
        counts = np.zeros(2 * len(numbers), np.int64)
        for _, chunk in texts.chunks():
            types = np.array([numbers[word] for word in chunk.types], np.int64)[chunk.tokens]
            np.add.at(counts, 2 * types + _is_negated(cues.mark(chunk), settings.negation), 1)
        # A lexicon word says something even if it was seen only once.
        counts[(counts > 0) & (cues.scores(texts.types).repeat(2) != 0)] += settings.min_count - 1
        types, negated = np.divmod(choose_words(counts, settings), 2)
        vocabulary = cls([texts.types[i] for i in types], negated == 1, np.zeros(0, np.int64), settings.negation)
        if settings.bigrams:
            vocabulary.pairs = vocabulary._find_collocations(texts, cues)[: settings.max_words]
        return vocabulary

    def _find_collocations(self, texts: Texts, cues: Cues) -> np.ndarray:
        """Pairs of content words that account for a good share of the rarer one's uses."""
        uses, found = np.zeros(len(self), np.int64), []
        for _, chunk in texts.chunks():
            marks = cues.mark(chunk)
            words = np.where(marks.kinds == WORD, self.encode(chunk, marks), RARE_WORD)
            uses += np.bincount(words, minlength=len(self))
            found.append(_adjacent_pairs(words, marks)[(words != RARE_WORD) & (np.roll(words, 1) != RARE_WORD)])
        pairs, counts = np.unique(np.concatenate(found), return_counts=True)
        first, second = np.divmod(pairs, 1 << PAIR_SHIFT)
        needed = np.maximum(COLLOCATION_COUNT, COLLOCATION_SHARE * np.minimum(uses[first], uses[second]))
        return pairs[(first != RARE_WORD) & (counts >= needed)]

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Vocabulary":
        words = list(map(str, state["words"]))
        negated = check_array("negated", state["negated"], np.bool_, (len(words),))
        vocabulary = cls(
            words, negated, check_array("pairs", state["pairs"], np.int64, (None,)), bool(state["negation"])
        )
        check_array("pair rows", np.array(vocabulary.pair_rows), np.int64, (2, None), low=1, below=len(words) + 1)
        return vocabulary


def _is_negated(marks: Marks, negation: bool) -> np.ndarray:
    """A negator's first content word, and any lexicon word in its reach. More would make a topic of negation."""
    candidates = marks.negated & (marks.kinds == WORD) & negation
    so_far = np.cumsum(candidates)
    is_first = so_far - np.maximum.accumulate(so_far * ~marks.negated) == 1
    return candidates & (is_first | (marks.sentiment != 0))


def _adjacent_pairs(words: np.ndarray, marks: Marks) -> np.ndarray:
    previous = np.where(marks.indices > 0, np.roll(words, 1), RARE_WORD)
    return previous.astype(np.int64) << PAIR_SHIFT | words
