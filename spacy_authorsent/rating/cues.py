"""What word lists and punctuation say about each token: negation, emphasis and lexicon sentiment."""

import re
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.checks import check_array, check_setting
from spacy_authorsent.rating.texts import Texts

WORD, STOP_WORD, NEGATOR, CONTRAST, CONCESSION, SYMBOL, PAUSE, FULL_STOP = range(8)
PUNCTUATION = {
    **dict.fromkeys([*",;:()—–，；：、（）", "--"], PAUSE),
    **dict.fromkeys([*".!?…。！？।؟", "..", "...", "....", "!!", "!!!", "?!"], FULL_STOP),
}
# Letters, digits and emoji.
HAS_MEANING = re.compile(r"[^\W_]|[\u2600-\u27bf\U0001f300-\U0001faff]")
NEGATION_REACH = 4
NEGATED_SENTIMENT = -0.7
OUTWEIGHED, OUTWEIGHING = 0.5, 1.3


class Marks(NamedTuple):
    """Every shape is (n_tokens,)."""

    docs: np.ndarray
    indices: np.ndarray  # Within the review.
    sentences: np.ndarray  # Numbered through the batch, as are clauses.
    clauses: np.ndarray
    kinds: np.ndarray
    negated: np.ndarray
    emphasis: np.ndarray
    lateness: np.ndarray  # From 0 to 1, rising steeply toward the end, where verdicts are.
    sentiment: np.ndarray  # The lexicon's score, negation included.


@dataclass
class Cues:
    lexicon: dict[str, float]  # Scores from -1 to 1.
    stop_words: list[str]
    negators: list[str]
    contrasts: list[str]
    concessions: list[str]

    @cached_property
    def _listed(self) -> dict[str, int]:
        lists = {
            STOP_WORD: self.stop_words,
            NEGATOR: self.negators,
            CONTRAST: self.contrasts,
            CONCESSION: self.concessions,
        }
        return {word: kind for kind, words in lists.items() for word in words} | PUNCTUATION

    def kinds(self, types: list[str]) -> np.ndarray:
        listed, has_meaning, lexicon = self._listed.get, HAS_MEANING.search, self.lexicon
        kinds = [listed(word) or (WORD if word in lexicon or has_meaning(word) else SYMBOL) for word in types]
        return np.array(kinds, np.int8)

    def scores(self, types: list[str]) -> np.ndarray:
        return np.fromiter(map(self.lexicon.get, types, repeat(0)), np.float32, len(types))

    def mark(self, texts: Texts) -> Marks:
        docs, places = texts.docs, np.arange(len(texts.tokens))
        indices, kinds = places - texts.starts[docs], self.kinds(texts.types)[texts.tokens]
        opens_sentence, opens_clause = indices == 0, (kinds == CONTRAST) | (kinds == CONCESSION)
        opens_sentence[1:] |= kinds[:-1] == FULL_STOP
        opens_clause[1:] |= kinds[:-1] == PAUSE
        opens_clause |= opens_sentence

        def latest(flags: np.ndarray) -> np.ndarray:
            return np.maximum.accumulate(np.where(flags, places, -1))

        clause_start, negator, contrast = latest(opens_clause), latest(kinds == NEGATOR), latest(kinds == CONTRAST)
        negated = (negator >= clause_start) & (places - negator <= NEGATION_REACH) & (kinds <= STOP_WORD)

        sentences = np.cumsum(opens_sentence) - 1
        last_contrast = np.maximum.reduceat(contrast, places[opens_sentence])[sentences]
        emphasis = np.where(contrast >= latest(opens_sentence), OUTWEIGHING, 1.0)
        emphasis[(places < last_contrast) | (kinds[clause_start] == CONCESSION)] = OUTWEIGHED

        sentiment = self.scores(texts.types)[texts.tokens] * np.where(negated, NEGATED_SENTIMENT, kinds != NEGATOR)
        lateness = ((indices + 0.5) / texts.lengths[docs]) ** 2
        clauses = np.cumsum(opens_clause) - 1
        return Marks(docs, indices, sentences, clauses, kinds, negated, emphasis, lateness, sentiment)

    def subjective_tokens(self, texts: Texts) -> np.ndarray:
        """The tokens of sentences with a lexicon word, and of reviews that have no such sentence."""
        marks = self.mark(texts)
        in_sentence = np.bincount(marks.sentences, marks.sentiment != 0)[marks.sentences]
        in_review = np.bincount(marks.docs, marks.sentiment != 0)[marks.docs]
        return np.flatnonzero((in_sentence > 0) | (in_review == 0))

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Cues":
        lexicon = dict(state["lexicon"])
        check_array(
            "the lexicon", np.array(list(lexicon.values()), np.float64), np.float64, (None,), low=-1, below=1.001
        )
        return cls(lexicon, *(list(map(str, state[field.name])) for field in fields(cls)[1:]))


def scale_lexicon(lexicon: dict[str, float]) -> dict[str, float]:
    """Lower-case words, with scores of at most 1 in size."""
    for word, score in lexicon.items():
        check_setting(f"the lexicon's score for {word!r}", score, -1e12, 1e12)
    largest = max(map(abs, lexicon.values()), default=0)
    return {word.lower(): round(score / largest, 4) for word, score in lexicon.items() if score}
