"""Sentence splitting that keeps quote marks and attributions with the words they belong to."""

import numpy as np

from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.lang.words import Case, Part
from spacy_authorsent.opinions.quotes import Quotation, number_quotations, pair_quotes
from spacy_authorsent.opinions.words import Sentences, Words

# Longer runs are cut, so that linking within a sentence stays cheap on text without punctuation.
MAX_SENTENCE_WORDS = 250
ATTRIBUTION_WORDS = 6
SENTENCE_OPENERS = (Part.PRON, Part.DET, Part.CCONJ, Part.SCONJ)


def split_sentences(words: Words, lines: np.ndarray, given: np.ndarray) -> Sentences:
    """Cut a batch into sentences.

    lines: (n_words,) the strongest whitespace mark before each word, or 0.
    given: (n_words,) 1 where the pipeline starts a sentence, -1 where it does not, 0 where we decide.
    """
    opens = _paragraph_starts(words, lines)
    paragraphs = np.cumsum(opens[:-1])
    quotations = pair_quotes(words, paragraphs)
    if not given.all():
        _open_after_terminals(words, quotations, given, opens)
    opens[:-1] = np.where(given, given > 0, opens[:-1])
    bounds = np.flatnonzero(opens | words.opens_document)
    long = np.flatnonzero(bounds[1:] - bounds[:-1] > MAX_SENTENCE_WORDS)
    if len(long):
        cuts = [np.arange(bounds[index], bounds[index + 1], MAX_SENTENCE_WORDS) for index in long]
        bounds = np.union1d(bounds, np.concatenate(cuts))
    return Sentences(words, bounds, number_quotations(quotations, bounds), paragraphs)


def _paragraph_starts(words: Words, lines: np.ndarray) -> np.ndarray:
    """Every line break starts a paragraph, but in a hard-wrapped document only a blank line does."""
    opens = words.opens_document.copy()
    breaks = np.flatnonzero((lines >= Mark.LINE) & ~opens[:-1])
    if len(breaks):
        document = words.documents.searchsorted(breaks, "right")
        is_blank = lines[breaks] == Mark.PARAGRAPH
        mid_sentence = ~is_blank & (words.columns["case"][breaks] == Case.LOWER)
        opens[breaks] = is_blank | ~np.isin(document, document[mid_sentence])
    return opens


def _open_after_terminals(words: Words, quotations: list[Quotation], given: np.ndarray, opens: np.ndarray) -> None:
    columns = words.columns
    marks, cases = columns["mark"], columns["case"]
    opening_marks = {quotation.start for quotation in quotations}
    is_terminal = ((marks >= Mark.ELLIPSIS) & (marks <= Mark.EXCLAMATION)) | (marks == Mark.DOTTED)
    done = 0
    for word in np.flatnonzero(is_terminal & ~opens[1:] & (given == 0)).tolist():
        if word < done:
            continue
        after, mark = word + 1, int(marks[word])
        while not opens[after] and marks[after] >= Mark.CLOSING_BRACKET and after not in opening_marks:
            after += 1
        done = after
        if opens[after] or marks[after] in (Mark.COMMA, Mark.COLON):
            continue
        closed = marks[after - 1] >= Mark.OPENING_QUOTE
        if mark == Mark.DOTTED:
            is_initial = words.ends[word] - words.starts[word] <= 2
            opens[after] = cases[after] == Case.TITLE and columns["part"][after] in SENTENCE_OPENERS and not is_initial
        elif mark == Mark.ELLIPSIS:
            opens[after] = cases[after] == Case.TITLE and columns["part"][after] in SENTENCE_OPENERS
        elif closed:
            opens[after] = not _is_attribution(words, after, mark, opens)
        else:
            abbreviated = mark == Mark.STOP and not words.after_space[word] and columns["abbreviation"][word - 1]
            bracketed = marks[after - 1] == Mark.CLOSING_BRACKET and cases[after] == Case.LOWER
            opens[after] = not (abbreviated or bracketed)


def _is_attribution(words: Words, start: int, terminal: int, opens: np.ndarray) -> bool:
    """Whether the words after a closed quotation say who spoke it: `"Why?" Okafor asked.`"""
    marks = words.columns["mark"]
    if words.columns["case"][start] == Case.LOWER or marks[start] == Mark.DASH:
        return True
    if terminal == Mark.STOP and words.lexicon.spaced:
        return False
    # Chinese ends a quotation with a full stop either way, but a cue and a comma begin something new.
    endings = (Mark.STOP, Mark.COMMA) if words.lexicon.spaced else (Mark.STOP,)
    for word in range(start, start + ATTRIBUTION_WORDS):
        if opens[word + 1] or marks[word] > Mark.DOTTED:
            return False
        if words.columns["operator"][word] and marks[word + 1] in endings:
            return True
    return False
