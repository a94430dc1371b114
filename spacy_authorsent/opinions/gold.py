"""Annotated opinions as training targets. Whatever a row does not say stays unknown and teaches nothing."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.crf.schemes import Scheme
from spacy_authorsent.lang.words import Role
from spacy_authorsent.opinions.words import Sentences, Span

Record = dict[str, Any]

# "own" fields are the writer's. "speaker" adds the sources of factual speech, and only helps training.
CHAINS = ("holder", "speaker", "expression", "own_expression", "statement", "inner_statement", "target", "own_target")
POLARITIES = ("positive", "negative", "neutral")
WORD_FLAGS = (*POLARITIES, "unnamed", "nested")
SENTENCE_FLAGS = ("opinion", "author", "implicit", "other")
CLASSES = ("NONE", "AUTHOR", "OTHER")
UNKNOWN = -1
UNNAMED, NESTED = WORD_FLAGS.index("unnamed"), WORD_FLAGS.index("nested")
OPINION, AUTHOR, IMPLICIT, OTHER = range(len(SENTENCE_FLAGS))


class Annotation(NamedTuple):
    """One document's gold. `opinions` is None if nobody annotated it."""

    opinions: list[Record] | None
    author_labelled: bool = True
    factual_speech: Sequence[Record] = ()


def plain_polarity(polarity: str | None) -> str | None:
    """MPQA also has "both", and "uncertain-" forms."""
    plain = (polarity or "").removeprefix("uncertain-")
    return "neutral" if plain == "both" else plain if plain in POLARITIES else None


def is_nested(record: Record) -> bool:
    return record.get("parent") is not None or (record.get("depth") or 0) > 2


