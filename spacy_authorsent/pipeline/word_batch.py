"""Docs to the flat arrays that the opinion components read, and sentence starts back."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy import attrs
from spacy.parts_of_speech import IDS as PART_IDS
from spacy.strings import get_string_id
from spacy.tokens import Doc

from spacy_authorsent.errors import InputError
from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.lang.words import ENTITIES, PARTS, Entity, Lexicon, WordType, get_lexicon
from spacy_authorsent.opinions.sentences import split_sentences
from spacy_authorsent.opinions.words import Sentences, Words
from spacy_authorsent.pipeline.markup import PlainView, plain_view

ANNOTATIONS = ("POS", "TAG", "DEP", "ENT_TYPE")
ENTITY_LABELS = {
    **dict.fromkeys(("PERSON", "PER"), Entity.PERSON),
    **dict.fromkeys(("GPE", "LOC"), Entity.PLACE),
    "ORG": Entity.ORGANISATION,
    "NORP": Entity.NATIONALITY,
}
TOKEN_ATTRS = [attrs.ORTH, attrs.IDX, attrs.LENGTH, attrs.SENT_START]
MARK, MARKUP, OPERATOR = map(WordType._fields.index, ("mark", "markup", "operator"))


class Tokens:
    """Every token of some Docs, whitespace included. Each word type is described once."""

    def __init__(self, docs: Sequence[Doc], lexicon: Lexicon) -> None:
        self.docs = docs
        self.bounds = np.cumsum([0, *map(len, docs)])
        orths, self.starts, self.lengths, self.sentence_starts = self.read(TOKEN_ATTRS).view(np.int64).T
        orths, first, self.types = np.unique(orths.view(np.uint64), return_index=True, return_inverse=True)
        # A Doc that was tokenised again without its markup may have another pipeline's vocabulary.
        stores = [doc.vocab.strings for doc in docs]
        owners = (self.bounds.searchsorted(first, "right") - 1).tolist()

        def spell(keys: np.ndarray) -> list[str]:
            return [stores[owner][key] for owner, key in zip(owners, keys.tolist(), strict=True)]

        self.spellings = spell(orths)
        # The Chinese tokenizer's norms are Simplified, so one model reads both scripts.
        self.described = lexicon.describe(
            self.spellings if lexicon.spaced else spell(self.read([attrs.NORM])[first, 0])
        )

    def read(self, names: list[Any]) -> np.ndarray:
        return np.concatenate([doc.to_array(names) for doc in self.docs]).reshape(-1, len(names))

    def documents_with(self, flags: np.ndarray) -> np.ndarray:
        """(n_docs,) whether any of a document's tokens is flagged."""
        found = np.zeros(len(self.docs), bool)
        found[self.bounds.searchsorted(np.flatnonzero(flags), "right") - 1] = True
        return found


