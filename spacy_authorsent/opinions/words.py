"""A batch of documents as flat arrays: what every later step reads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_authorsent.lang.words import Lexicon, word_table

Span = tuple[int, int]


@dataclass
class Words:
    """The words of a batch, without whitespace tokens. Arrays are (n_words,).

    columns: the fields of `WordType`, and any annotations from the pipeline.
    spellings, types: word i reads `spellings[types[i]]`.
    starts, ends: character offsets in each word's own document.
    documents: (n_documents + 1,) where each document's words begin.
    """

    lexicon: Lexicon
    columns: dict[str, np.ndarray]
    spellings: list[str]
    types: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    documents: np.ndarray

    def __len__(self) -> int:
        return len(self.types)

    @cached_property
    def opens_document(self) -> np.ndarray:
        """(n_words + 1,) with True after the last word too."""
        opens = np.zeros(len(self) + 1, bool)
        opens[self.documents] = True
        return opens

    @cached_property
    def after_space(self) -> np.ndarray:
        """(n_words + 1,) whether whitespace or a document's edge comes before each word."""
        spaced = self.opens_document.copy()
        spaced[1:-1] |= self.starts[1:] > self.ends[:-1]
        return spaced

    def vectors(self) -> np.ndarray:
        """(n_words, VECTOR_WIDTH), zeros for a word that the language's table lacks."""
        return word_table(self.lexicon.lang).vectors[self.columns["vector"]]

    def text(self, start: int, end: int) -> str:
        """The words, with any run of whitespace as one space."""
        spellings = self.spellings
        pairs = zip(self.types[start:end].tolist(), self.after_space[start:end].tolist(), strict=True)
        return "".join([" " + spellings[kind] if spaced else spellings[kind] for kind, spaced in pairs]).lstrip()


@dataclass
class Sentences:
    """Words cut into sentences, none of them empty.

    bounds: (n_sentences + 1,) where each sentence's words begin.
    quotations: (n_words,) 0 outside quote marks; inside, a number that a quotation keeps across paragraphs.
    paragraphs: (n_words,) rising numbers.
    """

    words: Words
    bounds: np.ndarray
    quotations: np.ndarray
    paragraphs: np.ndarray

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.bounds[1:] - self.bounds[:-1]

    @cached_property
    def of_word(self) -> np.ndarray:
        """(n_words,) each word's sentence."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def documents(self) -> list[int]:
        """(n_documents + 1) where each document's sentences begin."""
        return self.bounds.searchsorted(self.words.documents).tolist()

    @cached_property
    def _bounds(self) -> list[int]:
        return self.bounds.tolist()

    def extent(self, sentence: int) -> Span:
        return self._bounds[sentence], self._bounds[sentence + 1]

    def paragraph(self, sentence: int) -> int:
        return self.paragraphs[self._bounds[sentence]]

    def count(self, flags: np.ndarray) -> np.ndarray:
        """(n_sentences,) the sum of a value of each word."""
        return np.bincount(self.of_word, flags, len(self))
