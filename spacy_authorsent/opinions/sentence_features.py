"""Table 1 of Ku, Lee and Chen (2009): what the paper's SVM knows about a sentence."""

import numpy as np

from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.lang.words import Entity, Part, Role
from spacy_authorsent.opinions.words import Sentences

N_FEATURES = 29


def sentence_features(sentences: Sentences) -> np.ndarray:
    """(n_sentences, N_FEATURES): ten kinds of word as presence and count, six marks, and three lengths."""
    words = sentences.words
    role, part, entity, mark = (words.columns[name] for name in ("role", "part", "entity", "mark"))
    counted = [
        role == Role.I,
        role == Role.WE,
        part == Part.PRON,
        (role >= Role.I) & (role <= Role.THEY),
        entity == Entity.PERSON,
        entity == Entity.PLACE,
        entity == Entity.ORGANISATION,
        part == Part.NOUN,
        part == Part.PROPN,
        # The paper's tag set has common nouns of place; the nearest class here is that of institutions.
        role == Role.BODY,
    ]
    is_quote = mark >= Mark.OPENING_QUOTE
    marks = [
        mark == Mark.EXCLAMATION,
        mark == Mark.QUESTION,
        mark == Mark.COLON,
        is_quote & (mark != Mark.CLOSING_QUOTE),
        is_quote & (mark != Mark.OPENING_QUOTE),
        words.columns["operator"] > 0,
    ]
    counts = np.array([sentences.count(flags) for flags in counted])
    lengths = [sentences.count(words.ends - words.starts), sentences.lengths, 1 + sentences.count(mark == Mark.COMMA)]
    present = [sentences.count(flags) > 0 for flags in marks]
    return np.vstack([counts > 0, np.log1p(counts), present, np.log1p(lengths)]).T.astype(np.float32)


def operator_features(sentences: Sentences, stems: np.ndarray) -> np.ndarray:
    """(n_sentences, len(stems)) whether each operator, given by the sorted hashes of stems, is there."""
    found = sentences.words.columns["stem"]
    is_listed = np.isin(found, stems)
    present = np.zeros((len(sentences), len(stems)), np.float32)
    present[sentences.of_word[is_listed], stems.searchsorted(found[is_listed]).clip(max=len(stems) - 1)] = 1
    return present
