"""Giving each holder its expressions, statements and targets, and each nested opinion its parent."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.opinions.calibration import Calibration
from spacy_authorsent.opinions.evidence import Evidence
from spacy_authorsent.opinions.gold import NESTED, POLARITIES, UNNAMED
from spacy_authorsent.opinions.holders import AUTHOR, IMPLICIT, Opinion
from spacy_authorsent.opinions.words import Span


def gap(first: Span, second: Span) -> float:
    """The words between two spans; a little more if `first` is the later one, as a holder usually leads."""
    return second[0] - first[1] if first[0] <= second[0] else first[0] - second[1] + 0.5


def contains(spans: list[Span], inner: Span) -> bool:
    return any(start <= inner[0] and inner[1] <= end for start, end in spans)


def anchor(opinion: Opinion) -> Span | None:
    return opinion.expression or (None if isinstance(opinion.holder, str) else opinion.holder)


def _nearest(opinions: list[Opinion], span: Span) -> Opinion:
    if len(opinions) == 1:
        return opinions[0]
    return min(opinions, key=lambda opinion: gap(place, span) if (place := anchor(opinion)) else np.inf)


def link_fields(evidence: Evidence, calibrations: Mapping[str, Calibration], chosen: list[list[Opinion]]) -> None:
    """Fill in the opinions of each sentence. A holder gets one opinion for each of its expressions."""

    def accepted(name: str) -> np.ndarray:
        spans, logits = evidence.candidates(name)
        return spans[calibrations[name](logits) >= calibrations[name].threshold]

    def placed(spans: np.ndarray, own: bool) -> Iterator[tuple[int, Span, list[Opinion], list[Opinion]]]:
        """Each span that someone could own: its index, itself, those opinions, and all of its sentence's."""
        homes = evidence.sentences.of_word[spans[:, 0]].tolist()
        for index, (home, (start, end)) in enumerate(zip(homes, spans.tolist(), strict=True)):
            if owners := [opinion for opinion in chosen[home] if (opinion.holder == AUTHOR) == own]:
                yield index, (start, end), owners, chosen[home]

    for prefix in ("", "own_"):
        expressions = accepted(prefix + "expression")
        votes = _sums(evidence.words, expressions)
        polarities = votes[:, : len(POLARITIES)].argmax(axis=1).tolist()
        for index, span, owners, opinions in placed(expressions, bool(prefix)):
            opinion = _expression_owner(owners, span, votes[index, UNNAMED] > 0)
            if opinion.expression:
                opinions.append(opinion := Opinion(opinion.holder, opinion.score))
            opinion.expression = span
            if prefix + "polarity" in evidence.fields:
                opinion.polarity = POLARITIES[polarities[index]]
        for _, span, owners, _ in placed(accepted(prefix + "target"), bool(prefix)):
            _nearest(owners, span).target.append(span)

    marks = evidence.sentences.words.columns["mark"]
    outer: dict[int, list[Span]] = defaultdict(list)
    for _, span, owners, opinions in placed(evidence.best_path("statement"), False):
        outside = [opinion for opinion in owners if not ((place := anchor(opinion)) and contains([span], place))]
        if marks[span[0]] <= Mark.DOTTED or span[1] - span[0] > 1:
            _nearest(outside or owners, span).statement.append(span)
            outer[id(opinions)].append(span)
    for _, span, owners, opinions in placed(evidence.best_path("inner_statement"), False):
        if inside := [o for o in owners if (place := anchor(o)) and contains(outer[id(opinions)], place)]:
            _nearest(inside, span).statement.append(span)
    if "nested" in evidence.fields:
        for opinions in chosen:
            if len(opinions) > 1:
                _link_unstated_parents(opinions, evidence.words[:, NESTED])


def _sums(values: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """(n_spans, width) sums of rows of `values`."""
    if not len(spans):
        return values[:0]
    return np.add.reduceat(np.vstack([values, values[:1]]), spans.ravel())[::2]


def _expression_owner(owners: list[Opinion], expression: Span, is_unnamed: bool) -> Opinion:
    if len(owners) == 1:
        return owners[0]
    named = [(opinion, opinion.holder) for opinion in owners if isinstance(opinion.holder, tuple)]
    unnamed = [opinion for opinion in owners if isinstance(opinion.holder, str)]
    if unnamed and (is_unnamed or not named):
        return unnamed[0]
    # A holder further on owns an expression only if it is close by: `"...," said Okafor`.
    return min(named, key=lambda pair: gap(pair[1], expression) * (1 if pair[1] < expression else 3))[0]


def _link_unstated_parents(opinions: list[Opinion], nested: np.ndarray) -> None:
    """Where the tagger takes a holder to be nested, its parent is the nearest holder that is not."""
    inner, outer = [], []
    for opinion in opinions:
        if isinstance(opinion.holder, tuple) and nested[opinion.holder[0]] > 0:
            inner.append((opinion, opinion.holder))
        elif opinion.holder != AUTHOR:
            outer.append(opinion)
    for opinion, holder in inner if outer else ():
        opinion.parent = _nearest([o for o in outer if o.holder != IMPLICIT] or outer, holder)


def link_stated_parents(opinions: list[Opinion]) -> None:
    """A holder inside another's statement is nested in it."""
    for opinion in opinions:
        if isinstance(holder := opinion.holder, tuple):
            around = [o for o in opinions if o.holder != holder and contains(o.statement, holder)]
            for parent in sorted(around, key=lambda o: sum(end - start for start, end in o.statement)):
                if not _descends_from(parent, opinion):
                    opinion.parent = parent
                    break


def _descends_from(opinion: Opinion | None, ancestor: Opinion) -> bool:
    while opinion is not None and opinion is not ancestor:
        opinion = opinion.parent
    return opinion is ancestor
