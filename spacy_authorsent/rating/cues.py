"""What word lists and punctuation say about each token: negation, emphasis and lexicon sentiment."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.checks import check_array, check_setting
from spacy_authorsent.jast.simd import kernel
from spacy_authorsent.lang.sentiment import default_lexicon, word_lists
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


@kernel
def _mark_tokens(starts: np.ndarray, marks: Marks) -> None:
    """Fill `marks`, given its kinds and the words' own sentiments."""
    sentence = clause = -1
    for doc in range(len(starts) - 1):
        previous, negated_until, weighed_until, emphasis, concedes = FULL_STOP, -1, 0, 1.0, False
        for token in range(starts[doc], starts[doc + 1]):
            kind, index = marks.kinds[token], token - starts[doc]
            if previous == FULL_STOP:
                sentence, weighed_until, emphasis = sentence + 1, token, 1.0
            if previous >= PAUSE or kind in (CONTRAST, CONCESSION):
                clause, negated_until, concedes = clause + 1, -1, kind == CONCESSION
            if kind == CONTRAST:
                for earlier in range(weighed_until, token):
                    marks.emphasis[earlier] = OUTWEIGHED
                weighed_until, emphasis = token, OUTWEIGHING
            if kind == NEGATOR:
                negated_until, marks.sentiment[token] = token + NEGATION_REACH, 0
            marks.negated[token] = token <= negated_until and kind <= STOP_WORD
            if marks.negated[token]:
                marks.sentiment[token] *= NEGATED_SENTIMENT
            marks.emphasis[token] = OUTWEIGHED if concedes else emphasis
            marks.lateness[token] = ((index + 0.5) / (starts[doc + 1] - starts[doc])) ** 2
            marks.docs[token], marks.indices[token] = doc, index
            marks.sentences[token], marks.clauses[token], previous = sentence, clause, kind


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
        return np.fromiter(map(self.lexicon.get, types, repeat(0)), np.float64, len(types))

    def mark(self, texts: Texts) -> Marks:
        kinds, sentiment = self.kinds(texts.types)[texts.tokens], self.scores(texts.types)[texts.tokens]
        docs, indices, sentences, clauses = np.empty((4, len(kinds)), np.int64)
        negated, (emphasis, lateness) = np.empty(len(kinds), bool), np.empty((2, len(kinds)))
        marks = Marks(docs, indices, sentences, clauses, kinds, negated, emphasis, lateness, sentiment)
        _mark_tokens(texts.starts, marks)
        return marks

    def subjective_tokens(self, texts: Texts) -> np.ndarray:
        """The tokens of sentences with a lexicon word, and of reviews that have no such sentence."""
        marks = self.mark(texts)
        in_sentence = np.bincount(marks.sentences, marks.sentiment != 0)[marks.sentences]
        in_review = np.bincount(marks.docs, marks.sentiment != 0)[marks.docs]
        return np.flatnonzero((in_sentence > 0) | (in_review == 0))

    @classmethod
    def of_language(cls, lang: str, stop_words: Iterable[str], lexicon: dict[str, float] | None = None) -> "Cues":
        lists = word_lists(lang)
        lists["stop_words"] += sorted(stop_words)
        return cls(_scale_lexicon(default_lexicon(lang) if lexicon is None else lexicon), **lists)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Cues":
        lexicon = dict(state["lexicon"])
        check_array(
            "the lexicon", np.array(list(lexicon.values()), np.float64), np.float64, (None,), low=-1, below=1.001
        )
        return cls(lexicon, *(list(map(str, state[field.name])) for field in fields(cls)[1:]))


def _scale_lexicon(lexicon: dict[str, float]) -> dict[str, float]:
    """Lower-case words, with scores of at most 1 in size."""
    for word, score in lexicon.items():
        check_setting(f"the lexicon's score for {word!r}", score, -1e12, 1e12)
    largest = max(map(abs, lexicon.values()), default=0)
    return {word.lower(): round(score / largest, 4) for word, score in lexicon.items() if score}