class Gold:
    """The targets of a batch, in word indices.

    spans: each chain's spans, and unknown: the ranges where it was not annotated.
    words, sentences: 1, 0 or UNKNOWN for each of WORD_FLAGS and SENTENCE_FLAGS.
    counts: how much of each kind of gold there is, and of each kind of misfit.
    """

    def __init__(
        self,
        sentences: Sentences,
        starts: np.ndarray,
        ends: np.ndarray,
        annotations: Sequence[Annotation],
        *,
        knows_author: bool,
    ) -> None:
        self.spans: dict[str, set[Span]] = {name: set() for name in CHAINS}
        self.unknown: dict[str, list[Span]] = {name: [] for name in CHAINS}
        self.words = np.full((len(starts), len(WORD_FLAGS)), UNKNOWN, np.int8)
        self.sentences = np.zeros((len(sentences), len(SENTENCE_FLAGS)), np.int8)
        self.counts: Counter[str] = Counter()
        self._batch, self._knows_author = sentences, knows_author
        self._starts, self._ends, self._bounds = starts.tolist(), ends.tolist(), sentences.bounds.tolist()
        for annotation, (first, stop) in zip(annotations, pairwise(sentences.documents), strict=True):
            self._extent = self._bounds[first], self._bounds[stop]
            if first < stop:
                self._add_document(annotation, first, stop)

    def _add_document(self, annotation: Annotation, first: int, stop: int) -> None:
        flags = self.sentences[first:stop]
        if annotation.opinions is None:
            flags[:] = UNKNOWN
            for ranges in self.unknown.values():
                ranges.append(self._extent)
            return
        if not annotation.author_labelled:
            flags[:, AUTHOR] = UNKNOWN
            flags[:, OPINION] = UNKNOWN if self._knows_author else 0
        seen: set[str] = set()
        for record in annotation.opinions:
            self._add_record(record, annotation.author_labelled, seen, first, stop)
        for record in annotation.factual_speech:
            if not isinstance(record["holder"], str):
                self.spans["speaker"].update(self._locate([record["holder"]]))
                self.counts["speaker"] += 1

        # A field that none of a row's opinions has was left out, not found absent.
        lacking = {name for name in ("statement", "target") if "other" in seen and name not in seen}
        lacking |= {name for name in ("own_expression", "own_target") if not annotation.author_labelled}
        if "author" in seen:
            lacking |= {"own_expression", "own_target"} - seen
        if "statement" in lacking:
            lacking |= {"expression", "inner_statement"} - seen
        for name in lacking:
            self.unknown[name].append(self._extent)

    def _add_record(self, record: Record, author_labelled: bool, seen: set[str], first: int, stop: int) -> None:
        holder = record["holder"]
        holders = [] if isinstance(holder, str) else self._locate([holder])
        own = "own_" if holder == "author" else ""
        expressions = self._locate(record.get("expression"))
        found = {own + "expression": expressions, own + "target": self._locate(record.get("target"))}
        statements = [] if own else self._locate(record.get("statement"))
        places = self._locate([record["sentence"]]) if record.get("sentence") else holders or expressions or statements
        is_first_person = bool(holders) and self._is_unquoted_first_person(holders[0])
        self.counts["unmarked_quote"] += is_first_person and author_labelled and not is_nested(record)
        if is_first_person and self._knows_author and not author_labelled and not is_nested(record):
            # Such corpora keep the writer's "I" as a span, which the others call "author".
            for name in ("holder", "speaker", "expression", "statement"):
                self.unknown[name].append(self._sentence_around(holders[0][0]))
            self.sentences[bisect_right(self._bounds, holders[0][0]) - 1, OTHER] = UNKNOWN
            return
        found["inner_statement" if is_nested(record) else "statement"] = statements
        found["holder"] = holders
        self.spans["speaker"].update(holders)
        seen.add("author" if own else "other")
        for name, spans in found.items():
            if spans:
                self.spans[name].update(spans)
                self.counts[name] += 1
                seen.add(name)
        self._flag_words(record, holders, expressions, own)

        kinds = [OPINION, AUTHOR] if own else [OPINION, OTHER] if holders else [OPINION, OTHER, IMPLICIT]
        self.counts[SENTENCE_FLAGS[kinds[-1]]] += 1
        if places or stop - first == 1:
            home = bisect_right(self._bounds, places[0][0]) - 1 if places else first
            for kind in kinds:
                self.sentences[home, kind] = 1
            for start, end in statements:
                for sentence in range(bisect_right(self._bounds, start) - 1, bisect_left(self._bounds, end)):
                    if sentence != home:
                        self.sentences[sentence, [OPINION, OTHER, IMPLICIT]] = 1
        else:
            flags = self.sentences[first:stop]
            flags[:, kinds] = np.where(flags[:, kinds] == 1, 1, UNKNOWN)

    def _flag_words(self, record: Record, holders: list[Span], expressions: list[Span], own: str) -> None:
        polarity = plain_polarity(record.get("polarity"))
        for start, end in expressions:
            if polarity:
                self.words[start:end, : len(POLARITIES)] = [name == polarity for name in POLARITIES]
                self.counts[own + "polarity"] += 1
            if not own:
                self.words[start:end, UNNAMED] = not holders
        for start, end in holders:
            self.words[start:end, NESTED] = nested = is_nested(record)
            self.counts["nested"] += nested

    def _is_unquoted_first_person(self, holder: Span) -> bool:
        word = holder[0]
        is_first_person = self._batch.words.columns["role"][word] in (Role.I, Role.WE)
        return holder[1] == word + 1 and is_first_person and not self._batch.quotations[word]

    def _sentence_around(self, word: int) -> Span:
        after = bisect_right(self._bounds, word)
        return self._bounds[after - 1], self._bounds[after]

    def _locate(self, offsets: Iterable[Sequence[int]] | None) -> list[Span]:
        """The words that each range of characters touches."""
        spans = []
        for start_char, end_char in offsets or ():
            start, end = (
                bisect_right(self._ends, start_char, *self._extent),
                bisect_left(self._starts, end_char, *self._extent),
            )
            self.counts["spans"] += 1
            if start >= end:
                self.counts["without_words"] += 1
                continue
            if self._starts[start] < start_char or self._ends[end - 1] > end_char:
                self.counts["widened"] += 1
            spans.append((start, end))
        return spans

    def disjoint_spans(self, name: str) -> list[Span]:
        """A chain's spans, cut at sentence bounds. Of two that overlap, the earlier or longer one stays."""
        kept: list[Span] = []
        for start, end in sorted(self.spans[name], key=lambda span: (span[0], -span[1])):
            if kept and start < kept[-1][1]:
                self.counts["overlapping"] += name == "holder"
                continue
            inner = self._bounds[bisect_right(self._bounds, start) : bisect_left(self._bounds, end)]
            kept += pairwise([start, *inner, end])
        return kept

    def known(self, name: str) -> np.ndarray:
        """(n_words,) where a chain was annotated. Unknown ranges are whole sentences."""
        known = np.ones(len(self.words), bool)
        for start, end in self.unknown[name]:
            known[start:end] = False
        return known

    def allowed_tags(self, name: str, scheme: Scheme) -> np.ndarray:
        """(n_words, n_tags)"""
        path = scheme.encode(self.disjoint_spans(name), len(self.words))
        return (path[:, None] == np.arange(scheme.n_tags)) | ~self.known(name)[:, None]