class WordBatch(list[Doc]):
    """Docs without markup, for any Thinc encoder, carrying their `sentences` for ours.

    `tokens` (n_words,) indexes each word among all the tokens of these Docs, and `source_tokens` among
    those of the Docs given.
    """

    def __init__(
        self,
        docs: Iterable[Doc],
        lexicon: Lexicon,
        *,
        tokenizer: Callable[[str], Doc] | None = None,
        annotations: Sequence[str] = (),
    ) -> None:
        super().__init__(docs)
        self.source = plain = source = Tokens(list(self), lexicon)
        self.views: dict[int, PlainView] = {}
        if tokenizer is not None and source.described[:, MARKUP].any():
            for index in np.flatnonzero(source.documents_with(source.described[source.types, MARKUP])).tolist():
                view = plain_view(self[index], tokenizer)
                if view.starts is not None:
                    self.views[index], self[index] = view, view.doc
            if self.views:
                plain = Tokens(list(self), lexicon)

        marks = plain.described[plain.types, MARK]
        self.token_bounds = plain.bounds
        self.tokens = kept = np.flatnonzero(marks < Mark.SPACE)
        types, starts = plain.types[kept], plain.starts[kept]
        columns = dict(zip(WordType._fields, plain.described.T[:, types], strict=True))
        documents = kept.searchsorted(plain.bounds)
        words = Words(lexicon, columns, plain.spellings, types, starts, starts + plain.lengths[kept], documents)
        self._locate_in_source(words)
        if annotations:
            columns.update(
                {
                    name: values[self.source_tokens]
                    for name, values in _annotations(source, lexicon, annotations).items()
                }
            )
        lines = np.zeros(len(kept) + 1, np.uint32)
        if len(kept) < len(marks):
            spaces = np.flatnonzero(marks >= Mark.SPACE)
            np.maximum.at(lines, kept.searchsorted(spaces), marks[spaces])
        self.sentences: Sentences = split_sentences(words, lines[:-1], self._given_starts(words))

    def _locate_in_source(self, words: Words) -> None:
        """Set each word's `starts` and `ends` in the text given, and its token there."""
        source = self.source
        self.starts, self.ends, self.source_tokens = words.starts, words.ends, self.tokens
        if not self.views:
            return
        self.starts, self.ends = words.starts.copy(), words.ends.copy()
        shifts = (source.bounds - self.token_bounds)[:-1]
        self.source_tokens = self.tokens + np.repeat(shifts, np.diff(words.documents))
        for index, view in self.views.items():
            own, first = slice(*words.documents[index : index + 2]), source.bounds[index]
            self.starts[own], self.ends[own] = view.to_source(words.starts[own], words.ends[own])
            source_starts = source.starts[first : source.bounds[index + 1]]
            self.source_tokens[own] = first + source_starts.searchsorted(self.starts[own], "right") - 1

    def _given_starts(self, words: Words) -> np.ndarray:
        source = self.source
        is_set = source.sentence_starts != 0
        is_set[source.bounds[source.bounds < len(is_set)]] = False
        self.has_sentences = source.documents_with(is_set)
        # Counting starts passes on those that fall on whitespace or markup.
        n_started = np.cumsum(source.sentence_starts == 1)[self.source_tokens]
        given = np.full(len(words), -1)
        given[1:][n_started[1:] > n_started[:-1]] = 1
        return given * np.repeat(self.has_sentences, words.documents[1:] - words.documents[:-1])

    def join_words(self, per_doc: Sequence[np.ndarray]) -> np.ndarray:
        """From an array for each Doc with a row for each token, to (n_words, width)."""
        # A transformer gives an empty Doc an array of no width.
        rows = np.concatenate([rows for rows in per_doc if len(rows)] or per_doc)
        return rows if len(rows) == len(self.tokens) else rows[self.tokens]

    def split_tokens(self, rows: np.ndarray) -> list[np.ndarray]:
        """The reverse of `join_words`, with zeros for whitespace."""
        if len(rows) < self.token_bounds[-1]:
            words, rows = rows, np.zeros((self.token_bounds[-1], rows.shape[1]), rows.dtype)
            rows[self.tokens] = words
        return [rows[start:end] for start, end in pairwise(self.token_bounds.tolist())]

    def sentence_doc(self, sentence: int) -> Doc:
        """One sentence as a Doc of its own, for a model that classifies whole Docs."""
        start, end = self.sentences.extent(sentence)
        index = bisect_right(self.sentences.documents, sentence) - 1
        doc, first = self[index], self.token_bounds[index]
        if self.sentences.documents[index + 1] - self.sentences.documents[index] == 1:
            return doc
        tokens = doc[self.tokens[start] - first : self.tokens[end - 1] + 1 - first]
        # Span.as_doc reads the whole Doc for every span.
        return Doc(doc.vocab, [token.text for token in tokens], [bool(token.whitespace_) for token in tokens])

    def sentence_offsets(self) -> list[list[int]]:
        bounds = self.sentences.bounds
        return np.column_stack([self.starts[bounds[:-1]], self.ends[bounds[1:] - 1]]).tolist()

    def write_sentence_starts(self, docs: Sequence[Doc]) -> None:
        """Give our sentences to the Docs that have none."""
        if self.has_sentences.all():
            return
        starts = np.full(len(self.source.types) + 1, -1)
        first_words = self.sentences.bounds[:-1]
        starts[self.source_tokens[first_words[~self.sentences.words.opens_document[first_words]]]] = 1
        starts[self.source.bounds] = 1
        bounds = self.source.bounds.tolist()
        values: Any = starts.view(np.uint64)[:, None]
        for index in np.flatnonzero(~self.has_sentences).tolist():
            if len(docs[index]) > 1:
                docs[index].from_array([attrs.SENT_START], values[bounds[index] : bounds[index + 1]])


def as_batch(docs: Sequence[Doc]) -> WordBatch:
    """Our layers also work on plain Docs, inside other components."""
    return docs if isinstance(docs, WordBatch) else WordBatch(docs, get_lexicon(docs[0].lang_))


def _annotations(tokens: Tokens, lexicon: Lexicon, names: Sequence[str]) -> dict[str, np.ndarray]:
    """Columns that replace or add to those from the lexicon, (n_tokens,) each."""
    found = dict(zip(names, tokens.read([attrs.IDS[name] for name in names]).T, strict=True))
    for name in sorted(found.keys() - {"ENT_TYPE"}):
        if not found[name].any() and (tokens.described[:, MARK] < Mark.SPACE).any():
            raise InputError(
                f"annotations lists {name}, but no earlier component set it; "
                "in training, that component must be in annotating_components"
            )
    columns = {name.lower(): found[name] for name in ("TAG", "DEP") if name in found}
    if "POS" in found:
        columns["part"] = _recode(found["POS"], {PART_IDS[part]: index for index, part in enumerate(PARTS)})
    if "ENT_TYPE" in found:
        columns["entity"] = _recode(found["ENT_TYPE"], {get_string_id(k): v for k, v in ENTITY_LABELS.items()})
    elif "TAG" in found and lexicon.entity_tags:
        codes = {get_string_id(tag): ENTITIES.index(kind) for tag, kind in lexicon.entity_tags.items()}
        from_lexicon = tokens.described[tokens.types, WordType._fields.index("entity")]
        columns["entity"] = np.where(from_lexicon, from_lexicon, _recode(found["TAG"], codes))
    if "DEP" in found:
        heads = tokens.types[np.arange(len(tokens.types)) + tokens.read([attrs.HEAD]).ravel().view(np.int64)]
        columns["head"], columns["head_operator"] = tokens.described[heads, 0], tokens.described[heads, OPERATOR]
    return columns


def _recode(values: np.ndarray, codes: dict[int, int]) -> np.ndarray:
    distinct, inverse = np.unique(values, return_inverse=True)
    return np.array([codes.get(value, 0) for value in distinct.tolist()], np.uint32)[inverse]
