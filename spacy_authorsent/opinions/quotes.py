"""Pairing quote marks, however unbalanced they are."""

from typing import NamedTuple

import numpy as np

from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.opinions.words import Words


class Quotation(NamedTuple):
    """The words `start:end`, marks included, within one paragraph. A missing mark is None."""

    start: int | None
    end: int | None
    continues_previous: bool = False


def pair_quotes(words: Words, paragraphs: np.ndarray) -> list[Quotation]:
    """The outermost quotations, in order. One left open runs on if the next paragraph reopens it."""
    marks, spaced = words.columns["mark"], words.after_space
    found: list[Quotation] = []
    opened: int | None = None
    is_single = continues = False

    def abandon() -> None:
        # A lone single mark is more often an apostrophe than a quotation.
        if opened is not None and not is_single:
            found.append(Quotation(opened, None, continues))

    positions = np.flatnonzero(marks >= Mark.OPENING_QUOTE)
    for word, mark in zip(positions.tolist(), marks[positions].tolist(), strict=True):
        opens_paragraph = words.opens_document[word] or paragraphs[word] != paragraphs[word - 1]
        leans = int(spaced[word]) - int(spaced[word + 1])
        reopens = False
        if opened is not None and paragraphs[opened] != paragraphs[word]:
            adjacent = paragraphs[opened] + 1 == paragraphs[word] and not words.opens_document[word]
            reopens = opens_paragraph and adjacent and mark != Mark.CLOSING_QUOTE and not is_single
            if reopens:
                found.append(Quotation(opened, word, continues))
            else:
                abandon()
            opened = None
        after_punctuation = not opens_paragraph and Mark.COMMA <= marks[word - 1] < Mark.SPACE
        after_punctuation = after_punctuation and marks[word - 1] not in (Mark.COLON, Mark.DASH)

        if mark == Mark.SINGLE_QUOTE and opened == word - 1 and is_single and words.types[word] == words.types[opened]:
            # The tokenizer splits the typewriter's `` in two.
            is_single = False
        elif mark == Mark.SINGLE_QUOTE:
            if opened is None and leans > 0:
                opened, is_single, continues = word, True, reopens
            elif opened is not None and is_single and not spaced[word]:
                found.append(Quotation(opened, word + 1, continues))
                opened = None
        elif opened is not None and is_single and _closes_within(words, word):
            continue
        elif _opens(mark, leans, opened is not None and not is_single, after_punctuation) or opens_paragraph:
            abandon()
            opened, is_single, continues = word, False, reopens
        elif opened is not None and not is_single:
            found.append(Quotation(opened, word + 1, continues))
            opened = None
        elif after_punctuation:
            found.append(Quotation(None, word + 1))
            opened = None
    abandon()
    return found


def _opens(mark: int, leans: int, is_open: bool, after_punctuation: bool) -> bool:
    """`leans` is 1 for a mark that touches only the next word, -1 only the previous one, else 0."""
    if mark == Mark.OPENING_QUOTE:
        # German closes with the mark that English opens with.
        return not (is_open and leans < 0)
    if mark == Mark.CLOSING_QUOTE:
        return leans > 0 and not is_open
    return leans > 0 if leans else not (is_open or after_punctuation)


def _closes_within(words: Words, word: int, reach: int = 60) -> bool:
    """Whether a single mark soon closes a clause, which makes a double mark before it a nested one."""
    stop = min(word + reach, words.documents[words.documents.searchsorted(word, "right")])
    marks = words.columns["mark"][word:stop]
    return bool(((marks[1:] == Mark.SINGLE_QUOTE) & (marks[:-1] >= Mark.COMMA)).any())


def number_quotations(quotations: list[Quotation], bounds: np.ndarray) -> np.ndarray:
    """(n_words,) 0 outside quotations. One that lacks a mark reaches only the edge of its sentence."""
    numbers = np.zeros(bounds[-1], np.int64)
    number = 0
    for start, end, continues_previous in quotations:
        number += not continues_previous
        if start is None and end is not None:
            start = bounds[bounds.searchsorted(end) - 1]
            start += len(np.trim_zeros(numbers[start:end], "b"))
        if end is None and start is not None:
            end = bounds[bounds.searchsorted(start, "right")]
        numbers[start:end] = number
    return numbers
